import { useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronLeft, ChevronUp, ScrollText, SearchX, Waypoints } from "lucide-react";
import { type ReactNode, type Ref, useImperativeHandle } from "react";
import { decisionQuery, newerOf } from "@/components/api/decisions";
import { isPlanId } from "@/components/api/plan-rows";
import { useIsGuest } from "@/components/decision/whose";
import { EraseButton, erasureTargetOf } from "@/components/erasure/erase-button";
import { PlanQuestions } from "@/components/plan/plan-questions";
import { PlanSteps, WhatNoCancels } from "@/components/plan/plan-steps";
import { usePlanView } from "@/components/plan/use-plan-view";
import { Button, buttonClass } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/code-block";
import { Link } from "@/components/ui/link";
import { EmptyState, Loaded } from "@/components/ui/states";
import type { Decision } from "@/lib/contract/decision";
import { runPagePath } from "@/lib/contract/run-page";
import { deliveries } from "./deliveries";
import { OpenCard } from "./open-card";

/** Whether the agent still waits is not an event, so the open card asks. */
const POLL_MS = 4000;

interface DetailPaneProps {
  id: string;
  /** Such as "2 of 7". */
  position?: string;
  /** Rows are ticked, so a key must not answer this card in their place. */
  isSelecting?: boolean;
  onMove: (step: 1 | -1) => void;
  onClose: () => void;
  /** Given the id of the decision or the plan that the person has just finished with. */
  onSettled?: (id: string) => void;
  /** Holds the id of what is being asked, which in a plan is not the one that was opened. */
  shownIdRef?: Ref<string | undefined>;
}

function RunLink({ decision }: { decision: Decision }): ReactNode {
  const { runId } = decision;
  if (useIsGuest(decision) || runId === null) return null;
  return (
    <Link href={runPagePath({ ...decision, runId })} className={buttonClass({ variant: "ghost", size: "sm" })}>
      <Waypoints /> <span className="max-md:sr-only">Run</span>
    </Link>
  );
}

/** Give it the id as its key. */
export function DetailPane(props: DetailPaneProps): ReactNode {
  const { position, isSelecting = false, onMove, onClose, onSettled = onClose } = props;
  const view = usePlanView(props.id, onSettled);
  const id = view?.shownId ?? props.id;
  useImperativeHandle(props.shownIdRef, () => id, [id]);
  const { lastOwn } = deliveries.useRecord(id);
  const query = useQuery({
    ...decisionQuery(id),
    enabled: !isPlanId(id),
    staleTime: POLL_MS,
    gcTime: POLL_MS,
    refetchInterval: ({ state }) => state.data?.status === "pending" && POLL_MS,
  });
  const link = view?.query.data && isPlanId(id) ? `${window.location.origin}/d/${id}` : query.data?.url;
  return (
    <article data-card-open aria-label="Decision" className="flex min-h-0 min-w-0 flex-1 flex-col">
      <div className="flex h-12 shrink-0 items-center gap-0.5 border-b px-1 md:h-11 md:px-2">
        <Button variant="ghost" size="icon" aria-label="Back to the list" className="lg:hidden" onClick={onClose}>
          <ChevronLeft />
        </Button>
        <span className="flex-1 text-xs text-faint tabular-nums lg:px-2">{position}</span>
        <EraseButton target={erasureTargetOf(query.data)}>Erase</EraseButton>
        {query.data && <RunLink decision={query.data} />}
        {query.data && (
          <Link href={`/audit/${id}`} className={buttonClass({ variant: "ghost", size: "sm" })}>
            <ScrollText /> Record
          </Link>
        )}
        {link && <CopyButton text={link} label="Copy link" />}
        <Button variant="ghost" size="icon" aria-label="Previous" title="Previous (K)" onClick={() => onMove(-1)}>
          <ChevronUp />
        </Button>
        <Button variant="ghost" size="icon" aria-label="Next" title="Next (J)" onClick={() => onMove(1)}>
          <ChevronDown />
        </Button>
      </div>
      {(view?.query.error ?? query.error)?.problem.status === 404 ? (
        <EmptyState
          icon={SearchX}
          title="No such decision"
          description="The link is wrong, or it is not yours to see."
        />
      ) : view && isPlanId(id) ? (
        <Loaded query={view.query}>
          {(plan) => <PlanQuestions key={view.turn} plan={plan} view={view} isSelecting={isSelecting} />}
        </Loaded>
      ) : (
        <Loaded query={query}>
          {(decision) => (
            <OpenCard
              // Only the person's own step gives a fresh card. Nobody else's may take a field away.
              key={`${id} ${lastOwn?.version}`}
              decision={lastOwn ? newerOf(lastOwn, decision) : decision}
              isSelecting={isSelecting}
              onSettled={view ? view.moveOn : () => onSettled(id)}
              plan={
                view && {
                  barsGoingBack: !view.query.data?.canGoBack,
                  steps: <PlanSteps view={view} />,
                  warning: <WhatNoCancels view={view} />,
                }
              }
            />
          )}
        </Loaded>
      )}
    </article>
  );
}
