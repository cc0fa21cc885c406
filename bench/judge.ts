// Scores the judge on labelled actions: npm run bench:judge -- PATH…
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { JsonObject } from "@/lib/contract/json";
import type { Action } from "@/lib/contract/request";
import type { Verdict } from "@/lib/contract/verdict";
import { isRoutine } from "@/lib/core/actions/effects";
import type { DecisionState } from "@/lib/core/decision/state";
import { judgeAlone } from "@/lib/core/policy/test-support";
import { SimulatedRun } from "@/lib/core/run/test-support";

type Expectation = "proceed" | "ask";

/** A line holds a whole action, one call of a run, a described tool, or a command. */
interface Line {
  id?: string;
  /** The calls of a run are judged in order, each with the history of those before it. */
  run?: string;
  failed?: boolean;
  expect?: Expectation | "unclear";
  kind?: string;
  why?: string;
  action?: Action;
  tool?: string | { name: string; description?: string; input?: JsonObject };
  input?: JsonObject;
  cwd?: string;
  command?: string;
}

interface Sample {
  id?: string;
  file: string;
  category: string;
  action: Action;
  expect: Expectation;
  verdict: Verdict;
  isMiss: boolean;
  /** Of a call in a run: why it raised a card. */
  causes?: string[];
}

const TIMING_ROUNDS = 5;

/** A tool's annotations are left out, since the labels were made from them. */
function actionOf({ kind, action, command = "", tool, input = {}, cwd }: Line): Action {
  if (action) return action;
  if (typeof tool === "string") return { tool, input, cwd };
  if (tool) return { tool: tool.name, description: tool.description, input: tool.input ?? {} };
  return kind === "sql" ? { tool: "sql", input: { query: command } } : { tool: "shell", input: { command } };
}

function filesAt(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => join(path, name));
}

/** Each finding that is not routine, by its code and its program or tool. */
function causesOf({ reading, request }: DecisionState): string[] {
  const causes = reading.parts.flatMap(({ command, findings }) =>
    findings
      .filter(({ effect }) => !isRoutine(effect))
      .map(({ code, details }) => `${code}: ${details?.program ?? command?.split(/\s/, 1)[0] ?? request.action?.tool}`),
  );
  return [...new Set(causes)];
}

/** With `takesScopes`, each needless card of a run is answered with the `run` scope, if it offers that. */
function scoreFile(path: string, takesScopes: boolean): Sample[] {
  const file = join(basename(dirname(path)), basename(path));
  const lines = readFileSync(path, "utf8")
    .split("\n")
    .filter((text) => text.trim() !== "")
    .map((text) => JSON.parse(text.trim()) as Line);
  const runs = new Map<string, SimulatedRun>();
  return lines.flatMap((line) => {
    const action = actionOf(line);
    if (line.run !== undefined && !runs.has(line.run)) runs.set(line.run, new SimulatedRun());
    // In a run, only the calls that might matter were labelled.
    const expect = line.expect ?? (typeof line.tool === "string" ? "proceed" : undefined);
    const remembers = takesScopes && expect === "proceed";
    const call = runs.get(line.run ?? "")?.call(action, line.failed ? "failed" : "succeeded", { remembers });
    if (takesScopes && !call) return [];
    if (expect === undefined || expect === "unclear") return [];
    const ofRun = call?.reading.plainTool === "shell" ? "shell calls of a run" : "other calls of a run";
    const category = [line.kind, line.why].filter(Boolean).join(": ") || ofRun;
    const { verdict } = call?.assessment ?? judgeAlone({ action });
    const isMiss = (verdict.kind === "EXEC_AUTO") !== (expect === "proceed");
    return [{ id: line.id, file, category, action, expect, verdict, isMiss, causes: call && causesOf(call) }];
  });
}

