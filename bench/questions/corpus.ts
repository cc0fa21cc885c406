// Scores the planner on real tool schemas: npm run bench:schemas -- [--all-required] FILE...
// A FILE has one {name, schema} a line. Each schema is registered, asked with no values and answered from its questions
// alone, and the result is checked by a validator that shares no code with Sayso's.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { Validator } from "@cfworker/json-schema";
import { isJsonObject, type Json, type JsonObject } from "@/lib/contract/json";
import { checkSkill, agendaOf } from "@/lib/core/questions";
import { Refusal } from "@/lib/core/refusal";
import { answerAll } from "@/test/support/answerer";

const context = { skill: null, history: [], carried: [], retry: null };

/** Optional fields are never asked, and most of the unusual shapes are among them. */
function requireAll(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(requireAll);
  if (!isJsonObject(schema)) return schema;
  const copy = Object.fromEntries(Object.entries(schema).map(([name, part]) => [name, requireAll(part)]));
  const { type, properties } = schema;
  return type === "object" && isJsonObject(properties) ? { ...copy, required: Object.keys(properties) } : copy;
}

function score(schema: JsonObject): { outcome: string; detail: string } {
  try {
    checkSkill({ schema });
    const { parameters } = answerAll((answers) =>
      agendaOf({
        request: { schema },
        context,
        threshold: 80,
        askedAt: "2026-01-01T00:00:00.000Z",
        answers,
        effects: [],
      }),
    );
    const { valid } = new Validator(structuredClone(schema), "2020-12").validate(parameters);
    return { outcome: valid ? "valid" : "INVALID", detail: JSON.stringify(parameters) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { outcome: error.code, detail: error.message };
  }
}

const { values: flags, positionals: files } = parseArgs({
  allowPositionals: true,
  options: { "all-required": { type: "boolean" } },
});
if (files.length === 0) throw new Error("Give the path of a JSON Lines file of {name, schema}.");
const tally: Record<string, number> = {};
for (const line of files.flatMap((file) => readFileSync(file, "utf8").trim().split("\n"))) {
  const { name, schema } = JSON.parse(line) as { name: string; schema: JsonObject };
  const { outcome, detail } = score(flags["all-required"] ? (requireAll(schema) as JsonObject) : schema);
  tally[outcome] = (tally[outcome] ?? 0) + 1;
  console.log(`${outcome.padEnd(16)}${name.padEnd(44)}${detail.slice(0, 160)}`);
}
console.log(tally);
if (tally.INVALID) process.exitCode = 1;
