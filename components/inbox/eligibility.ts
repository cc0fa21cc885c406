import type { Person } from "@/components/api/me";
import type { DecisionSummary, GateSummary } from "@/lib/contract/summary";

// The server enforces all of this. Here it only keeps a person from a button that would be refused.

export function canAnswer({ role }: Person): boolean {
  return role !== "auditor";
}

export function isNamedApprover({ approvers }: GateSummary, me: Person): boolean {
  return !approvers || approvers.includes(me.email);
}

export function whyCannotApprove(gate: GateSummary, me: Person): string | undefined {
  if (gate.signedBy.includes(me.id)) return "You have signed. It now needs someone else.";
  return isNamedApprover(gate, me) ? undefined : "You are not one of its approvers, but you can still say no.";
}

export function canAnswerInBulk({ stage, risk, step }: DecisionSummary, me: Person): boolean {
  if (!canAnswer(me) || step || stage?.kind !== "gate") return false;
  return risk !== "high" && !stage.requireExplicitYes && !whyCannotApprove(stage, me);
}
