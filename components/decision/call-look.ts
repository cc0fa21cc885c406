import { CircleAlert, type LucideIcon } from "lucide-react";
import type { Tone } from "@/components/ui/badge";
import type { DecisionSummary } from "@/lib/contract/summary";
import { STATUS_LOOKS } from "./status";

/** How one call of a run went. */
export function lookOfCall({ status, outcome, people }: DecisionSummary): {
  label: string;
  tone: Tone;
  icon: LucideIcon;
} {
  if (outcome === "failed") return { label: "Failed", tone: "warning", icon: CircleAlert };
  const look = STATUS_LOOKS[status];
  if (people.length > 0) return { ...look, label: `${look.label} by ${people.join(" and ")}` };
  // Routine work is most of any run, and would drown the rest if it were green.
  return status === "approved" ? { ...look, tone: "neutral", label: outcome ? "Done" : "Let through" } : look;
}
