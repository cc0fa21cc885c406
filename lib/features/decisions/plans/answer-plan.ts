import type { Answer } from "@/lib/contract/commands";
import type { JsonObject } from "@/lib/contract/json";
import type { PlanAnswer } from "@/lib/contract/plan";
import type { Person } from "@/lib/core/actor";
import { readAnswers } from "@/lib/core/decision/answer";
import type { Command } from "@/lib/core/decision/decide";
import { awaitsSteps, type DecisionState, isOverdue } from "@/lib/core/decision/state";
import { mayAnswer } from "@/lib/core/decision/visibility";
import { followersOf } from "@/lib/core/plan/follow-values";
import { rollbackOf } from "@/lib/core/plan/go-back";
import { distribute, questionsSharedBy, stageQuestionsOf, versionOf } from "@/lib/core/plan/stage";
import { nameOfStep } from "@/lib/core/plan/wording";
import type { JudgeContext } from "@/lib/core/policy/types";
import { Refusal } from "@/lib/core/refusal";
import { commitChanges } from "@/lib/features/decisions/commit";
import { judgeContextOf } from "@/lib/features/decisions/judge-context";
import { decideChange } from "@/lib/features/decisions/run-command";
import { ownPlacesOf } from "@/lib/features/policy/consult-policy";
import { withUsesOf } from "@/lib/features/policy/rule-uses";
import type { App } from "@/lib/http/app";
import type { DecisionChange } from "@/lib/record/decisions";
import { newSalt } from "@/lib/record/ids";
import { retryOnConflict } from "@/lib/record/store";
import { loadSteps, stepsOf } from "./load-plan";

type Order = { state: DecisionState; command: (judgeContext: JudgeContext) => Command };

const NOT_PUT_TO_GUEST =
  "This value is shared with steps that were not put to you. The agent's owner or an admin can set it.";

/** Decides for several steps in one instant, after the changes so far. If one refuses, none is changed. */
async function decideAll(
  app: App,
  by: Person,
  orders: Order[],
  earlier: DecisionChange[] = [],
): Promise<DecisionChange[]> {
  const at = earlier[0]?.events[0]?.at ?? new Date().toISOString();
  const changes = new Map(earlier.map((change) => [change.state.id, change]));
  for (const { state, command } of orders) {
    const judgeContext = withUsesOf([...changes.values()], await judgeContextOf(app, state));
    const { change, refusal } = await decideChange(app, by, state, command(judgeContext), at);
    if (refusal && state.step && !isOverdue(state, at))
      throw new Refusal(refusal.code, `In ${nameOfStep(state.step)}: ${refusal.message}`);
    const { before, events } = changes.get(state.id) ?? { before: state, events: [] };
    changes.set(state.id, { before, events: [...events, ...change.events], state: change.state });
  }
  return [...changes.values()];
}

/** The changes, and those that keep each shared parameter at one value. */
function withFollowers(
  app: App,
  by: Person,
  steps: DecisionState[],
  changes: DecisionChange[],
): Promise<DecisionChange[]> {
  const orders = followersOf(steps, changes).flatMap(({ state, answers, sharedFrom }) =>
    answerOrders(app, [state], new Map([[state.id, answers]]), { by, sharedFrom }),
  );
  return decideAll(app, by, orders, changes);
}

function answerOrders(
  app: App,
  steps: DecisionState[],
  parts: Map<string, JsonObject>,
  { by, sharedFrom, note }: { by: Person; sharedFrom: string; note?: string },
): Order[] {
  const intake = { ...ownPlacesOf(app), sealKey: app.config.secret };
  return steps
    .filter(({ id }) => parts.has(id))
    .map((state) => {
      if (!mayAnswer(by, state)) throw new Refusal("forbidden", NOT_PUT_TO_GUEST);
      const answer = { version: state.version, answers: parts.get(state.id), note };
      const command = { type: "answer-step", by, answer, sharedFrom, salt: newSalt(), ...intake } as const;
      return { state, command: (judgeContext) => ({ ...command, judgeContext }) };
    });
}

