import { queryOptions, type QueryClient } from "@tanstack/react-query";
import type { Decision } from "@/lib/contract/decision";
import { listSummaries } from "@/lib/contract/endpoints/decisions";
import type { DecisionSummary, SummaryPage } from "@/lib/contract/summary";
import { summarize } from "@/lib/core/decision/summarize";
import { api, type Search } from "./client";
import { decisionQuery, newerOf } from "./decisions";

export const PENDING_LIMIT = 1000;

type ListFilters = Search<typeof listSummaries>["filters"];

function oldestFirst(rows: DecisionSummary[]): DecisionSummary[] {
  return rows.toSorted((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
}

/** A row can be older than the whole decision that an answer has brought back meanwhile. */
function freshest(client: QueryClient, row: DecisionSummary): DecisionSummary {
  const whole = client.getQueryData<Decision>(decisionQuery(row.id).queryKey);
  return newerOf(whole && summarize(whole), row);
}

/** Follows the cursors, since a page may be shorter than its limit. */
export async function loadRows(limit: number, filters: ListFilters, signal?: AbortSignal): Promise<SummaryPage> {
  const items: DecisionSummary[] = [];
  let cursor: string | undefined;
  do {
    const page = await api(listSummaries, {
      filters,
      query: { view: "summary", limit: limit - items.length, cursor },
      signal,
    });
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor && items.length < limit);
  return { items: items.reverse(), nextCursor: cursor ?? null };
}

export async function loadPending(
  { client, signal }: { client: QueryClient; signal: AbortSignal },
  filters: ListFilters = {},
): Promise<SummaryPage> {
  const page = await loadRows(PENDING_LIMIT, { ...filters, status: "pending" }, signal);
  const items = page.items.map((row) => freshest(client, row)).filter(({ status }) => status === "pending");
  return { ...page, items: oldestFirst(items) };
}

/** Everything that waits, oldest first, so that an arrival never shifts a row. `usePendingSync` keeps it fresh. */
export const pendingQuery = queryOptions({
  queryKey: ["pending"],
  queryFn: (context) => loadPending(context),
  staleTime: Infinity,
  // Comparing a thousand decisions in depth costs more than drawing the few rows in view.
  structuralSharing: false,
});

/** A card names the others of its batch that would take its answer, so it is out of date when one of them moves on. */
function outdateSiblings(client: QueryClient, { id, batchId }: DecisionSummary): void {
  void client.invalidateQueries({
    queryKey: ["decision"],
    predicate({ queryKey }) {
      const other = client.getQueryData<Decision>(queryKey);
      return other?.batchId === batchId && other.id !== id && other.stage?.kind === "questions";
    },
  });
}

export function storeRows(client: QueryClient, received: DecisionSummary[]): void {
  const page = client.getQueryData(pendingQuery.queryKey);
  if (!page) return;
  const rows = new Map(page.items.map((row) => [row.id, row]));
  for (const given of received) {
    const before = rows.get(given.id);
    const row = newerOf(before, freshest(client, given));
    if (row.status === "pending") rows.set(row.id, row);
    else rows.delete(row.id);
    if (row.batchId !== null && rows.get(row.id)?.version !== before?.version) outdateSiblings(client, row);
  }
  client.setQueryData(pendingQuery.queryKey, { ...page, items: oldestFirst([...rows.values()]) });
}

/** Puts a decision, as the server just returned it, into its own query and the pending list. */
export function storeDecision(client: QueryClient, received: Decision): void {
  const { queryKey } = decisionQuery(received.id);
  const decision = newerOf(client.getQueryData(queryKey), received);
  client.setQueryData(queryKey, decision);
  storeRows(client, [summarize(decision)]);
}
