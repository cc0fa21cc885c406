import { queryOptions, useQueryClient, type QueryClient } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import type { Change } from "@/lib/contract/audit";
import type { Decision } from "@/lib/contract/decision";
import { listSummaries } from "@/lib/contract/endpoints/decisions";
import { type EventType, SETTLING_EVENTS } from "@/lib/contract/events/catalogue";
import { MAX_LISTED_IDS } from "@/lib/contract/listing";
import type { DecisionSummary, SummaryPage } from "@/lib/contract/summary";
import { summarize } from "@/lib/core/decision/summarize";
import { api, type Search } from "./client";
import { decisionQuery, fetchDecision, newerOf } from "./decisions";
import { outdateEarlierCalls } from "./earlier-calls";
import { useChanges } from "./live";

const PENDING_LIMIT = 1000;
const AFTER_ERASURE_MS = 2000;
/** Past this many changed decisions that are held whole, only those in use are fetched again. */
const MAX_SINGLE_FETCHES = 12;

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
async function loadRows(limit: number, filters: ListFilters, signal?: AbortSignal): Promise<SummaryPage> {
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

/** The decisions to fetch again. One that was created and settled at once never needed a person, and is skipped. */
function staleDecisionIds(changes: Change[], isHeld: (id: string) => boolean): string[] {
  const idsOf = (types: readonly EventType[]): Set<string | null> =>
    new Set(changes.filter(({ type }) => types.includes(type)).map(({ decisionId }) => decisionId));
  // The first that a guest hears of a card is whatever put it to them.
  const mayWait = idsOf(["decision.created", "decision.assessed", "gate.reassigned", "decision.escalated"]);
  const settled = idsOf(SETTLING_EVENTS);
  const changed = new Set(changes.flatMap(({ decisionId }) => decisionId ?? []));
  return [...changed].filter((id) => isHeld(id) || (mayWait.has(id) && !settled.has(id)));
}

async function reloadAll(client: QueryClient): Promise<void> {
  // A load that is under way may have begun before the changes, so it is not enough to join it.
  await client.cancelQueries(pendingQuery);
  await Promise.all([client.invalidateQueries(pendingQuery), client.invalidateQueries({ queryKey: ["decision"] })]);
}

async function applyChanges(client: QueryClient, changes: Change[] | null): Promise<void> {
  outdateEarlierCalls(client, changes);
  const page = client.getQueryData(pendingQuery.queryKey);
  if (!changes || !page) return reloadAll(client);
  const listed = new Set(page.items.map(({ id }) => id));
  const isHeldWhole = (id: string): boolean => client.getQueryState(decisionQuery(id).queryKey) !== undefined;
  const ids = staleDecisionIds(changes, (id) => listed.has(id) || isHeldWhole(id));
  const wholeIds = ids.filter(isHeldWhole);
  const rowIds = ids.filter((id) => !isHeldWhole(id));
  const hasRoomForMore = page.nextCursor !== null && page.items.length < PENDING_LIMIT / 2;
  if (wholeIds.length > MAX_SINGLE_FETCHES || rowIds.length > MAX_LISTED_IDS || hasRoomForMore)
    return reloadAll(client);
  await Promise.all([
    rowIds.length > 0 && loadRows(rowIds.length, { ids: rowIds.join() }).then(({ items }) => storeRows(client, items)),
    ...wholeIds.map(async (id) => storeDecision(client, await fetchDecision(id))),
  ]).catch(() => reloadAll(client));
}

/** Applies batches one at a time, merging those that arrive meanwhile, so that a slow reply cannot undo a later one. */
function createSync(client: QueryClient): (changes: Change[] | null) => Promise<void> {
  let backlog: Change[] | null = [];
  let isRunning = false;
  return async (changes) => {
    backlog = changes && backlog && backlog.concat(changes);
    if (isRunning) return;
    isRunning = true;
    while (backlog?.length !== 0) {
      const batch = backlog;
      backlog = [];
      await applyChanges(client, batch);
    }
    isRunning = false;
  };
}

export function usePendingSync(): void {
  const client = useQueryClient();
  const [sync] = useState(() => createSync(client));
  const reload = useRef<number>(undefined);
  useChanges((changes) => {
    void sync(changes);
    // A card loses an erased context with no event of its own. Retention erases in many commits, so they are gathered.
    if (!changes?.some(({ type }) => type === "run.erased")) return;
    reload.current ??= window.setTimeout(() => {
      reload.current = undefined;
      void sync(null);
    }, AFTER_ERASURE_MS);
  });
  useEffect(() => () => clearTimeout(reload.current), []);
}
