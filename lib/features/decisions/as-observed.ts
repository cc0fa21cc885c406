import type { CreateCommand } from "@/lib/core/decision/create";
import { failedLastTime } from "@/lib/features/policy/outcomes";
import { historyOfRun } from "@/lib/features/runs/open-runs";
import type { App } from "@/lib/http/app";

/** The same command, to be judged as if the calls observed before it had been approved. */
export async function asObserved(app: App, command: CreateCommand): Promise<CreateCommand> {
  const { agent, project, request, judgeContext } = command;
  const { runId } = request;
  const history = runId === undefined ? undefined : await historyOfRun(app, { agentId: agent.id, runId });
  return {
    ...command,
    judgeContext: { ...judgeContext, failedLastTime: await failedLastTime(app, project, request, "observed too") },
    observing: { runScopeKeys: history?.scopes.observedKeys ?? [] },
  };
}
