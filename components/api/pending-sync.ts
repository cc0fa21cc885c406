// Keeps the pending list and the open cards up to date with the server's changes.
import { type QueryClient, useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import type { Change } from "@/lib/contract/audit";
import { type EventType, SETTLING_EVENTS } from "@/lib/contract/events/catalogue";
import { MAX_LISTED_IDS } from "@/lib/contract/listing";
import { decisionQuery, fetchDecision } from "./decisions";
import { outdateEarlierCalls } from "./earlier-calls";
import { useChanges } from "./live";
import { loadRows, PENDING_LIMIT, pendingQuery, storeDecision, storeRows } from "./pending";

const AFTER_ERASURE_MS = 2000;
/** Past this many changed decisions that are held whole, only those in use are fetched again. */
const MAX_SINGLE_FETCHES = 12;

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
