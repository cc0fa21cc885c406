import type { EventType } from "@/lib/contract/events/catalogue";
import { requireUnrevoked } from "@/lib/features/people/standing-credentials";
import { withStoredContext } from "@/lib/features/runs/contexts";
import { requireSameStanding } from "@/lib/features/runs/standing";
import type { App } from "@/lib/http/app";
import { insertAnswers } from "@/lib/record/answers";
import type { Commit } from "@/lib/record/commit";
import { type DecisionChange, insertDecision, updateDecision } from "@/lib/record/decisions";
import { insertGuests } from "@/lib/record/guests";
import type { Idempotency } from "@/lib/record/idempotency";
import { pickFromDecisions } from "@/lib/record/state-groups";
import { requireRoomForPending } from "./pending-limit";
import { followPlans } from "./plans/follow-plans";

/** What leads to a yes or uses one. A new card needs one too, and routine work is spared the query. */
const NEED_A_LIVE_KEY: EventType[] = ["stage.answered", "action.edited", "gate.signed", "decision.claimed"];

/** Writes a decision's new events, and all that must commit together with them. */
export async function commitChange(
  app: App,
  commit: Commit,
  decided: DecisionChange,
  idempotency?: Idempotency,
): Promise<void> {
  await requireSameStanding(app, commit, decided);
  const change = await withStoredContext(app, commit, decided);
  const { events, state } = change;
  const deed = events.find(({ type }) =>
    type === "decision.created" ? state.status === "pending" : NEED_A_LIVE_KEY.includes(type),
  );
  if (deed) await requireUnrevoked(commit, deed.by);
  if (events[0]?.type === "decision.created") {
    insertDecision(commit, change, idempotency);
    if (state.status === "pending") await requireRoomForPending(app, commit, state.agent.credential);
  } else {
    await updateDecision(commit, change);
    await insertAnswers(commit, change);
  }
  await app.announce("decision.changed", commit, change);
  if (state.guests) await insertGuests(commit, change);
}

/** Commits changes to existing decisions, with what follows in their plans, all or none. Returns all that it committed. */
export async function commitChanges(app: App, changes: DecisionChange[]): Promise<DecisionChange[]> {
  const real = await followPlans(
    app,
    changes.filter(({ events }) => events.length > 0),
    (batchId) => pickFromDecisions(app.store.reader, { batchId, status: "pending" }, (state) => state),
  );
  if (real.length === 0) return real;
  await app.store.write(async (commit) => {
    for (const change of real) await commitChange(app, commit, change);
  });
  return real;
}
