import { ArrowRight, CircleHelp, Hourglass, ListOrdered } from "lucide-react";
import type { ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { AgentText } from "@/components/decision/agent-text";
import { DecisionTitle } from "@/components/decision/decision-title";
import { namedProject } from "@/components/decision/origin";
import { STATUS_LOOKS, TEXT_TONES } from "@/components/decision/status";
import { agentNameFor } from "@/components/decision/whose";
import type { Look } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { plural } from "@/components/ui/format";
import type { DecisionSummary } from "@/lib/contract/summary";
import { listSome } from "@/lib/core/lists";
import { dependentsOf } from "@/lib/core/plan/graph";
import { nameOfStep } from "@/lib/core/plan/wording";
import type { PlanView } from "./use-plan-view";

const MOST_NAMED = 3;

function lookOf({ status, stage, step, outcome, decidedBy, askedBack }: DecisionSummary): Look {
  const look = STATUS_LOOKS[askedBack ? "asked_back" : status];
  if (step?.waitsFor.length) return { icon: Hourglass, tone: "neutral", label: `Waits for ${listSome(step.waitsFor)}` };
  if (stage?.kind === "questions") return { icon: CircleHelp, tone: "accent", label: "Needs answers" };
  if (stage) return { ...look, label: "Needs a yes" };
  if (outcome) return outcome === "failed" ? { ...STATUS_LOOKS.denied, label: "Failed" } : { ...look, label: "Done" };
  if (status === "cancelled") return { ...look, label: "Cancelled" };
  return status === "approved" && decidedBy === "rule" ? { ...look, label: "Went ahead" } : look;
}

/** Scrolls only the list, and not the card around it. */
function centre(row: HTMLLIElement | null): void {
  const list = row?.parentElement;
  if (row && list) list.scrollTop = row.offsetTop - (list.clientHeight - row.clientHeight) / 2;
}

function StepLine({ decision, view }: { decision: DecisionSummary; view: PlanView }): ReactNode {
  const { id, step, risk, status } = decision;
  const { icon: Icon, tone, label } = lookOf(decision);
  const isShown = id === view.shownId;
  return (
    <li ref={isShown ? centre : undefined}>
      <button
        type="button"
        aria-current={isShown ? "step" : undefined}
        // Focus stays off it, so that Enter goes to the card.
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => view.show(id)}
        className={cn(
          "flex h-9 w-full items-center gap-2 rounded-md px-2 text-left text-sm -outline-offset-2 md:h-8",
          isShown ? "bg-selected" : "hover:bg-hover",
        )}
      >
        <Icon className={cn("size-4 shrink-0", TEXT_TONES[tone])} />
        <span className="max-w-1/4 shrink-0 truncate font-mono text-xs text-muted">
          <AgentText>{step?.key ?? String(step?.number ?? "")}</AgentText>
        </span>{" "}
        <span className="min-w-0 flex-1 truncate font-medium">
          <DecisionTitle decision={decision} />
        </span>{" "}
        {risk === "high" && status === "pending" && (
          <span className="shrink-0 text-xs text-danger max-md:sr-only">High risk </span>
        )}
        <span className="max-w-2/5 truncate text-xs text-muted">
          <AgentText>{label}</AgentText>
        </span>
      </button>
    </li>
  );
}

/** A plan's steps in order, each with how it stands. Its height does not change as they are settled. */
export function PlanSteps({ view }: { view: PlanView }): ReactNode {
  const { shownId, nextId, query } = view;
  const { id, decisions = [] } = query.data ?? {};
  const me = useMe();
  const [first] = decisions;
  if (!first) return null;
  const { project, step } = first;
  const agent = agentNameFor(me, first);
  return (
    <section aria-label="Plan" className="mb-5 rounded-xl border bg-raised p-1.5">
      <div className="flex h-8 items-center gap-2 pl-2 text-sm">
        <ListOrdered className="size-4 shrink-0 text-faint" />
        <h2 className="min-w-0 flex-1 truncate text-muted">
          <span className="font-semibold text-ink">{`Plan of ${plural(step?.of ?? decisions.length, "step")}`}</span>
          {` from ${agent}${namedProject(project) ? ` in ${project}` : ""}`}
        </h2>
        {nextId && nextId !== shownId && (
          <Button variant="ghost" size="sm" onClick={() => view.show(nextId)}>
            {nextId === id ? "To the questions" : "To what waits"} <ArrowRight />
          </Button>
        )}
      </div>
      <ol className="relative max-h-32 overflow-y-auto md:max-h-44">
        {decisions.map((decision) => (
          <StepLine key={decision.id} decision={decision} view={view} />
        ))}
      </ol>
    </section>
  );
}

export function WhatNoCancels({ view: { query, shownId } }: { view: PlanView }): ReactNode {
  const waiting =
    query.data?.decisions.flatMap(({ id, status, step }) => (status === "pending" && step ? { id, ...step } : [])) ??
    [];
  const key = waiting.find(({ id }) => id === shownId)?.key;
  const cancelled = key ? dependentsOf(key, waiting, (step) => step) : [];
  if (cancelled.length === 0) return null;
  const which =
    cancelled.length > MOST_NAMED
      ? `the ${cancelled.length} steps that depend on this one`
      : listSome(cancelled.map(nameOfStep));
  return (
    <p className="text-sm wrap-anywhere text-muted">
      <AgentText>{`A No also cancels ${which}.`}</AgentText>
    </p>
  );
}