async function loadOpenPlan(app: App, by: Person, id: string, version?: number): Promise<DecisionState[]> {
  const { steps, isGuest } = await loadSteps(app, by, id);
  if (isGuest)
    throw new Refusal(
      "forbidden",
      "This plan is another person's. Answer the steps that were put to you, each on its own.",
    );
  if (!steps.some(({ status }) => status === "pending"))
    throw new Refusal("already_settled", "Every step of this plan is already settled.");
  if (!steps.some(({ step }) => step)) throw new Refusal("conflict", "This batch is not a plan. Answer its decisions.");
  const current = versionOf(steps);
  if (version !== undefined && version !== current)
    throw new Refusal(
      "stale_version",
      `You answered version ${version}, but it is now at version ${current}. Look at it again.`,
    );
  return steps;
}

export function answerPlan(app: App, by: Person, id: string, given: PlanAnswer): Promise<void> {
  const { version, note } = given;
  return retryOnConflict(app.store, async () => {
    const steps = await loadOpenPlan(app, by, id, version);
    const stage = stageQuestionsOf(steps);
    if (stage.length === 0)
      throw new Refusal("conflict", "This plan has no question open. Each gate is answered on its own decision.");
    const questions = stage.map(({ question }) => question);
    const parts = distribute(stage, readAnswers(given, questions));
    const changes = await decideAll(app, by, answerOrders(app, steps, parts, { by, sharedFrom: id, note }));
    await commitChanges(app, await withFollowers(app, by, steps, changes));
  });
}

/** A step's own answer or edit, and what it settles in the others. A marked parameter reaches them whatever `shareWith` says. */
export async function shareInPlan(
  app: App,
  by: Person,
  change: DecisionChange,
  { shareWith }: Answer,
): Promise<DecisionChange[]> {
  const { before, events } = change;
  const answered = events.find((event) => event.type === "stage.answered");
  if (!before || !(answered ?? events.some(({ type }) => type === "action.edited"))) return [change];
  const steps = (await stepsOf(app, before.batchId)).map((state) => (state.id === before.id ? before : state));
  const questions = questionsSharedBy(before, steps).map((asked) => ({
    ...asked,
    takers: asked.takers.filter(
      ({ state }) => asked.isMarked || (mayAnswer(by, state) && (shareWith?.includes(state.id) ?? true)),
    ),
  }));
  const parts = distribute(questions, answered?.data.answers ?? {});
  const changes = await decideAll(app, by, answerOrders(app, steps, parts, { by, sharedFrom: before.id }), [change]);
  return withFollowers(app, by, steps, changes);
}

/** Takes back the last answers of a plan or of one step, in every step that has been answered since. */
export async function rollBack(app: App, by: Person, steps: DecisionState[], from?: DecisionState): Promise<void> {
  const rollback = rollbackOf(steps, from);
  if (!rollback) throw new Refusal("conflict", "No stage has been answered, so there is nothing to go back to.");
  const fixed = rollback.fixedBy?.step;
  if (fixed)
    throw new Refusal(
      "conflict",
      `The steps share a value that ${nameOfStep(fixed)} was approved with, so it cannot be taken back.`,
    );
  const orders = rollback.stages.map(({ state, origin }): Order => {
    const sharedFrom = from?.id ?? state.batchId ?? "";
    return { state, command: (judgeContext) => ({ type: "share-back", by, origin, sharedFrom, judgeContext }) };
  });
  const changes = await decideAll(app, by, orders);
  if (followersOf(steps, changes).length > 0)
    throw new Refusal(
      "conflict",
      "The steps share a value that was edited. Going back undoes no edit, so edit it again.",
    );
  await commitChanges(app, changes);
}

export function goBackInPlan(app: App, by: Person, id: string, version: number): Promise<void> {
  return retryOnConflict(app.store, async () => rollBack(app, by, await loadOpenPlan(app, by, id, version)));
}

/** Denies the steps that are not held, which cancels those that are. */
export function denyPlan(app: App, by: Person, id: string, note: string | undefined): Promise<void> {
  return retryOnConflict(app.store, async () => {
    const asked = (await loadOpenPlan(app, by, id)).filter(
      (state) => state.status === "pending" && !awaitsSteps(state),
    );
    const orders = asked.map((state): Order => ({ state, command: () => ({ type: "deny", by, note }) }));
    await commitChanges(app, await decideAll(app, by, orders));
  });
}
