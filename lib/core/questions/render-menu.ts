import type { Control, Option, Question } from "@/lib/contract/question";
import { fixedValueOf } from "./reading";
import { count, describeValue, quote } from "./values";
import { withinLine } from "./within-line";

const PICK_PREVIEW = 5;
const OUTLINE_DEPTH = 4;

function suggested(question: Question): string {
  if (question.fromWords !== undefined) return `suggested by ${quote(question.fromWords)}`;
  return question.confidence === undefined ? "suggested" : `suggested, ${Math.round(question.confidence)}% sure`;
}

function renderOption(option: Option, question: Question): string {
  const marks = [option.suggested && suggested(question), option.source && `from ${option.source}`].filter(Boolean);
  const label = marks.length > 0 ? `${option.label} (${marks.join("; ")})` : option.label;
  return `${option.number}. ${label}${option.description ? `: ${option.description}` : ""}`;
}

function bounds({ min, max }: Control, unit?: string): string {
  const amount = (bound: number): string => (unit ? count(bound, unit) : String(bound));
  if (min !== undefined && max !== undefined) return `, from ${min} to ${amount(max)}`;
  if (min !== undefined) return `, at least ${amount(min)}`;
  return max === undefined ? "" : `, at most ${amount(max)}`;
}

function describeText(control: Control): string {
  const { format, pattern, examples: [example] = [] } = control;
  const rule = format ? ` in the format ${format}` : pattern ? ` that matches ${pattern}` : "";
  return `Text${rule}${bounds(control, "character")}${example === undefined ? "" : `, such as ${describeValue(example)}`}`;
}

function describeEntry(question: Control): string {
  const fixed = fixedValueOf(question);
  if (fixed !== undefined) return `Always ${JSON.stringify(fixed)}`;
  switch (question.type) {
    case "number":
      return `${question.integer ? "A whole number" : "A number"}${bounds(question)}`;
    case "text":
      return describeText(question);
    case "list":
      return `A list${bounds(question, "item")}`;
    case "tuple":
      return "A list of these, in order";
    case "object":
      return "An object";
    case "map":
      return `Keys and values${bounds(question, "key")}`;
    case "union":
      return "One of these kinds";
    case "json":
      return "Any value";
  }
  const labels = (question.options ?? []).map((option) => option.label);
  const rest = labels.length > PICK_PREVIEW ? ` and ${labels.length - PICK_PREVIEW} more` : "";
  return `${question.multiple ? "Any" : "One"} of ${labels.slice(0, PICK_PREVIEW).join(", ")}${rest}`;
}

/** What a value is made of, as an outline. Optional members are only named. */
function outline({ type, members = [], branches = [], key, item }: Control, depth = 1): string[] {
  if (depth > OUTLINE_DEPTH) return [];
  const line = (name: string, part: Control): string[] => [
    withinLine(`${name}: ${describeEntry(part)}`),
    ...outline(part, depth + 1),
  ];
  const optional = members.filter((member) => member.optional).map(({ name }) => name);
  return [
    ...members.flatMap((member) => (member.optional ? [] : line(`- ${member.name}`, member))),
    ...(optional.length > 0 ? [withinLine(`- Optional: ${optional.join(", ")}`)] : []),
    ...branches.flatMap((branch) => line(`- ${branch.title}`, branch)),
    ...(key ? line("- Each key", key) : []),
    ...(item && type !== "object" ? line(type === "map" ? "- Each value" : "- Each item", item) : []),
  ].map((text) => `  ${text}`);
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
      return [withinLine(question.title), ...lines.map((line) => `  ${withinLine(line)}`), ...outline(question)].join(
        "\n",
      );
    })
    .join("\n\n");
}
