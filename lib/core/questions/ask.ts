import type { Json } from "@/lib/contract/json";
import type { Option, Question } from "@/lib/contract/question";
import { MAX_NUMBERED_OPTIONS, safestFirst } from "./caution";
import type { Offer } from "./interpret";
import { type Choice, type Field, plainChoice, type Shape } from "./model";
import type { QuestionContext } from "./types";
import { asList, describeValue, keyOf, withoutGaps } from "./values";
import type { Doubt } from "./weigh";

/** A favourite moves up only with this many picks, and twice as many as the next, so that menus stay put. */
const CLEAR_LEAD = 3;

export function labelOf(value: Json, { menu, multiple, type }: Shape): string {
  const labelOne = (item: Json): string => menu.find(item)?.label ?? describeValue(item);
  if (!Array.isArray(value) || !(multiple || type === "list")) return labelOne(value);
  return value.length === 0 ? "None" : value.map(labelOne).join(", ");
}

function favouriteOf(field: Field, choices: Choice[], history: QuestionContext["history"]): Choice | undefined {
  const counts = new Map(history.filter((row) => row.field === field.id).map((row) => [keyOf(row.value), row.count]));
  if (counts.size === 0) return undefined;
  const ranked = choices.map((choice) => ({ choice, count: counts.get(keyOf(choice.value)) ?? 0 }));
  const [first, second] = ranked.sort((left, right) => right.count - left.count);
  return first && first.count >= Math.max(CLEAR_LEAD, 2 * (second?.count ?? 0)) ? first.choice : undefined;
}

function inMenuOrder(field: Field, { shape, choices }: Offer, history: QuestionContext["history"]): Choice[] {
  const listed = [...choices];
  return shape.type === "boolean" ? listed : safestFirst(listed, favouriteOf(field, listed, history));
}

function rivalChoices(rivals: NonNullable<Doubt["rivals"]>, shape: Shape): Choice[] {
  const choices = rivals.map(
    ({ value, label = labelOf(value, shape) }) => shape.menu.find(value) ?? { ...plainChoice(value), label },
  );
  // Free text is content, whose words say nothing of what is done.
  return shape.type === "choice" ? safestFirst(choices) : choices;
}

function toOptions(choices: Choice[], suggestions: Json[], { couldBe, rivals }: Doubt): Option[] {
  const suggested = new Set(suggestions.map(keyOf));
  const sources = new Map((couldBe ?? rivals)?.map(({ value, source }) => [keyOf(value), source]));
  return choices.map(({ label, value, description, safe, effects }, at) => {
    const key = keyOf(value);
    return withoutGaps({
      number: choices.length <= MAX_NUMBERED_OPTIONS ? at + 1 : undefined,
      label,
      value,
      description,
      safe: safe || undefined,
      effects: effects.length > 0 ? [...new Set(effects)] : undefined,
      suggested: suggested.has(key) || undefined,
      source: sources.get(key),
    });
  });
}

function titleOf({ isListed }: Field, { title }: Shape): string {
  return isListed || /[?？:.]$/.test(title) ? title : `${title}?`;
}

/** The question that settles a field. */
export function askFor(field: Field, offer: Offer, doubt: Doubt, history: QuestionContext["history"]): Question {
  const { shape } = offer;
  const { header, description, min, max, type } = shape;
  const { reason, suggestion, confidence, fromWords } = doubt;
  const about = {
    id: field.id,
    title: titleOf(field, shape),
    header,
    description,
    reason,
    suggestion,
    confidence,
    fromWords,
  };
  // A yes/no keeps its fixed numbers even when sources disagree.
  const rivals = type === "boolean" ? undefined : doubt.rivals;
  const whole = rivals ? undefined : shape.inside?.control();
  if (whole) return withoutGaps({ ...about, ...whole, omitsSecrets: shape.inside?.mayHoldSecret || undefined });
  if (!rivals && (type === "number" || type === "text" || type === "list")) {
    const { integer, multipleOf, itemType, item, format, pattern, examples } = shape;
    const rules = { type, min, max, integer, multipleOf, itemType, item, format, pattern, examples };
    return withoutGaps(Object.assign(about, rules));
  }

  const multiple = !rivals && shape.multiple;
  const choices = rivals ? rivalChoices(rivals, shape) : inMenuOrder(field, offer, history);
  const suggestions = suggestion === undefined ? [] : multiple ? asList(suggestion) : [suggestion];
  const menu: Pick<Question, "type" | "options" | "allowOther"> = {
    type: type === "boolean" ? type : choices.length <= MAX_NUMBERED_OPTIONS ? "choice" : "pick",
    options: toOptions(choices, suggestions, doubt),
    allowOther: (shape.allowOther ?? type === "text") || undefined,
  };
  return withoutGaps(Object.assign(about, menu, multiple ? { multiple, min, max } : {}));
}

/** A question with no option, which allows only going back or denying. */
export function deadEnd(field: Field, shape: Shape, reason: string): Question {
  return {
    id: field.id,
    title: titleOf(field, shape),
    type: "choice",
    options: [],
    reason: `${reason} Go back, or deny.`,
  };
}
