import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import type { Treatment } from "@/lib/contract/trials";

const LOOKS: Record<Treatment["kind"], { label: string; tone: Tone }> = {
  automatic: { label: "Goes through", tone: "success" },
  asked: { label: "Asks", tone: "accent" },
  typed: { label: "Needs a typed yes", tone: "warning" },
  denied: { label: "Denied", tone: "danger" },
};

export function TreatmentBadge({ treatment: { kind, approvals } }: { treatment: Treatment }): ReactNode {
  const people = approvals > 1 ? `${kind === "typed" ? " from" : ""} ${approvals} people` : "";
  return <Badge tone={LOOKS[kind].tone}>{LOOKS[kind].label + people}</Badge>;
}
