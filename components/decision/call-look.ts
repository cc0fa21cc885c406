import { CircleAlert } from "lucide-react";
import type { Look } from "@/components/ui/badge";
import type { DecisionSummary } from "@/lib/contract/summary";
import { lookOfStatus } from "./status";

/** How one call of a run went. */
export function lookOfCall(call: DecisionSummary): Look {
  const { status, outcome, people } = call;
  if (outcome === "failed") return { label: "Failed", tone: "warning", icon: CircleAlert };
  const look = lookOfStatus(call);
  if (call.askedBack) return { ...look, label: `Question from ${people.join(" and ")}` };
  if (people.length > 0) return { ...look, label: `${look.label} by ${people.join(" and ")}` };
  // Routine work is most of any run, and would drown the rest if it were green.
  return status === "approved" ? { ...look, tone: "neutral", label: outcome ? "Done" : "Let through" } : look;
}
