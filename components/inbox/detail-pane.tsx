import { useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronLeft, ChevronUp, ScrollText, SearchX, Waypoints } from "lucide-react";
import type { ReactNode } from "react";
import { decisionQuery, newerOf } from "@/components/api/decisions";
import { EraseButton, selectionOf } from "@/components/erasure/erase-button";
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
  onSettled?: (decision: Decision) => void;
}

function RunLink({ decision: { runId, agent, project } }: { decision: Decision }): ReactNode {
  if (runId === null) return null;
  return (
    <Link href={runPagePath({ runId, agent, project })} className={buttonClass({ variant: "ghost", size: "sm" })}>
      <Waypoints /> <span className="max-md:sr-only">Run</span>
    </Link>
  );
}

/** Give it the id as its key. */
export function DetailPane(props: DetailPaneProps): ReactNode {
  const { id, position, isSelecting = false, onMove, onClose, onSettled = onClose } = props;
  const { lastOwn } = deliveries.useRecord(id);
  const query = useQuery({
    ...decisionQuery(id),
    staleTime: POLL_MS,
    gcTime: POLL_MS,
    refetchInterval: ({ state }) => state.data?.status === "pending" && POLL_MS,
  });
  return (
    <article data-card-open aria-label="Decision" className="flex min-h-0 min-w-0 flex-1 flex-col">
      <div className="flex h-12 shrink-0 items-center gap-0.5 border-b px-1 md:h-11 md:px-2">
        <Button variant="ghost" size="icon" aria-label="Back to the list" className="lg:hidden" onClick={onClose}>
          <ChevronLeft />
        </Button>
        <span className="flex-1 text-xs text-faint tabular-nums lg:px-2">{position}</span>
        <EraseButton selection={selectionOf(query.data)}>Erase</EraseButton>
        {query.data && <RunLink decision={query.data} />}
        {query.data && (
          <Link href={`/audit/${id}`} className={buttonClass({ variant: "ghost", size: "sm" })}>
            <ScrollText /> Record
          </Link>
        )}
        {query.data && <CopyButton text={query.data.url} label="Copy link" />}
        <Button variant="ghost" size="icon" aria-label="Previous" title="Previous (K)" onClick={() => onMove(-1)}>
          <ChevronUp />
        </Button>
        <Button variant="ghost" size="icon" aria-label="Next" title="Next (J)" onClick={() => onMove(1)}>
          <ChevronDown />
        </Button>
      </div>
      {query.error?.problem.status === 404 ? (
        <EmptyState
          icon={SearchX}
          title="No such decision"
          description="The link is wrong, or it belongs to a project that you cannot see."
        />
      ) : (
        <Loaded query={query}>
          {(decision) => (
            <OpenCard
              // Only the person's own step gives a fresh card. Nobody else's may take a field away.
              key={lastOwn?.version}
              decision={lastOwn ? newerOf(lastOwn, decision) : decision}
              isSelecting={isSelecting}
              onSettled={onSettled}
            />
          )}
        </Loaded>
      )}
    </article>
  );
}
