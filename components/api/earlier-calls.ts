import { queryOptions, type QueryClient, type UseQueryOptions } from "@tanstack/react-query";
import type { Change } from "@/lib/contract/audit";
import { listEarlierCalls } from "@/lib/contract/endpoints/decisions";
import type { DecisionSummary } from "@/lib/contract/summary";
import { api, type ApiError } from "./client";

const KEY = "earlier-calls";
/** Short, so that a held key does not fill the tab's memory. */
const KEPT_MS = 4000;

/** Which calls came before a decision never changes, so they are fetched again only when one of them does. */
export function earlierCallsQuery(
  id: string,
): UseQueryOptions<DecisionSummary[], ApiError, DecisionSummary[], string[]> {
  return queryOptions({
    queryKey: [KEY, id],
    queryFn: async ({ signal }) => (await api(listEarlierCalls, { params: { id }, signal })).items,
    staleTime: Infinity,
    gcTime: KEPT_MS,
  });
}

/** Null stands for changes that were missed, and could be any. */
export function outdateEarlierCalls(client: QueryClient, changes: Change[] | null): void {
  const changed = new Set(changes?.map(({ decisionId }) => decisionId));
  void client.invalidateQueries({
    queryKey: [KEY],
    predicate: ({ queryKey }) =>
      !changes || (client.getQueryData<DecisionSummary[]>(queryKey) ?? []).some(({ id }) => changed.has(id)),
  });
}
