import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { AgentText } from "@/components/decision/agent-text";
import { DecisionTitle } from "@/components/decision/decision-title";
import { STATUS_LOOKS, TEXT_TONES } from "@/components/decision/status";
import type { Tone } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { Link } from "@/components/ui/link";
import { RelativeTime } from "@/components/ui/relative-time";
import type { DecisionSummary } from "@/lib/contract/summary";

function lookOf({ status, outcome, people }: DecisionSummary): { label: string; tone: Tone; icon: LucideIcon } {
  if (outcome === "failed") return { label: "Failed", tone: "warning", icon: CircleAlert };
  const look = STATUS_LOOKS[status];
  if (people.length > 0) return { ...look, label: `${look.label} by ${people.join(" and ")}` };
  // Routine work is most of any run, and would drown the rest if it were green.
  return status === "approved" ? { ...look, tone: "neutral", label: outcome ? "Done" : "Let through" } : look;
}

/** One call of a run. It leads to the call's card, where one that waits is answered. */
export function CallLine({ call, className }: { call: DecisionSummary; className?: string }): ReactNode {
  const { icon: Icon, tone, label } = lookOf(call);
  const isWaiting = call.status === "pending";
  return (
    <Link
      href={`/d/${call.id}`}
      className={cn(
        "flex min-h-10 items-center gap-2 px-2 -outline-offset-2 md:min-h-8",
        isWaiting ? "bg-accent-soft font-medium hover:brightness-97" : "hover:bg-hover",
        className,
      )}
    >
      <Icon className={cn("size-4 shrink-0", TEXT_TONES[tone])} />
      <span className="min-w-0 flex-1 truncate">
        <DecisionTitle decision={call} />
      </span>
      {call.run?.subagent && (
        <bdi className="max-w-28 truncate text-xs font-normal text-muted max-md:hidden">
          <AgentText>{call.run.subagent}</AgentText>
        </bdi>
      )}
      <span className={cn("max-w-2/5 truncate text-xs", isWaiting ? "text-accent" : "text-muted")}>{label}</span>
      <RelativeTime
        short
        at={call.createdAt}
        className="w-7 shrink-0 text-right text-xs font-normal text-muted tabular-nums"
      />
    </Link>
  );
}
