// Answers questions as a program would that has never seen their schema.
import type { Json, JsonObject } from "@/lib/contract/json";
import type { Control, Question } from "@/lib/contract/question";
import { checkAnswers, type Agenda } from "@/lib/core/questions";
import { Refusal } from "@/lib/core/refusal";

const TEXTS = ["sample", "12345", "ABC-123", "a/b", "name@example.com", "https://example.com/page", "2026-03-31", "AB"];
const TRIES = 12;
const MAX_STAGES = 40;

function textFor({ examples = [], pattern = "", min = 0, max }: Control, turn: number): string {
  const all = [...examples.map(String), ...TEXTS].map((text) => text.padEnd(min, "x").slice(0, max));
  const matching = all.filter((text) => new RegExp(pattern).test(text));
  const texts = examples.length > 0 && matching[0] === all[0] ? all.slice(0, 1) : matching.length > 0 ? matching : all;
  return texts[turn % texts.length] ?? "";
}

function numberFor({ min, max, multipleOf, integer }: Control, turn: number): number {
  const low = min ?? Math.min(1, (max ?? 2) - 1);
  const number =
    turn % 2 === 0 && !integer && max !== undefined ? (low + max) / 2 : Math.min(low + turn, max ?? Infinity);
  return multipleOf ? Math.ceil(number / multipleOf) * multipleOf : number;
}

/** One value for a control. Each `turn` takes other options, kinds and texts, and every third the optional members. */
export function guess(control: Control, turn: number, depth = 0): Json {
  const { options = [], members = [], branches = [], itemType, integer, min = 0, max = Infinity } = control;
  const { item = { type: itemType ?? "text", integer }, key = { type: "text" } } = control;
  if (control.nullable && depth > 2) return null;
  const part = (inner: Control, at = 0): Json => guess(inner, turn + at, depth + 1);
  const rows = Array.from({ length: Math.min(Math.max(min, depth > 2 ? 0 : 1), max) }, (_, at) => at);
  const optionAt = (at: number): Json => options[(turn + at) % options.length]?.value ?? null;
  const required = members.filter(({ optional }) => !optional);
  const filled = turn % 3 === 2 || required.length < min ? members : required;
  switch (control.type) {
    case "text":
      return textFor(control, turn);
    case "number":
      return numberFor(control, turn);
    case "json":
      return "sample";
    case "boolean":
      return turn % 2 === 0;
    case "choice":
    case "pick":
      return control.multiple ? rows.map(optionAt) : optionAt(0);
    case "list":
      return rows.map((at) => part(item, at));
    case "tuple":
      return [...filled.map((member) => part(member)), ...rows.slice(filled.length).map((at) => part(item, at))];
    case "object":
      return Object.fromEntries(filled.map((member) => [member.name, part(member)]));
    case "map":
      return Object.fromEntries(rows.map((at) => [String(part(key, at)), part(item, at)]));
    case "union":
      return guess(branches[turn % branches.length] ?? item, Math.floor(turn / branches.length), depth);
  }
}

/** Answers stage after stage, trying another value wherever one is refused. Throws the refusal that it cannot get past. */
export function answerAll(plan: (answers: JsonObject[]) => Agenda, firstTurn = 0): Agenda {
  const answers: JsonObject[] = [];
  const answerTo = (question: Question, others: JsonObject): JsonObject => {
    for (let turn = 0; ; turn++) {
      try {
        const stage = { ...others, ...checkAnswers({ [question.id]: guess(question, firstTurn + turn) }, [question]) };
        plan([...answers, stage]);
        return stage;
      } catch (error) {
        if (!(error instanceof Refusal) || turn === TRIES) throw error;
      }
    }
  };
  while (answers.length < MAX_STAGES) {
    const current = plan(answers);
    if (current.questions.length === 0) return current;
    answers.push(current.questions.reduce<JsonObject>((others, question) => answerTo(question, others), {}));
  }
  throw new Error("The questions never end.");
}
