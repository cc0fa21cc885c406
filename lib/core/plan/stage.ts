// A plan has no record of its own. What it asks follows from what its steps ask.
import type { Json, JsonObject } from "@/lib/contract/json";
import { LIMITS } from "@/lib/contract/limits";
import type { Plan } from "@/lib/contract/plan";
import type { Question } from "@/lib/contract/question";
import type { DecisionState } from "@/lib/core/decision/state";
import { listSome } from "@/lib/core/lists";
import { renderMenu } from "@/lib/core/questions";
import { readAnswer } from "@/lib/core/questions/read-answer";
import { own, quote } from "@/lib/core/questions/values";
import { Refusal } from "@/lib/core/refusal";
import { mergeQuestions } from "./merge-questions";
import { nameOfStep } from "./wording";

/** A step's field. It has no question while it waits for another of the step's answers. */
interface Taker {
  state: DecisionState;
  field: string;
  question?: Question;
}

export interface PlanQuestion {
  question: Question;
  takers: Taker[];
  /** Its steps marked it as the same. Otherwise several take it only because they ask it in the very same words. */
  isMarked: boolean;
}

export function nameInPlan({ step, id }: DecisionState): string {
  return step ? nameOfStep(step) : id;
}

function takersByParameter(steps: DecisionState[]): { name?: string; takers: Taker[] }[] {
  const parameters = new Map<string, { name?: string; takers: Taker[] }>();
  for (const state of steps) {
    const { stage, awaited = [] } = state.assessment;
    if (state.status !== "pending" || !state.step || stage?.kind !== "questions") continue;
    const { shared = [] } = state.questionContext;
    const asked = stage.questions.map((question): Taker => ({ state, field: question.id, question }));
    const later = shared.filter(({ field }) => awaited.includes(field) && !asked.some((one) => one.field === field));
    for (const taker of [...asked, ...later.map(({ field }): Taker => ({ state, field }))]) {
      const name = shared.find(({ field }) => field === taker.field)?.name;
      const key = JSON.stringify(name ?? taker.question);
      if (!parameters.get(key)?.takers.push(taker)) parameters.set(key, { name, takers: [taker] });
    }
  }
  return [...parameters.values()];
}

function askOnce(name: string | undefined, takers: Taker[]): PlanQuestion[] {
  const questions = takers.flatMap(({ question }) => question ?? []);
  const [first] = questions;
  if (!first) return [];
  if (name === undefined) return [{ question: first, takers, isMarked: false }];
  const merged = questions.length > 1 ? mergeQuestions(questions) : first;
  if (merged) return [{ question: { ...merged, id: name }, takers, isMarked: true }];
  const reason = "No value suits all the steps that share this, so each is asked for its own.";
  return takers.flatMap((taker) =>
    taker.question ? { question: { ...taker.question, reason }, takers: [taker], isMarked: false } : [],
  );
}

/** All that the steps have open, held ones included, with each parameter once. */
function openQuestionsOf(steps: DecisionState[]): PlanQuestion[] {
  return takersByParameter(steps).flatMap(({ name, takers }) => askOnce(name, takers));
}

function isDeadEnd({ question: { options, allowOther, multiple } }: PlanQuestion): boolean {
  return options?.length === 0 && !allowOther && !multiple;
}

/** What to ask now, with ids that differ, and each saying whom it is for. */
export function stageQuestionsOf(steps: DecisionState[]): PlanQuestion[] {
  const open = openQuestionsOf(steps);
  // What a step can take is not known until its own question is ready. Two that wait for each other are asked anyway.
  const ready = open.filter(({ takers }) => takers.every(({ question }) => question));
  const deadEnd = open.find(isDeadEnd);
  const stage = deadEnd ? [deadEnd] : (ready.length > 0 ? ready : open).slice(0, LIMITS.questions);
  const ids = new Set<string>();
  return stage.map((asked) => {
    const { question, takers, isMarked } = asked;
    const step = takers[0]?.state.step;
    const isDoubled = !isMarked && stage.some((other) => other !== asked && other.question.id === question.id);
    let id = isDoubled ? `${step?.key ?? step?.number}.${question.id}` : question.id;
    while (ids.has(id)) id += "'";
    ids.add(id);
    const names = [...new Set(takers.map(({ state }) => nameInPlan(state)))];
    const whom = names.length > 2 && names.length === steps.length ? "every step" : listSome(names);
    return { ...asked, question: { ...question, id, reason: `For ${whom}. ${question.reason ?? ""}`.trim() } };
  });
}

export function versionOf(steps: DecisionState[]): number {
  return steps.reduce((sum, { version }) => sum + version - 1, 1);
}

export function stageOf(steps: DecisionState[]): Plan["stage"] {
  const asked = stageQuestionsOf(steps);
  const questions = asked.map(({ question, takers }) => ({
    ...question,
    steps: [...new Set(takers.map(({ state }) => state.id))],
  }));
  if (questions.length === 0) return null;
  const number = new Set(steps.flatMap(({ answered }) => answered.map(({ origin }) => origin))).size + 1;
  const words = asked.flatMap(({ takers }) => takers.flatMap(({ state }) => state.request.text?.trim() || []));
  return { kind: "questions", number, text: renderMenu(questions), questions, userWords: [...new Set(words)] };
}

function readFor({ state, question }: Taker, value: Json): Json {
  if (!question) return value;
  const reading = readAnswer(value, question);
  if ("value" in reading) return reading.value;
  throw new Refusal("invalid_reply", `In ${nameInPlan(state)}, ${quote(question.title)} ${reading.fault}.`);
}

/** Each step's part of the answers, by its id, and under its own names. */
export function distribute(questions: PlanQuestion[], answers: JsonObject): Map<string, JsonObject> {
  const parts = new Map<string, JsonObject>();
  for (const { question, takers } of questions) {
    const value = own(answers, question.id);
    if (value === undefined) continue;
    for (const taker of takers)
      parts.set(taker.state.id, { ...parts.get(taker.state.id), [taker.field]: readFor(taker, value) });
  }
  return parts;
}

/** The plan's open questions that one step is asking, under its ids, and with only the other steps as takers. */
export function questionsSharedBy({ id }: DecisionState, steps: DecisionState[]): PlanQuestion[] {
  return openQuestionsOf(steps).flatMap(({ takers, isMarked }) => {
    const question = takers.find(({ state }) => state.id === id)?.question;
    return question ? { question, isMarked, takers: takers.filter(({ state }) => state.id !== id) } : [];
  });
}
