import type { Json } from "@/lib/contract/json";
import type { Question } from "@/lib/contract/question";
import { readAnswer } from "@/lib/core/questions/read-answer";
import { asList, keyOf, sameValue } from "@/lib/core/questions/values";

const MAX_NUMBERED_OPTIONS = 9;

function takesOption(question: Question, value: Json, isOneOfSeveral: boolean): boolean {
  if (!isOneOfSeveral) return !question.multiple && question.type !== "list" && "value" in readAnswer(value, question);
  return "value" in readAnswer([value], { ...question, min: undefined, max: undefined });
}

function tightest(questions: Question[], bound: "min" | "max"): number | undefined {
  const limits = questions.flatMap((question) => question[bound] ?? []);
  return limits.length > 0 ? Math[bound === "min" ? "max" : "min"](...limits) : undefined;
}

function mergeEntries(first: Question, questions: Question[]): Question | undefined {
  const [min, max] = [tightest(questions, "min"), tightest(questions, "max")];
  const isAlike = questions.every(({ type, itemType }) => type === first.type && itemType === first.itemType);
  if (!isAlike || (min ?? -Infinity) > (max ?? Infinity)) return undefined;
  // Where two steps each have a pattern or a format, the second is checked only when the answer reaches its step.
  const firstOf = <Key extends keyof Question>(key: Key): Question[Key] | undefined =>
    questions.find((question) => question[key])?.[key];
  const rules = {
    integer: firstOf("integer"),
    multipleOf: firstOf("multipleOf"),
    format: firstOf("format"),
    pattern: firstOf("pattern"),
  };
  return { ...first, ...rules, min, max };
}

function mergeMenus(first: Question, questions: Question[]): Question | undefined {
  const risky = questions.flatMap(({ options = [] }) => options.filter(({ effects }) => effects));
  const kept = (first.options ?? []).filter(({ value }) =>
    questions.every((question) => takesOption(question, value, first.multiple === true)),
  );
  if (kept.length === 0) return undefined;
  const isNumbered = kept.length <= MAX_NUMBERED_OPTIONS;
  const marked = kept.map((option) => {
    const alike = risky.filter(({ value }) => sameValue(value, option.value));
    // It is as risky as it is in any step, and safe only if none has a risk for it.
    const effects = [...new Set(alike.flatMap((one) => one.effects ?? []))];
    return effects.length > 0 ? { ...option, effects, safe: undefined } : option;
  });
  const isYesNo = first.type === "boolean" && kept.length === 2;
  const ordered = isYesNo ? marked : marked.toSorted((left, right) => Number(!!left.effects) - Number(!!right.effects));
  const options = ordered.map((option, at) => ({ ...option, number: isNumbered ? at + 1 : undefined }));
  return {
    ...first,
    type: isYesNo ? "boolean" : isNumbered ? "choice" : "pick",
    options,
    allowOther: questions.every(({ allowOther, type }) => allowOther || type === "text") || undefined,
    ...(first.multiple && { min: tightest(questions, "min"), max: tightest(questions, "max") }),
  };
}

/** A suggestion stands if no step has another, and it is still on offer. */
function withSuggestion(merged: Question, questions: Question[]): Question {
  const [first, ...others] = questions.filter(({ suggestion }) => suggestion !== undefined);
  const value = first?.suggestion ?? null;
  const stands =
    others.every(({ suggestion = null }) => sameValue(suggestion, value)) && "value" in readAnswer(value, merged);
  const { suggestion, confidence, fromWords } = (stands && first) || ({} as Partial<Question>);
  const suggested = new Set(asList(suggestion ?? []).map(keyOf));
  const options = merged.options?.map((option) => ({
    ...option,
    suggested: suggested.has(keyOf(option.value)) || undefined,
  }));
  return { ...merged, options, suggestion, confidence, fromWords };
}

/** One question that offers only what each of these accepts. Undefined if nothing suits them all. */
export function mergeQuestions(questions: Question[]): Question | undefined {
  const menus = questions.filter(({ options }) => options);
  const menu = menus.find(({ allowOther }) => !allowOther) ?? menus[0];
  const merged = menu ? mergeMenus(menu, questions) : questions[0] && mergeEntries(questions[0], questions);
  const reason = merged?.reason ?? questions.find((question) => question.reason)?.reason;
  const nullable = questions.every((question) => question.nullable) || undefined;
  return merged && withSuggestion({ ...merged, reason, nullable }, questions);
}
