// A run's scopes are held by the policy feature, and whether they have lapsed is known to the run's history.
import type { DecisionRequest } from "@/lib/contract/request";
import { isFragile } from "@/lib/core/policy/scopes/lapses";
import { Refusal } from "@/lib/core/refusal";
import type { RunScopes } from "@/lib/features/policy/grants-in-force";
import { historyOfRun } from "@/lib/features/runs/open-runs";
import type { App } from "@/lib/http/app";
import type { DecisionChange } from "@/lib/record/decisions";

export function scopesStandingIn(
  app: App,
  agentId: string,
  { runId }: DecisionRequest,
  batchId: string | null,
): RunScopes {
  return async (scopes) =>
    // Another item of a batch may run first, and be the one that makes a scope lapse.
    runId === undefined || batchId !== null
      ? scopes.filter(({ key }) => !isFragile(key))
      : (await historyOfRun(app, { agentId, runId })).scopes.standing(scopes);
}

/** A scope that lapsed while its card waited would be listed, and cover nothing. */
export async function requireScopeStanding(app: App, { events, state }: DecisionChange): Promise<void> {
  const { runId } = state.request;
  const keys = events.flatMap(({ type, data }) => (type === "gate.signed" ? (data.remembered ?? []) : []));
  if (runId === undefined || !keys.some(isFragile)) return;
  const { scopes } = await historyOfRun(app, { agentId: state.agent.id, runId });
  if (keys.some((key) => isFragile(key) && !scopes.holds(key, state.id)))
    throw new Refusal(
      "conflict",
      "The run may have changed what this would cover, so it can only be answered this once.",
    );
}
