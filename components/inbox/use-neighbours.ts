import { useQueries } from "@tanstack/react-query";
import { decisionQuery } from "@/components/api/decisions";
import { earlierCallsQuery } from "@/components/api/earlier-calls";
import { isPlanId } from "@/components/api/plan-rows";
import type { DecisionSummary } from "@/lib/contract/summary";

/** Rows on each side of the open card. */
const REACH = 2;
/** Short, so that a held key does not fill the tab's memory. */
const KEPT_MS = 4000;

/**
 * Loads the cards around the open one, so that J and K show theirs without a request. The open one is among them,
 * or its load would be called off in the instant between being a neighbour and being open.
 */
export function useNeighbours(rows: DecisionSummary[], openIndex: number): void {
  const near = openIndex < 0 ? [] : rows.slice(Math.max(0, openIndex - REACH), openIndex + REACH + 1);
  const around = near.filter(({ id }) => !isPlanId(id));
  useQueries({
    queries: around.map(({ id }) => ({ ...decisionQuery(id), staleTime: Infinity, gcTime: KEPT_MS })),
    combine: () => null,
  });
  useQueries({
    queries: around.filter(({ runId }) => runId !== null).map(({ id }) => earlierCallsQuery(id)),
    combine: () => null,
  });
}
