import type { Person } from "@/lib/core/actor";
import { decide } from "@/lib/core/decision/decide";
import { evolveAll } from "@/lib/core/decision/evolve";
import { requireCurrentStage, requireWaiting } from "@/lib/core/decision/guards";
import type { DecisionState } from "@/lib/core/decision/state";
import { mayAnswer, oversees } from "@/lib/core/decision/visibility";
import { Refusal } from "@/lib/core/refusal";
import { judgeContextOf, withJudgeContexts } from "@/lib/features/decisions/judge-context";
import { stepsOf } from "@/lib/features/decisions/plans/load-plan";
import { rollBack } from "@/lib/features/decisions/plans/roll-back";
import { withUsesOf } from "@/lib/features/policy/rule-uses";
import type { App } from "@/lib/http/app";
import { commitChanges } from "@/lib/features/decisions/commit";
import { loadDecision } from "@/lib/features/decisions/load-decision";
import type { DecisionChange } from "@/lib/record/decisions";
import { pickFromDecisions } from "@/lib/record/state-groups";
import { retryOnConflict } from "@/lib/record/store";

const NOT_FOR_GUESTS = "Going back would change other cards, which were not put to you. The agent's owner can do it.";

async function othersThatTook(
  { store }: App,
  { id, batchId }: DecisionState,
  origin: string,
): Promise<DecisionState[]> {
  if (batchId === null) return [];
  return pickFromDecisions(store.reader, { batchId, id: { not: id } }, (other) =>
    other.answered.some((stage) => stage.origin === origin) ? other : undefined,
  );
}

/** Takes back a decision's last stage, and in the same commit every item of its batch that took the same answers. */
export function goBackOneStage(app: App, by: Person, id: string, version: number): Promise<DecisionState> {
  return retryOnConflict(app.store, async () => {
    const before = await loadDecision(app, by, id);
    if (before.step) {
      if (!oversees(by, before)) throw new Refusal("forbidden", NOT_FOR_GUESTS);
      requireCurrentStage(requireWaiting(before), version);
      const steps = (await stepsOf(app, before.batchId)).map((state) => (state.id === id ? before : state));
      await rollBack(app, by, steps, before);
      return loadDecision(app, by, id);
    }
    const origin = before.answered.at(-1)?.origin ?? "";
    const others = await othersThatTook(app, before, origin);
    if (!others.every((other) => mayAnswer(by, other))) throw new Refusal("forbidden", NOT_FOR_GUESTS);
    const judgeContext = await judgeContextOf(app, before);
    const waiting = await withJudgeContexts(
      app,
      others.flatMap((state) => (state.status === "pending" ? { state } : [])),
    );

    const notTakenBack = others.flatMap(({ id, title, status }) =>
      status === "approved" ? { id, title, status } : [],
    );
    const now = new Date().toISOString();
    const { events, refusal } = decide(before, { type: "back", by, version, notTakenBack, judgeContext }, now);
    const state = evolveAll(before, events);
    const changes: DecisionChange[] = [{ events, state, before }];
    for (const { state: other, judgeContext: stored } of refusal ? [] : waiting) {
      const judgeContext = withUsesOf(changes, stored);
      const { events } = decide(other, { type: "share-back", by, origin, sharedFrom: id, judgeContext }, now);
      changes.push({ events, state: evolveAll(other, events), before: other });
    }

    await commitChanges(app, changes);
    if (refusal) throw refusal;
    return state;
  });
}
