import type { CallOutcome } from "@/lib/contract/commands";
import type { AgentActor } from "@/lib/core/actor";
import type { DecisionState } from "@/lib/core/decision/state";
import { Refusal } from "@/lib/core/refusal";
import { historyOfRun } from "@/lib/features/runs/open-runs";
import type { App } from "@/lib/http/app";
import type { Turn } from "@/lib/http/turn";
import { retryOnConflict } from "@/lib/record/store";
import { commitChanges } from "./commit";
import { loadDecision } from "./load-decision";
import { decideChange } from "./run-command";

/** Records the outcome of a call, for a caller that has not kept its decision's id. The run's history knows that. */
export function reportCall(app: App, by: AgentActor, outcome: CallOutcome, turn: Turn): Promise<DecisionState> {
  const { runId, callId, action, ...report } = outcome;
  return retryOnConflict(app.store, async () => {
    const { unreported } = await historyOfRun(app, { agentId: by.id, runId });
    const id = unreported.find({ callId, action }, app.config.secret);
    if (id === undefined) throw new Refusal("not_found", "This run has no such approval without an outcome.");
    await turn.take(await app.store.states.bytesToRead(id));
    const before = await loadDecision(app, by, id);
    const { change, refusal } = await decideChange(app, by, before, { type: "report-outcome", by, report, action });
    await commitChanges(app, [change]);
    if (refusal) throw refusal;
    return change.state;
  });
}
