import type { Person } from "@/lib/core/actor";
import type { DecisionState } from "@/lib/core/decision/state";
import { followersOf } from "@/lib/core/plan/follow-values";
import { rollbackOf } from "@/lib/core/plan/go-back";
import { nameOfStep } from "@/lib/core/plan/wording";
import { Refusal } from "@/lib/core/refusal";
import { commitChanges } from "@/lib/features/decisions/commit";
import type { App } from "@/lib/http/app";
import { retryOnConflict } from "@/lib/record/store";
import { decideSteps, type StepOrder } from "./decide-steps";
import { loadOpenPlan } from "./load-plan";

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
  const orders = rollback.stages.map(({ state, origin }): StepOrder => {
    const sharedFrom = from?.id ?? state.batchId ?? "";
    return { state, command: (judgeContext) => ({ type: "share-back", by, origin, sharedFrom, judgeContext }) };
  });
  const changes = await decideSteps(app, by, orders);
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
