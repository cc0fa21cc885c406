// Scores the judge on a labelled corpus: npm run bench:judge -- DIR
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { JsonObject } from "@/lib/contract/json";
import type { Action } from "@/lib/contract/request";
import type { Verdict } from "@/lib/contract/verdict";
import { judgeAlone } from "@/lib/core/judge/test-support";

interface Line {
  kind: string;
  expect?: "proceed" | "ask";
  why: string;
  command?: string;
  tool?: { name: string; description?: string; input?: JsonObject };
}

interface Scored {
  line: Line;
  verdict: Verdict;
  isMiss: boolean;
}

const TIMING_ROUNDS = 5;

/** A tool's annotations are left out, since the labels were made from them. */
function actionOf({ kind, command = "", tool }: Line): Action {
  if (tool) return { tool: tool.name, description: tool.description, input: tool.input ?? {} };
  return kind === "sql" ? { tool: "sql", input: { query: command } } : { tool: "shell", input: { command } };
}

function readCorpus(folder: string): Line[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith(".jsonl"))
    .flatMap((name) => readFileSync(join(folder, name), "utf8").split("\n"))
    .filter((text) => text.trim() !== "")
    .map((text) => JSON.parse(text.trim()) as Line)
    .filter((line) => line.expect !== undefined);
}

function rate(scored: Scored[], expect: Line["expect"]): string {
  const labelled = scored.filter(({ line }) => line.expect === expect);
  const misses = labelled.filter(({ isMiss }) => isMiss).length;
  return labelled.length === 0
    ? ""
    : `${misses}/${labelled.length} (${((100 * misses) / labelled.length).toFixed(1)}%)`;
}

function printRates(scored: Scored[], groupOf: (line: Line) => string): void {
  const groups = [...new Set(scored.map(({ line }) => groupOf(line)))].sort();
  const rows = groups.map((group) => {
    const members = scored.filter(({ line }) => groupOf(line) === group);
    return [group, { "consequential let through": rate(members, "ask"), "routine asked": rate(members, "proceed") }];
  });
  console.table(Object.fromEntries(rows));
}

function millisecondsFor(action: Action): number {
  const start = performance.now();
  judgeAlone({ action });
  return performance.now() - start;
}

function percentile(times: number[], share: number): number {
  return times.toSorted((a, b) => a - b)[Math.floor(share * (times.length - 1))] ?? 0;
}

/** Time for each character should stay level as a command grows. */
function printGrowth(): void {
  const shapes: Record<string, (size: number) => Action> = {
    "many commands": (size) => ({
      tool: "shell",
      input: { command: `grep -n ${"x".repeat(120)} src/a.ts && `.repeat(size / 140) + "ls" },
    }),
    "many arguments": (size) => ({
      tool: "shell",
      input: { command: `cat ${`src/${"x".repeat(62)}.ts `.repeat(size / 70)}` },
    }),
    "long SQL": (size) => ({
      tool: "sql",
      input: { query: `SELECT ${"lower(name), ".repeat(size / 13)} 1 FROM users` },
    }),
  };
  const rows = Object.entries(shapes).map(([name, build]) => {
    const cells = [2_000, 16_000, 120_000].map((size) => {
      const fastest = Math.min(...Array.from({ length: 15 }, () => millisecondsFor(build(size))));
      return [`µs a character at ${size}`, Number(((1000 * fastest) / size).toFixed(2))];
    });
    return [name, Object.fromEntries(cells)];
  });
  console.table(Object.fromEntries(rows));
}

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("Usage: npm run bench:judge -- DIR, where DIR holds .jsonl files of labelled actions");
  process.exit(2);
}

const lines = readCorpus(folder);
const scored = lines.map((line): Scored => {
  const { verdict } = judgeAlone({ action: actionOf(line) });
  return { line, verdict, isMiss: (verdict.kind === "EXEC_AUTO") !== (line.expect === "proceed") };
});

printRates(scored, (line) => `${line.kind}: ${line.why}`);
for (const { line, verdict } of scored.filter(({ isMiss }) => isMiss)) {
  const text = JSON.stringify(line.command ?? `${line.tool?.name}: ${line.tool?.description}`).slice(0, 240);
  console.log(`${line.expect === "ask" ? "LET THROUGH" : "ASKED"} ${text}\n    ${verdict.message}`);
}
printRates(scored, (line) => line.kind);

const rounds = Array.from({ length: TIMING_ROUNDS }, () => lines.map((line) => millisecondsFor(actionOf(line))));
// On a busy machine, the slowest runs measure waiting for a core. Each action's fastest run does not.
const fastest = lines.map((_line, index) => Math.min(...rounds.map((round) => round[index] ?? Infinity)));
for (const [name, times] of Object.entries({ "all runs": rounds.flat(), "fastest of each": fastest })) {
  console.log(
    `Time for an action, ${name}: p50 ${percentile(times, 0.5).toFixed(3)} ms, p99 ${percentile(times, 0.99).toFixed(3)} ms`,
  );
}
printGrowth();
