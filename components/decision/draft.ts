import type { Json, JsonObject } from "@/lib/contract/json";
import type { Question } from "@/lib/contract/question";
import { parseReply } from "@/lib/core/questions/replies";
import { asList, own, sameValue } from "@/lib/core/questions/values";
import { BLANK, type Entry, hasParts } from "./controls/entry";
import { entryOf } from "./controls/fill-entry";
import { readEntry } from "./controls/read-entry";

/** All that a person has entered for a card's questions. It may hold answers to questions that are no longer asked. */
export interface Form {
  /** By `keyOfQuestion`, each with the question as it was when the entry was made. */
  entered: Record<string, { question: Question; entry: Entry }>;
  /** Typed digits, and the `menusOf` that they count in. */
  reply: { text: string; menus: string };
}

export const BLANK_FORM: Form = { entered: {}, reply: { text: "", menus: "" } };

/** Two questions with one key are drawn with the same fields. */
export function keyOfQuestion(question: Question): string {
  const { id, type, multiple = false, allowOther = false, format, members, item, key, branches } = question;
  return JSON.stringify([id, type, multiple, allowOther, format, members, item, key, branches]);
}

/** What a typed reply's digits stand for. */
export function menusOf(questions: Question[]): string {
  return JSON.stringify(questions.map(({ id, options }) => [id, options?.map(({ number, value }) => [number, value])]));
}

/** What a question's fields hold before anyone touches them. */
export function startingEntry(question: Question): Entry {
  return question.sent === undefined ? BLANK : { ...entryOf(question, question.sent), kept: undefined };
}

/** What was entered for a question. If its menu has changed since, a choice follows its value and not its place. */
export function entryFor({ entered }: Form, question: Question): Entry {
  const earlier = entered[keyOfQuestion(question)];
  if (!earlier) return startingEntry(question);
  if (hasParts(question)) return earlier.entry;
  const chosen = earlier.entry.chosen
    .flatMap((position) => earlier.question.options?.[position] ?? [])
    .map(({ value }) => question.options?.findIndex((option) => sameValue(option.value, value)) ?? -1);
  return { ...earlier.entry, chosen: chosen.filter((position) => position >= 0) };
}

export function isNumbered({ type }: Question): boolean {
  return type === "choice" || type === "boolean";
}

/** Whether one digit or one click is the whole answer to a stage. */
export function isSingleChoice(questions: Question[]): boolean {
  return questions.length === 1 && questions.every((question) => isNumbered(question) && !question.multiple);
}

/** What is wrong with an entry, as a sentence. */
export function faultOf(question: Question, entry: Entry): string | undefined {
  const reading = readEntry(question, entry);
  return "fault" in reading ? `${reading.path?.join(" › ") ?? "This"} ${reading.fault}.` : undefined;
}

export function answersOf(questions: Question[], entries: Entry[]): JsonObject {
  return Object.fromEntries(
    questions.map((question, at) => {
      const reading = readEntry(question, entries[at] ?? BLANK);
      return [question.id, "value" in reading ? reading.value : null];
    }),
  );
}

/** The entry that takes the agent's suggestion, if it made one. */
export function suggestedEntry(question: Question): Entry | undefined {
  const { options = [], suggestion } = question;
  const chosen = options.flatMap(({ suggested }, position) => (suggested ? position : []));
  if (chosen.length > 0) return { chosen, text: "" };
  if (suggestion === undefined || options.length > 0) return undefined;
  return entryOf(question, suggestion);
}

function previewPart(question: Question, part: string): Entry {
  try {
    const value = own(parseReply(part, [question]), question.id) ?? null;
    const values = question.multiple ? asList(value) : [value];
    const isChosen = (option: { value: Json }): boolean => values.some((item) => sameValue(item, option.value));
    return {
      chosen: question.options?.flatMap((option, position) => (isChosen(option) ? position : [])) ?? [],
      text: "",
    };
  } catch {
    return BLANK;
  }
}

/** The options that a reply names so far, to light them up as it is typed. The server reads the reply itself. */
export function previewReply(reply: string, questions: Question[]): Entry[] {
  const text = reply.normalize("NFKC").trim();
  const parts = /^\d+$/.test(text) ? [...text] : text.split(/, ?| /);
  return questions.map((question, at) => previewPart(question, parts[at] ?? ""));
}
