import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Decision } from "@/lib/contract/decision";

export function whoDecided({ result }: Decision): string {
  const deciders = result?.decidedBy ?? [];
  const people = deciders.filter(({ kind }) => kind === "person").map(({ name }) => name);
  return people.join(", ") || (deciders.length > 0 ? "Automatic" : "");
}

/** Whether it ran, as far as the agent has said. */
export function OutcomeBadge({ decision: { outcome, claimedAt } }: { decision: Decision }): ReactNode {
  if (outcome?.status === "failed") return <Badge tone="danger">Failed</Badge>;
  if (outcome) return <Badge>Succeeded</Badge>;
  return claimedAt && <Badge>Claimed</Badge>;
}
