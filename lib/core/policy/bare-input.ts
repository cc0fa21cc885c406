import type { DecisionRequest } from "@/lib/contract/request";
import type { Reading } from "@/lib/core/actions/types";
import { JUDGE_VERSION } from "./index";
import type { JudgeContext, JudgeInput, PolicyInForce } from "./types";

/** For an untrusted agent with no past and no scopes, under a policy that has no version. */
export function bareContext(policy: PolicyInForce, agentName: string): JudgeContext {
  return {
    judgeVersion: JUDGE_VERSION,
    agent: { name: agentName, trusted: false },
    policy,
    policyVersion: 0,
    grants: [],
    ruleUses: {},
    failedLastTime: false,
    historicalSuccess: null,
  };
}

/** For a request that has no registered skill and no questions. */
export function bareInput(request: DecisionRequest, reading: Reading, context: JudgeContext): JudgeInput {
  return {
    request,
    reading,
    context,
    skill: null,
    chosenEffects: [],
    admitted: [],
    proposed: [],
    parameters: {},
    awaited: [],
    openQuestion: null,
    gateQuestion: null,
  };
}
