import type { GateStage, Stage } from "@/lib/contract/decision";
import { judge } from "@/lib/core/policy";
import { nameOfRule } from "@/lib/core/policy/in-force";
import { namedSigners } from "@/lib/core/policy/signers";
import type { Gate, JudgeContext } from "@/lib/core/policy/types";
import { assess, judgeInputFor } from "./assess";
import type { DecisionEvent } from "./events";
import { readAgain, type ReadingInput } from "./intake";
import { recordAssessment } from "./reassess";
import type { ApprovedDecision, DecisionState, WaitingDecision } from "./state";
import { waitsOnlyForPause } from "./steering";

/** A yes overrules a never only if the card quoted it. */
function hasUnseenNever({ stoppedBy = [] }: Pick<Gate, "stoppedBy">, shown: Stage | null): boolean {
  return stoppedBy.some((id) => shown?.kind !== "gate" || !shown.stoppedBy?.includes(id));
}

/** Whether someone could pass the gate that is shown, and not the one that is now demanded. */
function asksMore(demanded: GateStage, shown: GateStage): boolean {
  const [now, before] = [demanded.approvals, shown.approvals];
  const admitsOthers = now.approvers && !before.approvers?.every((email) => now.approvers?.includes(email));
  return (
    (demanded.requireExplicitYes && !shown.requireExplicitYes) ||
    (!!demanded.passkey && !shown.passkey) ||
    now.needed > before.needed ||
    !!admitsOthers ||
    (!!now.noBackups && !before.noBackups) ||
    (now.barred !== undefined && now.barred !== before.barred)
  );
}

/** A gate that admits nobody would wait for ever, even once its rule has been put right. */
function isMended({ approvals: now }: GateStage, { approvals: before }: GateStage): boolean {
  return before.approvers?.length === 0 && now.approvers?.length !== 0;
}

function isOutdated(shown: Stage, demanded: Stage | null): boolean {
  return (
    shown.kind === "gate" &&
    demanded?.kind === "gate" &&
    (asksMore(demanded, shown) || isMended(demanded, shown) || hasUnseenNever(demanded, shown))
  );
}

/**
 * Denies a waiting decision that the policy now denies, and shows its gate afresh if the policy now asks more of it.
 * Nothing that waits for a person goes through because the policy has eased. What a pause held is judged afresh once it ends.
 */
export function followPolicy(state: WaitingDecision, judgeContext: JudgeContext, at: string): DecisionEvent[] {
  const assessed = assess(state, judgeContext);
  const { assessment, ifReused = assessment } = assessed;
  const shown = state.assessment.stage;
  // A yes to a gate would approve its carried values as they stand.
  const { verdict, stage } = shown.kind === "gate" ? ifReused : assessment;
  const isLetGo = waitsOnlyForPause(state.assessment) && !waitsOnlyForPause(assessment);
  if (verdict.kind !== "DENY" && !isLetGo && !isOutdated(shown, stage)) return [];
  return recordAssessment(state, assessed, at);
}

/** A held step is judged afresh when it is released, so only a denial need reach it sooner. */
export function followPolicyWhileHeld(state: DecisionState, judgeContext: JudgeContext, at: string): DecisionEvent[] {
  const assessed = assess(state, judgeContext);
  return assessed.assessment.verdict.kind === "DENY" ? recordAssessment(state, assessed, at) : [];
}

function shortfall(
  { assessment: { stage }, escalatedTo }: ApprovedDecision,
  gate: Gate,
  emails: Map<string, string>,
): string | undefined {
  const { requireExplicitYes, approvalsNeeded, barred } = gate;
  if (stage?.kind !== "gate") return "a person's yes";
  if (requireExplicitYes && !stage.requireExplicitYes) return "the typed yes";
  if (gate.passkey && !stage.passkey) return "a yes with a passkey";
  if (stage.approvals.given < approvalsNeeded) return `the yes of ${approvalsNeeded} people`;
  const signers = stage.approvals.by.filter(({ id }) => id !== barred);
  if (signers.length < approvalsNeeded) return "the yes of someone other than whoever asked";
  const allowed = namedSigners(gate, escalatedTo);
  if (!allowed || signers.filter(({ id }) => allowed.includes(emails.get(id) ?? "")).length >= approvalsNeeded)
    return undefined;
  return `the yes of ${gate.approvers?.join(", ") || "an approver whom it names"}`;
}

/** Why an approval no longer meets the policy, if it does not. `emails` has each person's by their id. */
export function whyNoLongerApproved(
  state: ApprovedDecision,
  input: ReadingInput,
  emails: Map<string, string>,
): string | undefined {
  // The approval has already been counted against its daily limits and budgets, and the agent's track record was weighed for it.
  const context = { ...input.judgeContext, ruleUses: {}, spent: undefined, failedLastTime: false };
  const request = { ...state.request, signals: undefined, confidence: state.assessment.verdict.confidence?.score };
  const { verdict, gate } = judge(judgeInputFor({ ...state, request, reading: readAgain(state, input) }, context));
  if (verdict.kind === "DENY")
    return `The rule ${nameOfRule({ ...verdict, id: verdict.rule })} now denies this. ${verdict.message}`;
  if (gate && hasUnseenNever(gate, state.assessment.stage)) return `${gate.message} Ask again.`;
  const lacking = gate && shortfall(state, gate, emails);
  return lacking ? `The policy has changed, and this now needs ${lacking}. Ask again.` : undefined;
}
