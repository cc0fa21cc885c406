import type { DecisionRequest } from "@/lib/contract/request";
import type { AgentActor } from "@/lib/core/actor";
import { JUDGE_VERSION } from "@/lib/core/policy";
import type { OwnedWork } from "@/lib/core/policy/scopes/mine";
import type { JudgeContext } from "@/lib/core/policy/types";
import type { App } from "@/lib/http/app";
import { grantsInForce, type RunScopes } from "./grants-in-force";
import { failedLastTime, successRate } from "./outcomes";
import { currentPolicy } from "./project-policy";
import { countRuleUses } from "./rule-uses";

export type Asker = Pick<AgentActor, "id" | "name" | "project" | "trusted">;

/** Sayso's own files and pages, which no action touches unasked. */
export function ownPlacesOf({ config }: App): { protectedPaths: string[]; ownAddresses: string[] } {
  return { protectedPaths: [config.dataDir], ownAddresses: [config.publicUrl, `http://localhost:${config.port}`] };
}

/** Gathers what the judge consults. It runs on every create, so it looks up only what could change the verdict. */
export async function consultPolicy(
  app: App,
  asker: Asker,
  request: DecisionRequest,
  standing: RunScopes,
  work: OwnedWork = {},
): Promise<JudgeContext> {
  const { project } = asker;
  const { policy, policyVersion } = await currentPolicy(app, project);
  const { grants, nevers } = await grantsInForce(app, asker, request.runId, standing, work);
  const canWaive = policy.stakes === "throwaway" || policy.rules.some(({ then }) => then === "allow");
  return {
    judgeVersion: JUDGE_VERSION,
    agent: { name: asker.name, trusted: asker.trusted },
    policy,
    policyVersion,
    grants,
    nevers,
    ruleUses: await countRuleUses(app, project, policy),
    failedLastTime: canWaive && (await failedLastTime(app, project, request)),
    historicalSuccess: request.signals ? await successRate(app, asker.id, request) : null,
  };
}
