import type { AgentActor } from "@/lib/core/actor";
import type { DecisionState } from "@/lib/core/decision/state";
import type { ClaimCommand } from "@/lib/core/decision/use-approval";
import { listMembers } from "@/lib/features/people/members";
import { ownPlacesOf } from "@/lib/features/policy/consult-policy";
import { restoredAt } from "@/lib/features/restores/restores";
import { historyOfRun } from "@/lib/features/runs/open-runs";
import { standingOfCall } from "@/lib/features/runs/standing";
import type { App } from "@/lib/http/app";
import { retryOnConflict } from "@/lib/record/store";
import { commitChanges } from "./commit";
import { judgeContextOf } from "./judge-context";
import { loadDecision } from "./load-decision";
import { decideChange } from "./run-command";

export async function haveFilesChanged(app: App, state: DecisionState): Promise<boolean> {
  const { runId, action } = state.request;
  if (runId === undefined || !action) return false;
  return (await historyOfRun(app, { agentId: state.agent.id, runId })).hasOutdated(state);
}

export function claimDecision(
  app: App,
  by: AgentActor,
  id: string,
  claim: Pick<ClaimCommand, "action" | "facts" | "idempotencyKey">,
): Promise<DecisionState> {
  return retryOnConflict(app.store, async () => {
    const before = await loadDecision(app, by, id);
    const command: ClaimCommand = {
      type: "claim",
      by,
      ...claim,
      emails: new Map((await listMembers(app.store)).map(({ id, email }) => [id, email])),
      restoredAt: await restoredAt(app.store),
      standing: await standingOfCall(app, before),
      judgeContext: await judgeContextOf(app, before),
      ...ownPlacesOf(app),
      sealKey: app.config.secret,
      filesHaveChanged: await haveFilesChanged(app, before),
    };
    const { change, refusal } = await decideChange(app, by, before, command);
    await commitChanges(app, [change]);
    if (refusal) throw refusal;
    return change.state;
  });
}
