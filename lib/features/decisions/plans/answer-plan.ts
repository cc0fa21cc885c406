import type { Answer } from "@/lib/contract/commands";
import type { JsonObject } from "@/lib/contract/json";
import type { PlanAnswer } from "@/lib/contract/plan";
import type { Person } from "@/lib/core/actor";
import { readAnswers } from "@/lib/core/decision/answer";
import { awaitsSteps, type DecisionState } from "@/lib/core/decision/state";
import { mayAnswer } from "@/lib/core/decision/visibility";
import { followersOf } from "@/lib/core/plan/follow-values";
import { distribute, questionsSharedBy, stageQuestionsOf } from "@/lib/core/plan/stage";
import { Refusal } from "@/lib/core/refusal";
import { commitChanges } from "@/lib/features/decisions/commit";
import { ownPlacesOf } from "@/lib/features/policy/consult-policy";
import type { App } from "@/lib/http/app";
import type { DecisionChange } from "@/lib/record/decisions";
import { newSalt } from "@/lib/record/ids";
import { retryOnConflict } from "@/lib/record/store";
import { decideSteps, type StepOrder } from "./decide-steps";
import { loadOpenPlan, stepsOf } from "./load-plan";

const NOT_PUT_TO_GUEST =
  "This value is shared with steps that were not put to you. The agent's owner or an admin can set it.";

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
  return decideSteps(app, by, orders, changes);
}

function answerOrders(
  app: App,
  steps: DecisionState[],
  parts: Map<string, JsonObject>,
  { by, sharedFrom, note }: { by: Person; sharedFrom: string; note?: string },
): StepOrder[] {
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

export function answerPlan(app: App, by: Person, id: string, given: PlanAnswer): Promise<void> {
  const { version, note } = given;
  return retryOnConflict(app.store, async () => {
    const steps = await loadOpenPlan(app, by, id, version);
    const stage = stageQuestionsOf(steps);
    if (stage.length === 0)
      throw new Refusal("conflict", "This plan has no question open. Each gate is answered on its own decision.");
    const questions = stage.map(({ question }) => question);
    const parts = distribute(stage, readAnswers(given, questions));
    const changes = await decideSteps(app, by, answerOrders(app, steps, parts, { by, sharedFrom: id, note }));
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
  const changes = await decideSteps(app, by, answerOrders(app, steps, parts, { by, sharedFrom: before.id }), [change]);
  return withFollowers(app, by, steps, changes);
}

/** Denies the steps that are not held, which cancels those that are. */
export function denyPlan(app: App, by: Person, id: string, note: string | undefined): Promise<void> {
  return retryOnConflict(app.store, async () => {
    const asked = (await loadOpenPlan(app, by, id)).filter(
      (state) => state.status === "pending" && !awaitsSteps(state),
    );
    const orders = asked.map((state): StepOrder => ({ state, command: () => ({ type: "deny", by, note }) }));
    await commitChanges(app, await decideSteps(app, by, orders));
  });
}
