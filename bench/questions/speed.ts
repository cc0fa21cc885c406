// Times the planner on 50 open questions: npm run bench:questions
// The yardstick, taken in the same run, is a JSON round trip of the same request and its plan.
import type { JsonObject } from "@/lib/contract/json";
import type { DecisionRequest } from "@/lib/contract/request";
import { type Agenda, agendaOf } from "@/lib/core/questions";

const QUESTIONS = 50;
const WARM_UP = 200;
const RUNS = 500;

const OPTIONS = ["append", "merge", "replace", "skip", "dry_run"];
const SHAPES: JsonObject[] = [
  { type: "string", enum: OPTIONS, "x-safe": "dry_run" },
  { oneOf: OPTIONS.map((value) => ({ const: value, title: value.toUpperCase() })) },
  { type: "boolean", default: false },
  { type: "integer", minimum: 1, maximum: 100 },
  { type: "string", pattern: "^[a-z-]+$" },
];
const IDS = Array.from({ length: QUESTIONS }, (_, at) => `field_${at}`);

function schemaNamed(title: string): JsonObject {
  return {
    title,
    properties: Object.fromEntries(IDS.map((id, at) => [id, SHAPES[at % SHAPES.length] ?? {}])),
    required: IDS,
  };
}

function plan(request: DecisionRequest): Agenda {
  const context = { skill: null, history: [], carried: [], retry: null };
  return agendaOf({
    request,
    context,
    threshold: 80,
    askedAt: "2026-01-01T00:00:00.000Z",
    answers: [],
    effects: [],
  });
}

function time(work: (run: number) => unknown): { median: number; p95: number } {
  const times = Array.from({ length: WARM_UP + RUNS }, (_, run) => {
    const start = performance.now();
    work(run);
    return performance.now() - start;
  });
  const sorted = times.slice(WARM_UP).sort((left, right) => left - right);
  return { median: sorted[RUNS / 2] ?? NaN, p95: sorted[RUNS * 0.95] ?? NaN };
}

const listed = { questions: IDS.map((id) => ({ id, title: `${id}?`, options: OPTIONS })) };
const known = { schema: schemaNamed("known") };
const guesses = ["merg", "REPLACE", true, 7, "name"];
const candidates = IDS.map((field, at) => ({ field, value: guesses[at % guesses.length] ?? null, confidence: 60 }));
const CASES: Record<string, (run: number) => DecisionRequest> = {
  "listed questions": () => listed,
  "a known schema": () => known,
  "a known schema, with a guess for each": () => ({ ...known, candidates }),
  "a known schema, with a sentence of text": () => ({ ...known, text: "Merge field 5, and set field 3 to twelve." }),
  "a schema never seen before": (run) => ({ schema: schemaNamed(`new ${run}`) }),
};

const rows = Object.entries(CASES).map(([name, requestFor]) => {
  const sample = [requestFor(-1), plan(requestFor(-1))] as const;
  if (sample[1].questions.length !== QUESTIONS) throw new Error(`${name} did not open ${QUESTIONS} questions`);
  const { median, p95 } = time((run) => plan(requestFor(run)));
  const yardstick = time(() => JSON.parse(JSON.stringify(sample))).median;
  return [
    name,
    {
      "median ms": +median.toFixed(2),
      "p95 ms": +p95.toFixed(2),
      "JSON round trips": +(median / yardstick).toFixed(1),
    },
  ];
});
console.table(Object.fromEntries(rows));
