import type { Person } from "@/components/api/me";
import type { Decision, GateStage } from "@/lib/contract/decision";

// The server enforces all of this. Here it only keeps a person from a button that would be refused.

export function canAnswer({ role }: Person): boolean {
  return role !== "auditor";
}

export function whyCannotApprove({ approvals }: GateStage, escalatedTo: string[], me: Person): string | undefined {
  if (approvals.by.some(({ id }) => id === me.id)) return "You have signed. It now needs someone else.";
  const isNamed = !approvals.approvers || [...approvals.approvers, ...escalatedTo].includes(me.email);
  return isNamed ? undefined : "You are not one of its approvers, but you can still say no.";
}

export function canAnswerInBulk({ stage, verdict, escalatedTo }: Decision, me: Person): boolean {
  if (!canAnswer(me) || stage?.kind !== "gate") return false;
  return verdict.risk.level !== "high" && !stage.requireExplicitYes && !whyCannotApprove(stage, escalatedTo, me);
}
