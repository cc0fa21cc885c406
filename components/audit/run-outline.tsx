import { CornerDownRight, Forward, RotateCcw, RotateCw, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { AgentText } from "@/components/decision/agent-text";
import { TitleLine } from "@/components/decision/decision-title";
import { StatusBadge } from "@/components/decision/status";
import { cn } from "@/components/ui/cn";
import { formatSeconds, formatTimeOfDay, plural } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { isWide } from "@/components/ui/split-view";
import type { RunReplay } from "@/lib/contract/audit";
import type { Decision } from "@/lib/contract/decision";
import { summarize } from "@/lib/core/decision/summarize";
import { Time } from "@/components/ui/time";
import { OutcomeBadge, whoDecided } from "./outcome";
import type { RunDecision, Step } from "./steps";

interface RunOutlineProps {
  decisions: RunDecision[];
  current: Step;
  replay: Pick<RunReplay, "earlierCount" | "earlierId" | "laterId" | "retries">;
  onChoose: (step: Step) => void;
}

function Relation({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }): ReactNode {
  return (
    <p className="flex gap-1.5 px-2 pb-1 text-xs wrap-anywhere text-muted">
      <Icon className="mt-0.5 size-3 shrink-0" />
      <span>{children}</span>
    </p>
  );
}

function Relations({
  decision,
  decisions,
  replay,
  onChoose,
}: { decision: Decision } & Omit<RunOutlineProps, "current">): ReactNode {
  function relative(id: string, elsewhere = "an earlier decision"): ReactNode {
    const index = decisions.findIndex((entry) => entry.decision.id === id);
    const first = decisions[index]?.steps[0];
    return first ? (
      <button type="button" className="link" onClick={() => onChoose(first)}>
        decision {replay.earlierCount + index + 1}
      </button>
    ) : (
      <Link href={`/audit/${id}`} className="link">
        {elsewhere}
      </Link>
    );
  }
  return (
    <>
      {decision.parentId && <Relation icon={CornerDownRight}>Follows from {relative(decision.parentId)}</Relation>}
      {decision.retryOf && <Relation icon={RotateCcw}>Retries {relative(decision.retryOf)}</Relation>}
      {replay.retries
        .filter(({ retryOf }) => retryOf === decision.id)
        .map(({ id }) => (
          <Relation key={id} icon={RotateCw}>
            Tried again in {relative(id, "a later decision")}
          </Relation>
        ))}
      {decision.values
        .filter(({ source }) => source === "carried")
        .map(({ id, title, label, confirmedIn }) => (
          <Relation key={id} icon={Forward}>
            <AgentText>{`Carried over: ${title} is ${label}`}</AgentText>
            {confirmedIn && <>, from {relative(confirmedIn)}</>}
          </Relation>
        ))}
    </>
  );
}

/** Beside the player, the outline follows the current step. On a phone it is below, and the page must not jump there. */
function keepInView(element: HTMLElement | null): void {
  if (isWide()) element?.scrollIntoView({ block: "nearest" });
}

function Timeline({
  steps,
  current,
  onChoose,
}: { steps: Step[] } & Pick<RunOutlineProps, "current" | "onChoose">): ReactNode {
  return (
    <ol aria-label="Events" className="pt-1">
      {steps.map((step) => (
        <li key={step.event.seq}>
          <button
            type="button"
            ref={step === current ? keepInView : undefined}
            aria-current={step === current ? "step" : undefined}
            onClick={() => onChoose(step)}
            className="flex w-full scroll-my-24 gap-2 rounded-md px-2 py-1.5 text-left text-xs -outline-offset-2 hover:bg-hover aria-[current]:bg-accent-soft"
          >
            <span
              className={cn(
                "line-clamp-2 flex-1 wrap-anywhere text-muted",
                step.event.type === "reply.refused" && "text-warning",
              )}
            >
              <span className="font-medium text-ink">
                <AgentText>{step.by}</AgentText>
              </span>{" "}
              <AgentText>{step.summary}</AgentText>
            </span>
            <span className="text-faint tabular-nums">+{formatSeconds(step.secondsSinceAsked)}</span>
          </button>
        </li>
      ))}
    </ol>
  );
}

function MoreOfRun({ id, children }: { id: string | null; children: string }): ReactNode {
  return (
    id && (
      <Link href={`/audit/${id}`} className="link my-2 ml-9 block text-sm">
        {children}
      </Link>
    )
  );
}

/** A run's decisions or a decision's tries in order, with the events of the current one. */
export function RunOutline({ decisions, current, replay, onChoose }: RunOutlineProps): ReactNode {
  const { earlierCount, earlierId, laterId } = replay;
  return (
    <nav aria-label="Chain" className="p-3">
      <MoreOfRun id={earlierId}>{plural(earlierCount, "earlier decision")}</MoreOfRun>
      <ol start={earlierCount + 1}>
        {decisions.map(({ decision, steps }, index) => {
          const isCurrent = decision.id === current.state.id;
          return (
            <li key={decision.id} className="group/link flex gap-1.5">
              <div aria-hidden className="flex w-5.5 shrink-0 flex-col items-center">
                <span className="h-1.5 w-px bg-line-strong group-first/link:invisible" />
                <span
                  className={cn(
                    "grid h-5.5 min-w-5.5 px-1 place-items-center rounded-full text-[11px] font-medium tabular-nums",
                    isCurrent ? "bg-accent-solid text-white" : "border border-line-strong text-muted",
                  )}
                >
                  {earlierCount + index + 1}
                </span>
                <span className="w-px flex-1 bg-line-strong group-last/link:invisible" />
              </div>
              <div className="min-w-0 flex-1 pb-2">
                <button
                  type="button"
                  onClick={() => steps[0] && onChoose(steps[0])}
                  className="block w-full space-y-1 rounded-md px-2 py-1.5 text-left -outline-offset-2 hover:bg-hover"
                >
                  <span className="flex items-baseline gap-2">
                    <TitleLine decision={decision} className="flex-1 font-medium" />
                    <Time at={decision.createdAt} className="shrink-0 text-xs text-faint tabular-nums">
                      {formatTimeOfDay(decision.createdAt)}
                    </Time>
                  </span>
                  <span className="flex items-center gap-1.5">
                    <StatusBadge decision={decision} />
                    <span className="truncate text-xs text-muted empty:hidden">{whoDecided(summarize(decision))}</span>
                    <OutcomeBadge decision={summarize(decision)} />
                  </span>
                </button>
                <Relations decision={decision} decisions={decisions} replay={replay} onChoose={onChoose} />
                {isCurrent && <Timeline steps={steps} current={current} onChoose={onChoose} />}
              </div>
            </li>
          );
        })}
      </ol>
      <MoreOfRun id={laterId}>Later decisions</MoreOfRun>
    </nav>
  );
}
