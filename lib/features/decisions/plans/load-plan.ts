import type { Plan } from "@/lib/contract/plan";
import type { Actor, Person } from "@/lib/core/actor";
import type { DecisionState } from "@/lib/core/decision/state";
import { summarize } from "@/lib/core/decision/summarize";
import { canSee, oversees } from "@/lib/core/decision/visibility";
import { rollbackOf } from "@/lib/core/plan/go-back";
import { stageOf, versionOf } from "@/lib/core/plan/stage";
import { Refusal } from "@/lib/core/refusal";
import { asHandedTo } from "@/lib/features/decisions/as-handed-to";
import { show } from "@/lib/features/decisions/load-decision";
import type { App } from "@/lib/http/app";
import { pickFromDecisions } from "@/lib/record/state-groups";

/** In the order sent. */
export function stepsOf({ store }: App, batchId: string | null): Promise<DecisionState[]> {
  return batchId === null ? Promise.resolve([]) : pickFromDecisions(store.reader, { batchId }, (state) => state);
}

/** A guest gets only the steps that were put to them, and answers each on its own. */
export async function loadSteps(
  app: App,
  viewer: Actor,
  id: string,
): Promise<{ steps: DecisionState[]; isGuest: boolean }> {
  const steps = (await stepsOf(app, id)).filter((step) => canSee(viewer, step));
  if (!steps[0]) throw new Refusal("not_found", `There is no plan ${id}.`);
  return { steps, isGuest: viewer.kind === "person" && !oversees(viewer, steps[0]) };
}

export async function readPlan(app: App, viewer: Actor, id: string): Promise<Plan> {
  const { steps, isGuest } = await loadSteps(app, viewer, id);
  const handed = await Promise.all(steps.map((state) => asHandedTo(app, viewer, state)));
  const rollback = rollbackOf(steps.filter(({ step }) => step));
  return {
    id,
    version: versionOf(steps),
    stage: isGuest ? null : stageOf(steps),
    canGoBack: !isGuest && rollback !== undefined && !rollback.fixedBy,
    decisions: handed.map((state) => summarize(show(app, state))),
  };
}

export async function loadOpenPlan(app: App, by: Person, id: string, version?: number): Promise<DecisionState[]> {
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
