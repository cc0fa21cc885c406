import type { Json, JsonObject } from "@/lib/contract/json";
import type { Question } from "@/lib/contract/question";
import { Refusal } from "@/lib/core/refusal";
import { readAnswer } from "./read-answer";
import { type Misreading, type TextCheck, wordsOf } from "./reading";
import { renderMenu } from "./render-menu";
import { count, own, quote, readYesNo } from "./values";

const FULL_WIDTH_OFFSET = 0xfee0;
const ONE_ANSWER = /^\d(\+\d)*$/;

function refuseReply(cause: string, questions: Question[]): Refusal {
  return new Refusal("invalid_reply", cause, { menu: renderMenu(questions) });
}

// Not NFKC, which would also read "²" and "①" as digits.
function toHalfWidth(reply: string): string {
  return reply
    .replace(/[０-９，＋]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - FULL_WIDTH_OFFSET))
    .replaceAll("\u3000", " ");
}

function splitReply(reply: string): string[] {
  if (/^\d+$/.test(reply)) return [...reply];
  return reply.split(reply.includes(",") ? /, ?/ : " ");
}

function readDigits(part: string, question: Question, questions: Question[]): Json {
  const digits = part.split("+").map(Number);
  const title = quote(question.title);
  if (digits.length > 1 && !question.multiple) throw refuseReply(`${title} takes one option.`, questions);
  if (new Set(digits).size < digits.length) throw refuseReply(`${part} names an option twice.`, questions);
  const values = digits.map((digit) => {
    const option = question.options?.find(({ number }) => number === digit);
    if (!option) throw refuseReply(`${digit} is not on the menu of ${title}.`, questions);
    return option.value;
  });
  return question.multiple ? values : (values[0] ?? null);
}

/** Reads `132`, `1,3,2` or `1 3 2` as one answer for each question, in order. Nothing is inferred. */
export function parseReply(reply: string, questions: Question[]): JsonObject {
  const typed = questions.find(({ type }) => type !== "choice" && type !== "boolean");
  if (typed) throw refuseReply(`${quote(typed.title)} has no numbered menu. Send "answers" instead.`, questions);

  const text = toHalfWidth(reply).trim();
  if (text === "") throw refuseReply("The reply is empty.", questions);
  const [first] = questions;
  const isLoneYesNo = first?.type === "boolean" && questions.length === 1;
  const said = readYesNo(text);
  if (isLoneYesNo && said !== undefined) return checkAnswers({ [first.id]: said }, questions);

  const parts = splitReply(text);
  if (!parts.every((part) => ONE_ANSWER.test(part))) {
    const expected = isLoneYesNo ? "1, 2, yes or no" : "one digit for each question, as in 132, 1,3,2 or 1 3 2";
    throw refuseReply(`${quote(text)} is not a reply. Give ${expected}.`, questions);
  }
  if (parts.length !== questions.length) {
    const amount = parts.length < questions.length ? "Too few" : "Too many";
    throw refuseReply(`${amount} digits: ${parts.length} for ${count(questions.length, "question")}.`, questions);
  }
  const answers = questions.map((question, at) => [question.id, readDigits(parts[at] ?? "", question, questions)]);
  return checkAnswers(Object.fromEntries(answers) as JsonObject, questions);
}

/** Checks that each question, and nothing else, has an answer that it allows. Returns them normalised. */
export function checkAnswers(answers: JsonObject, questions: Question[], check?: TextCheck): JsonObject {
  const ids = questions.map(({ id }) => id);
  const stray = Object.keys(answers).find((id) => !ids.includes(id));
  if (stray !== undefined) {
    const hints = { availableOptions: ids, menu: renderMenu(questions) };
    throw new Refusal("invalid_reply", `${quote(stray)} is not a question of this stage.`, hints);
  }
  return Object.fromEntries(
    questions.map((question) => {
      const reading = readAnswer(own(answers, question.id), question, check);
      if ("value" in reading) return [question.id, reading.value];
      throw refuseAnswer(question, reading, questions);
    }),
  );
}

export function refuseAnswer(question: Question, misreading: Misreading, questions: Question[]): Refusal {
  const message = `${quote(question.title)} ${wordsOf(misreading)}.`;
  return new Refusal("invalid_reply", message, {
    errors: [{ path: ["answers", question.id, ...(misreading.path ?? [])].join("."), message }],
    availableOptions: question.options?.map(({ label }) => label),
    menu: renderMenu(questions),
  });
}
