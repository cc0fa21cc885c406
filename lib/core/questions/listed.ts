import type { ListedQuestion } from "@/lib/contract/question";
import { refuseField } from "@/lib/core/refusal";
import { type Choice, type Field, Menu, plainChoice, type Shape, simpleField } from "./model";
import { readAnswer } from "./read-answer";
import { compileSchema } from "./schema/compile";
import { keyOf, quote, readYesNo } from "./values";

function toChoice(option: NonNullable<ListedQuestion["options"]>[number], path: string): Choice {
  if (typeof option === "string") return plainChoice(option);
  const { label, value = label, description, effects = [], safe = false, when } = option;
  return { label, value, description, effects, safe, aliases: [], when: when && { rule: when, path: `${path}.when` } };
}

function firstRepeated(names: string[]): number {
  const seen = new Set<string>();
  return names.findIndex((name) => seen.size === seen.add(name).size);
}

function choicesOf({ type = "choice", options = [], multiple, allowOther }: ListedQuestion, path: string): Choice[] {
  if (type !== "choice") {
    if (options.length > 0 || multiple || allowOther) {
      throw refuseField("invalid_request", path, `Only a choice takes options, multiple or allowOther, not a ${type}.`);
    }
    return type === "boolean" ? [true, false].map(plainChoice) : [];
  }
  if (options.length === 0) {
    throw refuseField("invalid_request", `${path}.options`, "Give options, or a type of boolean, number or text.");
  }
  const choices = options.map((option, at) => toChoice(option, `${path}.options.${at}`));
  // Two options may share a label only if earlier answers decide between them.
  const always = choices.filter(({ when }) => !when);
  const repeated =
    always[firstRepeated(always.map(({ label }) => label))] ??
    choices[firstRepeated(choices.map(({ value }) => keyOf(value)))];
  if (repeated)
    throw refuseField("invalid_request", `${path}.options`, `${quote(repeated.label)} repeats another option.`);
  return choices;
}

function shapeOf(question: ListedQuestion, path: string): Shape {
  const { title, header, schema, type = "choice", multiple, allowOther } = question;
  const options = choicesOf(question, path);
  const isBounded = multiple || type === "number" || type === "text";
  const { min = multiple ? 1 : undefined, max } = isBounded ? question : {};
  const most = Math.min(max ?? Infinity, multiple ? options.length + (allowOther ? 1 : 0) : Infinity);
  if (min !== undefined && min > most) {
    throw refuseField("invalid_request", `${path}.min`, `No answer can be at least ${min} and at most ${most}.`);
  }
  const limits = { type, multiple, allowOther, min, max };
  const menu = new Menu(options);
  const typed = schema && compileSchema({ properties: { answer: schema } }).fields.get("answer")?.shape;
  const faultIn: Shape["faultIn"] = (value) => {
    const reading = readAnswer(value, { ...limits, options });
    if ("fault" in reading) return reading.fault;
    const isAsGiven = typeof reading.value === typeof value && Array.isArray(reading.value) === Array.isArray(value);
    if (!isAsGiven) return "is of another type";
    return menu.find(value) ? undefined : typed?.faultIn(value);
  };
  const description = question.description ?? typed?.description;
  const control = typed && { format: typed.format, integer: typed.integer };
  return { title, header, description, menu, effects: [], faultIn, ...limits, ...control };
}

/** The Yes of a question that is a plain yes/no, however it was listed. */
export function yesOf({
  type = "choice",
  options = [],
  multiple,
  allowOther,
  when,
}: ListedQuestion): Choice | undefined {
  if (when !== undefined || multiple || allowOther) return undefined;
  if (type === "boolean") return plainChoice(true);
  const choices = options.map((option) => toChoice(option, "options"));
  const saying = (answer: boolean): Choice | undefined => choices.find(({ label }) => readYesNo(label) === answer);
  return choices.length === 2 && saying(false) ? saying(true) : undefined;
}

/** The questions that an agent lists itself, as fields. `isTaken` says which ids the schema already uses. */
export function listedFields(questions: ListedQuestion[], isTaken: (id: string) => boolean): Field[] {
  const repeated = firstRepeated(questions.map(({ id }) => id));
  return questions.map((question, at) => {
    const path = `questions.${at}`;
    if (at === repeated || isTaken(question.id)) {
      throw refuseField("invalid_request", `${path}.id`, `Another question or field has the id ${quote(question.id)}.`);
    }
    const when = question.when ? [{ rule: question.when, path: `${path}.when` }] : [];
    return simpleField([question.id], shapeOf(question, path), { requiredIf: [[]], when, isListed: true });
  });
}
