// The one place where a step's ending reaches the rest of its plan. It writes to each step that waits for the one that
// ended, so of two commits that race for a dependent, only one takes the next place in its events, and the other starts again.
import { evolveAll } from "@/lib/core/decision/evolve";
import { awaitsSteps, type DecisionState, isSettled } from "@/lib/core/decision/state";
import { Cascade } from "@/lib/core/plan/cascade";
import { inDependencyOrder } from "@/lib/core/plan/graph";
import { judgeContextOf } from "@/lib/features/decisions/judge-context";
import { withUsesOf } from "@/lib/features/policy/rule-uses";
import type { App } from "@/lib/http/app";
import { runTask } from "@/lib/http/run-task";
import type { DecisionChange } from "@/lib/record/decisions";

function endsStep({ state, before }: DecisionChange): boolean {
  return state.step !== undefined && isSettled(state) && !(before && isSettled(before));
}

/** What it waits for may have run out in the same instant, and then that is the cause. */
function expiresWhileHeld({ state, before }: DecisionChange): boolean {
  return state.status === "expired" && before !== undefined && awaitsSteps(before);
}

function linksOf({ step }: DecisionState): { key?: string; dependsOn?: string[] } {
  return { key: step?.key, dependsOn: step?.waitsFor.map(({ key }) => key) };
}

/** The changes, with all that follows from them in their plans: cancellations and releases, however far they go. */
export async function followPlans(
  app: App,
  given: DecisionChange[],
  loadPending: (batchId: string) => Promise<DecisionState[]>,
): Promise<DecisionChange[]> {
  const endings = given.filter(endsStep);
  if (endings.length === 0) return given;
  const changes = new Map(
    given.filter((change) => !expiresWhileHeld(change)).map((change) => [change.state.id, change]),
  );
  const at = new Date().toISOString();
  const cascade = new Cascade((id) => changes.get(id)?.state, at);

  for (const batchId of new Set(endings.flatMap(({ state }) => state.batchId ?? []))) {
    const stored = (await loadPending(batchId)).filter(({ id }) => !changes.has(id));
    const changed = [...changes.values()].flatMap(({ state }) => (state.batchId === batchId ? state : []));
    for (const state of inDependencyOrder([...changed, ...stored], linksOf)) {
      if (isSettled(state)) continue;
      let events = cascade.next(state);
      if (events === "release") {
        const judgeContext = withUsesOf([...changes.values()], await judgeContextOf(app, state));
        const task = { actor: null, about: [state, judgeContext.skillDefinition] };
        ({ events } = await runTask(app, task, "decide", state, { type: "release", judgeContext }, at));
      }
      if (events.length === 0) continue;
      const earlier = changes.get(state.id) ?? { events: [], before: state };
      changes.set(state.id, { ...earlier, events: [...earlier.events, ...events], state: evolveAll(state, events) });
    }
  }
  return [...changes.values()];
}
