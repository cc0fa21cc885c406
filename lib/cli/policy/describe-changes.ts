import type { Backtest, Treatment } from "@/lib/contract/trials";
import { count } from "@/lib/core/questions/values";

const TREATMENTS: Record<Treatment["kind"], string> = {
  automatic: "goes through",
  asked: "asked",
  typed: "needs the typed yes",
  denied: "denied",
};

function describeTreatment({ kind, approvals, approvers, notRequester, passkey }: Treatment): string {
  const terms = [
    approvals > 1 && count(approvals, "approval"),
    approvers && `by ${approvers.join(", ") || "nobody"}`,
    notRequester && "not by whoever asked",
    passkey && "with a passkey",
  ].filter(Boolean);
  return terms.length > 0 ? `${TREATMENTS[kind]} (${terms.join(", ")})` : TREATMENTS[kind];
}

export function describeRejudged(change: Backtest["changes"][number]): string {
  const { id, title, excerpt, agent, project, saved, draft } = change;
  const subject = `${title}${excerpt ? ` (${excerpt})` : ""}`.replace(/\s+/g, " ");
  return `  ${describeTreatment(saved)} -> ${describeTreatment(draft)}: ${subject} [${agent} in ${project}, ${id}]`;
}
