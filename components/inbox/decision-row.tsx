import { useQuery } from "@tanstack/react-query";
import { CircleAlert, CircleDashed, CircleHelp, ListOrdered, OctagonAlert } from "lucide-react";
import { memo, type ReactNode } from "react";
import { decisionQuery } from "@/components/api/decisions";
import { isPlanId } from "@/components/api/plan-rows";
import { AgentText } from "@/components/decision/agent-text";
import { lookOfCall } from "@/components/decision/call-look";
import { EXPIRES_SOON_MS } from "@/components/decision/card-heading";
import { TitleLine } from "@/components/decision/decision-title";
import { Origin } from "@/components/decision/origin";
import { lacksOutcome } from "@/components/decision/settlement";
import type { Look } from "@/components/ui/badge";
import { howItEnded } from "@/lib/core/card/words";
import { TEXT_TONES } from "@/components/decision/status";
import { Checkbox } from "@/components/ui/checkbox";
import { cn } from "@/components/ui/cn";
import { formatDuration, plural } from "@/components/ui/format";
import { RelativeTime } from "@/components/ui/relative-time";
import { useClock } from "@/components/ui/use-clock";
import type { DecisionSummary } from "@/lib/contract/summary";
import { deliveries } from "./deliveries";
import { drafts, typedText } from "./drafts";

export const ROW_HEIGHT = 60;

/** An icon for the row, and the words that say the same. */
function lookOf(decision: DecisionSummary): Look {
  const { stage, risk } = decision;
  if (lacksOutcome(decision)) {
    const look = lookOfCall(decision);
    return { ...look, label: `${look.label} · no outcome` };
  }
  if (decision.step && isPlanId(decision.id)) {
    const label = `Plan of ${plural(decision.step.of, "step")}`;
    return risk === "high"
      ? { icon: ListOrdered, tone: "danger", label: `${label}, high risk` }
      : { icon: ListOrdered, tone: "accent", label };
  }
  if (!stage) return lookOfCall(decision);
  if (risk === "high") return { icon: OctagonAlert, tone: "danger", label: "High risk" };
  if (stage.kind === "questions") return { icon: CircleHelp, tone: "accent", label: plural(stage.count, "question") };
  return risk === "medium"
    ? { icon: CircleAlert, tone: "warning", label: "Medium risk" }
    : { icon: CircleDashed, tone: "neutral", label: "Low risk" };
}

function Timing({ decision: { stage, createdAt, settledAt, expiresAt } }: { decision: DecisionSummary }): ReactNode {
  const left = useClock((now) => {
    const remaining = stage && expiresAt ? Date.parse(expiresAt) - now : Infinity;
    return remaining < EXPIRES_SOON_MS ? formatDuration(remaining) : null;
  });
  return left ? (
    <span className="font-medium text-warning">{left} left</span>
  ) : (
    <RelativeTime short at={settledAt ?? createdAt} />
  );
}

/** What the person has left unfinished on a card. */
function Unfinished({ id }: { id: string }): ReactNode {
  const { sending, failure } = deliveries.useRecord(id);
  const hasDraft = typedText(drafts.useRecord(id)) !== "";
  if (sending === "slowly") return <span className="font-medium text-accent">Sending… · </span>;
  if (failure) return <span className="font-medium text-danger">{failure.label} · </span>;
  return hasDraft && <span className="font-medium text-accent">Draft · </span>;
}

/** The place of a row that has left the list, kept so that the rows below it stay where they are. */
export function VacatedRow({ decision, top }: { decision: DecisionSummary; top: number }): ReactNode {
  const { data } = useQuery({ ...decisionQuery(decision.id), staleTime: Infinity, enabled: !isPlanId(decision.id) });
  return (
    <li
      aria-hidden
      className="absolute inset-x-1.5 grid content-center gap-y-0.5 pr-2.5 pl-9 text-faint"
      style={{ top, height: ROW_HEIGHT }}
    >
      <span className="truncate line-through">
        <AgentText>{decision.title}</AgentText>
      </span>
      <span className="truncate text-xs">{data && !data.stage ? howItEnded(data) : "No longer waiting"}</span>
    </li>
  );
}

interface DecisionRowProps {
  decision: DecisionSummary;
  top: number;
  index: number;
  count: number;
  isInGroup: boolean;
  isSelected: boolean;
  /** Undefined where it cannot be answered together with others. */
  isTicked: boolean | undefined;
  onOpen: (id: string) => void;
  onTick?: (decision: DecisionSummary) => void;
}

export const DecisionRow = memo(function DecisionRow({
  decision,
  top,
  index,
  count,
  isInGroup,
  isSelected,
  isTicked,
  onOpen,
  onTick,
}: DecisionRowProps): ReactNode {
  const { id, title } = decision;
  const { icon: Icon, tone, label } = lookOf(decision);
  const canTick = isTicked !== undefined;
  return (
    <li
      aria-posinset={index + 1}
      aria-setsize={count}
      className="group/row absolute inset-x-1.5 py-px"
      style={{ top, height: ROW_HEIGHT }}
    >
      <a
        href={`/d/${id}`}
        aria-current={isSelected || undefined}
        // Focus stays off the row, so that Enter goes to the card.
        onMouseDown={(event) => event.preventDefault()}
        onClick={(event) => {
          if (event.metaKey || event.ctrlKey || event.shiftKey) return;
          event.preventDefault();
          if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
          onOpen(id);
        }}
        className={cn(
          "grid h-full grid-cols-[1rem_minmax(0,1fr)_auto] content-center items-center gap-x-2.5 gap-y-0.5 rounded-lg px-2.5 -outline-offset-2",
          isSelected ? "bg-selected" : isTicked ? "bg-accent-soft" : "group-hover/row:bg-hover",
        )}
      >
        <Icon className={cn("size-4", TEXT_TONES[tone])} />
        <TitleLine decision={decision} className="font-medium" />
        <span className="text-right text-xs text-faint tabular-nums">
          <Timing decision={decision} />
        </span>
        <span className="col-span-2 col-start-2 flex justify-between gap-2 text-xs text-faint">
          <span className="flex min-w-0 whitespace-pre">
            {decision.stage && <Unfinished id={id} />}
            {decision.stage && decision.answersQuestion && <span className="font-medium text-accent">Reply · </span>}
            <Origin decision={decision} isAgentKnown={isInGroup} />
          </span>
          <span className={cn("max-w-2/3 shrink-0 truncate", tone === "danger" && "text-danger")}>{label}</span>
        </span>
      </a>
      {canTick && (
        <Checkbox
          aria-label={`Select ${title}`}
          checked={isTicked}
          onChange={() => onTick?.(decision)}
          className={cn(
            "absolute inset-y-0 left-0 w-9 items-end justify-center pb-2.5 md:pb-3",
            !isTicked &&
              "opacity-0 group-hover/row:opacity-100 group-has-checked/list:opacity-100 has-focus-visible:opacity-100 pointer-coarse:opacity-60",
          )}
        />
      )}
    </li>
  );
});