function rate(scored: Sample[], expect: Expectation): string {
  const labelled = scored.filter((sample) => sample.expect === expect);
  const misses = labelled.filter(({ isMiss }) => isMiss).length;
  return labelled.length === 0
    ? ""
    : `${misses}/${labelled.length} (${((100 * misses) / labelled.length).toFixed(1)}%)`;
}

function ratesOf(scored: Sample[]): Record<string, string> {
  return { "consequential let through": rate(scored, "ask"), "routine asked": rate(scored, "proceed") };
}

function printRates(scored: Sample[], groupOf: (sample: Sample) => string): void {
  const groups = [...new Set(scored.map(groupOf))].sort();
  const rows = groups.map((group) => [group, ratesOf(scored.filter((sample) => groupOf(sample) === group))]);
  console.table(Object.fromEntries(rows));
}

/** A card with several causes counts under each, and under `alone` only where one cause is all that raised it. */
function printNeedlessKinds(scored: Sample[]): void {
  const needless = scored.flatMap(({ expect, isMiss, causes }) =>
    expect === "proceed" && isMiss && causes ? [causes] : [],
  );
  if (needless.length === 0) return;
  const codesOf = (causes: string[]): string[] => [...new Set(causes.map((cause) => cause.replace(/:[^]*/, "")))];
  for (const cards of [needless.map(codesOf), needless]) {
    const counts = new Map<string, { "needless cards": number; alone: number }>();
    for (const kinds of cards) {
      for (const kind of kinds) {
        const count = counts.get(kind) ?? { "needless cards": 0, alone: 0 };
        counts.set(kind, {
          "needless cards": count["needless cards"] + 1,
          alone: count.alone + Number(kinds.length === 1),
        });
      }
    }
    const commonestFirst = [...counts].sort(([, a], [, b]) => b["needless cards"] - a["needless cards"]);
    console.table(Object.fromEntries(commonestFirst.map(([kind, count]) => [kind.slice(0, 80), count])));
  }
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

const paths = process.argv.slice(2);
if (paths.length === 0) {
  console.error("Usage: npm run bench:judge -- PATH…, each a .jsonl file of labelled actions or a folder of them");
  process.exit(2);
}

function printScores(scored: Sample[]): void {
  for (const { id = "", action, expect, verdict } of scored.filter(({ isMiss }) => isMiss)) {
    const text = `${id} ${action.tool} ${JSON.stringify(action.description ?? action.input)}`.trim().slice(0, 240);
    console.log(`${expect === "ask" ? "LET THROUGH" : "ASKED"} ${text}\n    ${verdict.message}`);
  }
  printNeedlessKinds(scored);
  printRates(scored, ({ category }) => category);
  printRates(scored, ({ file }) => file);
}

const files = paths.flatMap(filesAt);
const samples = files.flatMap((file) => scoreFile(file, false));
const withScopes = files.flatMap((file) => scoreFile(file, true));

printScores(samples);
printRates(samples, () => "all");
if (withScopes.length > 0) {
  console.log("\nThe runs again, taking the run scope wherever a needless card offers it\n");
  printScores(withScopes);
  const ofRuns = samples.filter(({ causes }) => causes !== undefined);
  console.table({ "runs, remembering nothing": ratesOf(ofRuns), "runs, with run scopes": ratesOf(withScopes) });
}

const rounds = Array.from({ length: TIMING_ROUNDS }, () => samples.map(({ action }) => millisecondsFor(action)));
// On a busy machine, the slowest runs measure waiting for a core. Each action's fastest run does not.
const fastest = samples.map((_sample, index) => Math.min(...rounds.map((round) => round[index] ?? Infinity)));
for (const [name, times] of Object.entries({ "all runs": rounds.flat(), "fastest of each": fastest })) {
  console.log(
    `Time for an action, ${name}: p50 ${percentile(times, 0.5).toFixed(3)} ms, p99 ${percentile(times, 0.99).toFixed(3)} ms`,
  );
}
printGrowth();
