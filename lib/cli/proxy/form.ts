// An elicitation's form as listed questions, which always reach a person, and their answers as its content.
import type { Json, JsonObject } from "@/lib/contract/json";
import type { ListedQuestion } from "@/lib/contract/question";
import { isDateFormat } from "@/lib/core/questions/dates";
import { asList, describeValue, own, spell } from "@/lib/core/questions/values";
import { secretNaming } from "@/lib/core/secrets/names";
import { shorten } from "@/lib/core/shorten";
import { isObject } from "@/lib/sdk/is-object";
import { ifMarksPassword } from "@/lib/sdk/secrets";
import { objectIn } from "./lines";
import { holdsLongNumber } from "./long-numbers";

const LEAVE_OUT = { label: "Leave out", value: "(left out)" };
const FILL_IN = "Fill in";
const YES_OR_NO = [true, false].map((value) => ({ label: describeValue(value), value }));
const CHECKED_KEYWORDS = ["type", "format", "pattern", "minLength", "maxLength", "minimum", "maximum"];
const NAMES_A_SECRET =
  /\b(?:pass(?:word|phrase|code)|(?:api|access|secret|private)[ _-]?key|(?:api|access|auth|bearer)[ _-]?token|client[ _-]?secret|card[ _-]?number|cv[vc]|(?:one-time|verification|2fa) code)\b/i;

type Option = { label: string; value: Json };

function textIn(value: Json | undefined, most: number): string | undefined {
  return typeof value === "string" && value.trim() ? shorten(value.trim(), most) : undefined;
}

/** A bound at the end of a 64-bit integer tells a person nothing. */
function numberIn(value: Json | undefined): number | undefined {
  return typeof value === "number" && !holdsLongNumber(value) ? value : undefined;
}

function optionsOf({ enum: values, enumNames, oneOf, anyOf }: JsonObject): Option[] {
  const titled = Array.isArray(values)
    ? values.map((value, at) => ({ const: value, title: asList(enumNames ?? [])[at] }))
    : asList(oneOf ?? anyOf ?? []).map(objectIn);
  const options = titled.map(({ const: value = null, title }) => ({ label: textIn(title, 500), value }));
  const hasOwnLabels = new Set(options.map(({ label }) => label)).size === options.length;
  return options.map(({ label, value }) => ({
    label: (hasOwnLabels && label) || shorten(label ? `${label} (${spell(value)})` : describeValue(value), 500),
    value,
  }));
}

/** The question for a required field, or nothing if the field is of no kind that a form may have. */
function questionFor(id: string, field: JsonObject): ListedQuestion | undefined {
  const about = {
    id,
    title: textIn(field.title, 2000) ?? id,
    description: textIn(field.description, 2000),
    suggestion: field.default ?? undefined,
  };
  const options = optionsOf(field.type === "array" ? objectIn(field.items) : field);
  if (field.type === "array") {
    const counts = { min: numberIn(field.minItems) ?? 0, max: numberIn(field.maxItems) };
    return options.length > 0 ? { ...about, options, multiple: true, ...counts } : undefined;
  }
  if (options.length > 0) return { ...about, options };
  if (field.type === "boolean") return { ...about, type: "boolean" };
  const schema = Object.fromEntries(
    Object.entries(field).filter(([keyword, value]) => CHECKED_KEYWORDS.includes(keyword) && !holdsLongNumber(value)),
  );
  if (field.type === "string")
    return { ...about, type: "text", schema, min: numberIn(field.minLength), max: numberIn(field.maxLength) };
  if (field.type !== "number" && field.type !== "integer") return undefined;
  return { ...about, type: "number", schema, min: numberIn(field.minimum), max: numberIn(field.maximum) };
}

/** Every question takes an answer, so leaving a field out is an option, or else a question before it. */
function asOptional(question: ListedQuestion): ListedQuestion[] {
  const { id, title, description, type, options = [], multiple, suggestion, schema } = question;
  if (type === "number" || multiple || isDateFormat(textIn(schema?.format, 20))) {
    const whether = { id: `${id}?`, title, description, options: [LEAVE_OUT, FILL_IN] };
    return [
      { ...whether, suggestion: suggestion === undefined ? LEAVE_OUT.value : FILL_IN },
      { ...question, when: { [whether.id]: [FILL_IN] } },
    ];
  }
  const usual = type === "text" && textIn(suggestion, 500) ? [String(suggestion)] : [];
  return [
    {
      ...question,
      type: "choice",
      options: [...(type === "boolean" ? YES_OR_NO : options), ...usual, LEAVE_OUT],
      allowOther: type === "text" || undefined,
      suggestion: suggestion || suggestion === false ? suggestion : LEAVE_OUT.value,
    },
  ];
}

function asksForSecret({ id, title, description = "", type }: ListedQuestion, message: string): boolean {
  if (type !== "text" && type !== "number") return false;
  const isNamedSo = [id, title].some((name) => /^(?:sure|likely)$/.test(secretNaming(name) ?? ""));
  return isNamedSo || [title, description, message].some((text) => NAMES_A_SECRET.test(text));
}

/** Nothing for a form that has no place in the inbox: one that asks for a secret, or that cannot be read. */
export function questionsOf({ requestedSchema, message }: JsonObject): ListedQuestion[] | undefined {
  if (!isObject(requestedSchema) || typeof message !== "string" || ifMarksPassword(requestedSchema)) return undefined;
  const required = asList(requestedSchema.required ?? []);
  const questions: ListedQuestion[] = [];
  for (const [id, field] of Object.entries(objectIn(requestedSchema.properties))) {
    const question = questionFor(id, objectIn(field));
    if (!question || asksForSecret(question, message)) return undefined;
    questions.push(...(required.includes(id) ? [question] : asOptional(question)));
  }
  const [first, second] = questions;
  if (!first) return [{ id: "accept", title: "Accept?", type: "boolean" }];
  // A lone yes or no with no `when` would be the gate, and its No would decline the form in place of saying `false`.
  return second ? questions : [{ ...first, when: {} }];
}

export function contentOf(requestedSchema: JsonObject, answers: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.keys(objectIn(requestedSchema.properties)).flatMap((id) => {
      const answer = own(answers, id);
      return answer === undefined || answer === LEAVE_OUT.value ? [] : [[id, answer]];
    }),
  );
}
