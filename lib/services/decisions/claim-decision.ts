import type { Action } from "@/lib/contract/request";
import type { AgentActor } from "@/lib/core/actor";
import type { DecisionState } from "@/lib/core/decision/state";
import type { App } from "@/lib/services/app";
import { runCommand } from "./run-command";
import { surroundingsOf } from "./surroundings";

export function claimDecision(
  app: App,
  by: AgentActor,
  id: string,
  claim: { action?: Action; idempotencyKey: string | null },
): Promise<DecisionState> {
  return runCommand(app, by, id, async (state) => ({
    type: "claim",
    by,
    ...claim,
    ...(await surroundingsOf(app, state)),
  }));
}
