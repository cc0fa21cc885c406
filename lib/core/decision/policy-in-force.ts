import type { GateStage, Stage } from "@/lib/contract/decision";
import { SYSTEM } from "@/lib/core/actor";
import { judge } from "@/lib/core/policy";
import type { Gate, JudgeContext } from "@/lib/core/policy/types";
import { assess, judgeInputFor } from "./assess";
import type { DecisionEvent } from "./events";
import { evolve } from "./evolve";
import { readAgain, type ReadingInput } from "./intake";
import { settleUnasked } from "./settle";
import type { ApprovedDecision, DecisionState, WaitingDecision } from "./state";
import { isHeld } from "./steering";

/** A yes overrules a never only if the card quoted it. */
function hasUnseenNever({ stoppedBy = [] }: Pick<Gate, "stoppedBy">, shown: Stage | null): boolean {
  return stoppedBy.some((id) => shown?.kind !== "gate" || !shown.stoppedBy?.includes(id));
}

/** Whether someone could pass the gate that is shown, and not the one that is now demanded. */
function asksMore(demanded: GateStage, shown: GateStage): boolean {
  if (demanded.passkey && !shown.passkey) return true;
  const { needed, approvers } = demanded.approvals;
  const admitsOthers = approvers && !shown.approvals.approvers?.every((email) => approvers.includes(email));
  return (
    (demanded.requireExplicitYes && !shown.requireExplicitYes) || needed > shown.approvals.needed || !!admitsOthers
  );
}

function isOutdated(shown: Stage, demanded: Stage | null): boolean {
  return (
    shown.kind === "gate" && demanded?.kind === "gate" && (asksMore(demanded, shown) || hasUnseenNever(demanded, shown))
  );
}

/**
 * Denies a waiting decision that the policy now denies, and shows its gate afresh if the policy now asks more of it.
 * Nothing that waits for a person goes through because the policy has eased. What a pause held is judged afresh once it ends.
 */
export function followPolicy(state: WaitingDecision, judgeContext: JudgeContext, at: string): DecisionEvent[] {
  const { assessment, consulted, ifReused = assessment } = assess(state, judgeContext);
  const shown = state.assessment.stage;
  // A yes to a gate would approve its carried values as they stand.
  const { verdict, stage } = shown.kind === "gate" ? ifReused : assessment;
  const isLetGo = isHeld(state.assessment) && !isHeld(assessment);
  if (verdict.kind !== "DENY" && !isLetGo && !isOutdated(shown, stage)) return [];
  const data = { judgeContext: consulted, assessment };
  const assessed: DecisionEvent = { type: "decision.assessed", at, by: SYSTEM, data };
  return [assessed, ...settleUnasked(evolve(state, assessed), at)];
}

/** A held step is judged afresh when it is released, so only a denial need reach it sooner. */
export function followPolicyWhileHeld(state: DecisionState, judgeContext: JudgeContext, at: string): DecisionEvent[] {
  const { assessment, consulted } = assess(state, judgeContext);
  if (assessment.verdict.kind !== "DENY") return [];
  const assessed: DecisionEvent = {
    type: "decision.assessed",
    at,
    by: SYSTEM,
    data: { judgeContext: consulted, assessment },
  };
  return [assessed, ...settleUnasked(evolve(state, assessed), at)];
}

function shortfall(
  { assessment: { stage }, escalatedTo }: ApprovedDecision,
  gate: Gate,
  signers: string[],
): string | undefined {
  const { requireExplicitYes, approvalsNeeded, approvers } = gate;
  if (stage?.kind !== "gate") return "a person's yes";
  if (requireExplicitYes && !stage.requireExplicitYes) return "the typed yes";
  if (gate.passkey && !stage.passkey) return "a yes with a passkey";
  if (stage.approvals.given < approvalsNeeded) return `the yes of ${approvalsNeeded} people`;
  const named = signers.filter((email) => approvers?.includes(email) || escalatedTo.includes(email));
  return approvers && named.length < approvalsNeeded ? `the yes of ${approvers.join(", ")}` : undefined;
}

/** Why an approval no longer meets the policy, if it does not. `signers` are the emails of those who signed its gate. */
export function whyNoLongerApproved(
  state: ApprovedDecision,
  input: ReadingInput,
  signers: string[],
): string | undefined {
  // The approval has already been counted against a daily limit, and the agent's track record was weighed for it.
  const context = { ...input.judgeContext, ruleUses: {}, failedLastTime: false };
  const request = { ...state.request, signals: undefined, confidence: state.assessment.verdict.confidence?.score };
  const { verdict, gate } = judge(judgeInputFor({ ...state, request, reading: readAgain(state, input) }, context));
  if (verdict.kind === "DENY") return `The rule ${verdict.rule} now denies this. ${verdict.message}`;
  if (gate && hasUnseenNever(gate, state.assessment.stage)) return `${gate.message} Ask again.`;
  const lacking = gate && shortfall(state, gate, signers);
  return lacking ? `The policy has changed, and this now needs ${lacking}. Ask again.` : undefined;
}
