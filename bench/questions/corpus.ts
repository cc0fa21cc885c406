// Scores the planner on real tool schemas: npm run bench:schemas -- FILE
// FILE has one {name, schema} a line. Each schema is registered, asked with no values and answered, and the result
// is checked by a validator that shares no code with Sayso's.
import { readFileSync } from "node:fs";
import { Validator } from "@cfworker/json-schema";
import type { Json, JsonObject } from "@/lib/contract/json";
import type { Question } from "@/lib/contract/question";
import { checkAnswers, checkSkill, type Plan, planQuestions } from "@/lib/core/questions";
import { Refusal } from "@/lib/core/refusal";

const TEXTS = [
  "sample",
  "123e4567-e89b-42d3-a456-426614174000",
  "2026-03-31T09:30:00Z",
  "2026-03-31",
  "https://example.com/page",
  "someone@example.com",
  "ABC-123",
  "12345",
  "a/b",
];

function plan(schema: JsonObject, answers: JsonObject[]): Plan {
  const context = { skill: null, history: [], carried: [], retry: null };
  return planQuestions({ request: { schema }, context, threshold: 80, answers, effects: [] });
}

function guesses({ type, options = [], multiple, min, max, itemType }: Question): Json[] {
  if (type === "number") return [min ?? max ?? 1, (min ?? 0) + 1, ((min ?? 0) + (max ?? 1)) / 2];
  if (type === "text") return TEXTS.map((text) => text.padEnd(min ?? 0, "x").slice(0, max));
  const items: Json[] = itemType === "text" ? TEXTS : [itemType === "number" ? 1 : true];
  if (type === "list") return items.map((item) => Array.from({ length: min || 1 }, () => item));
  const values = options.map(({ value }) => value);
  return multiple ? [values.slice(0, min || 1)] : values;
}

function isAccepted(schema: JsonObject, earlier: JsonObject[], question: Question, value: Json): boolean {
  try {
    plan(schema, [...earlier, checkAnswers({ [question.id]: value }, [question])]);
    return true;
  } catch {
    return false;
  }
}

function score(schema: JsonObject): { outcome: string; detail: string } {
  try {
    checkSkill({ schema });
    const answers: JsonObject[] = [];
    let current = plan(schema, answers);
    while (current.questions.length > 0) {
      const stage = current.questions.map((question) => [
        question.id,
        guesses(question).find((value) => isAccepted(schema, answers, question, value)) ?? null,
      ]);
      answers.push(checkAnswers(Object.fromEntries(stage), current.questions));
      current = plan(schema, answers);
    }
    const { valid } = new Validator(structuredClone(schema), "2020-12").validate(current.parameters);
    return { outcome: valid ? "valid" : "INVALID", detail: JSON.stringify(current.parameters) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { outcome: error.code === "missing_value" ? error.code : "REFUSED", detail: error.message };
  }
}

const [file] = process.argv.slice(2);
if (!file) throw new Error("Give the path of a JSON Lines file of {name, schema}.");
const tally: Record<string, number> = {};
for (const line of readFileSync(file, "utf8").trim().split("\n")) {
  const { name, schema } = JSON.parse(line) as { name: string; schema: JsonObject };
  const { outcome, detail } = score(schema);
  tally[outcome] = (tally[outcome] ?? 0) + 1;
  console.log(`${outcome.padEnd(14)}${name.padEnd(44)}${detail.slice(0, 110)}`);
}
console.log(tally);
if (tally.INVALID ?? tally.REFUSED) process.exitCode = 1;
