import { DEFAULT_POLICY, type Policy } from "@/lib/contract/policy";
import type { DecisionRequest } from "@/lib/contract/request";
import type { AgentActor } from "@/lib/core/actor";
import { JUDGE_VERSION } from "@/lib/core/judge";
import type { JudgeContext } from "@/lib/core/judge/types";
import type { App } from "@/lib/services/app";

export type Asker = Pick<AgentActor, "id" | "name" | "project" | "trusted">;

function currentPolicy({ store }: App, project: string): Promise<{ policy: Policy; policyVersion: number }> {
  return store.cache.get(`policy:${project}`, ["policy.updated"], async () => {
    const row = await store.reader.project.findUnique({ where: { name: project } });
    return { policy: row ? JSON.parse(row.policy) : DEFAULT_POLICY, policyVersion: row?.policyVersion ?? 0 };
  });
}

/** Gathers what the judge consults. It runs on every create, so whatever can be cached is. */
export async function consultPolicy(app: App, asker: Asker, _request: DecisionRequest): Promise<JudgeContext> {
  return {
    judgeVersion: JUDGE_VERSION,
    agent: { name: asker.name, trusted: asker.trusted },
    ...(await currentPolicy(app, asker.project)),
    grants: [],
    ruleUses: {},
    failedLastTime: false,
    historicalSuccess: null,
  };
}
