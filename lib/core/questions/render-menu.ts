import type { Option, Question } from "@/lib/contract/question";
import { count, describeValue } from "./values";

const PICK_PREVIEW = 5;

/** An agent's text stays on its own line, so that it cannot pass for another option or drive a terminal. */
export function oneLine(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/[\p{Cc}\u200b\u202a-\u202e\u2066-\u2069]/gu, (hidden) => `\\u{${hidden.charCodeAt(0).toString(16)}}`);
}

function suggested(question: Question): string {
  return question.confidence === undefined ? "suggested" : `suggested, ${Math.round(question.confidence)}% sure`;
}

function renderOption(option: Option, question: Question): string {
  const marks = [option.suggested && suggested(question), option.source && `from ${option.source}`].filter(Boolean);
  const label = marks.length > 0 ? `${option.label} (${marks.join("; ")})` : option.label;
  return `${option.number}. ${label}${option.description ? `: ${option.description}` : ""}`;
}

function bounds({ min, max }: Question, unit?: string): string {
  const amount = (bound: number): string => (unit ? count(bound, unit) : String(bound));
  if (min !== undefined && max !== undefined) return `, from ${min} to ${amount(max)}`;
  if (min !== undefined) return `, at least ${amount(min)}`;
  return max === undefined ? "" : `, at most ${amount(max)}`;
}

function describeEntry(question: Question): string {
  if (question.type === "number") return `${question.integer ? "A whole number" : "A number"}${bounds(question)}`;
  if (question.type === "list") return `A list${bounds(question, "item")}`;
  if (question.type === "text") return `Text${bounds(question, "character")}`;
  const labels = (question.options ?? []).map((option) => option.label);
  const rest = labels.length > PICK_PREVIEW ? ` and ${labels.length - PICK_PREVIEW} more` : "";
  return `${question.multiple ? "Any" : "One"} of ${labels.slice(0, PICK_PREVIEW).join(", ")}${rest}`;
}

function renderBody(question: Question): string[] {
  if (question.type !== "choice" && question.type !== "boolean") {
    const { suggestion } = question;
    const hint = suggestion === undefined ? [] : [`${describeValue(suggestion)} (${suggested(question)})`];
    return [`(${describeEntry(question)})`, ...hint];
  }
  return [
    ...(question.options ?? []).map((option) => renderOption(option, question)),
    ...(question.multiple ? ["(Join several with +, as in 1+2)"] : []),
    ...(question.allowOther ? ["(Or an answer of your own)"] : []),
  ];
}

/** A stage as plain text. Options are numbered and titles never are. */
export function renderMenu(questions: Question[]): string {
  return questions
    .map((question) => {
      const lines = [...(question.reason ? [question.reason] : []), ...renderBody(question)];
      return [oneLine(question.title), ...lines.map((line) => `  ${oneLine(line)}`)].join("\n");
    })
    .join("\n\n");
}
