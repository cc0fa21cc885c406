import type { Decision, ListedStatus } from "@/lib/contract/decision";
import type { DecisionListQuery, DecisionPage } from "@/lib/contract/listing";
import type { DecisionSummary, SummaryPage } from "@/lib/contract/summary";
import type { Actor } from "@/lib/core/actor";
import type { DecisionState } from "@/lib/core/decision/state";
import type { App } from "@/lib/http/app";
import { MOST_BYTES_READ, PageBudget } from "@/lib/http/page-budget";
import type { Turn } from "@/lib/http/turn";
import { inGroups } from "@/lib/record/state-groups";
import { statesOf } from "@/lib/record/states";
import { listBySettling } from "./list-by-settling";
import { listDecisions, type RowPage } from "./list-decisions";
import { asHandedTo } from "./as-handed-to";
import { showTo } from "./load-decision";
import { keptSummaries, summarizeAndKeep } from "./pending-summaries";
import { sightOf } from "./sight";

const USUAL_SUMMARY_BYTES = 500;

interface View<Item> {
  /** The items that need no reading, by id. */
  known: Map<string, Item>;
  itemOf: (state: DecisionState) => Promise<Item>;
  /** The status that was asked for. A decision that has left it since is left out. */
  status: ListedStatus | undefined;
}

/** Reads the rows' items a group at a time, and ends the page early where a budget runs out. */
async function fillPage<Item extends object>(
  { store }: App,
  { rows, nextCursor }: RowPage,
  { known, itemOf, status }: View<Item>,
  turn: Turn,
): Promise<{ items: Item[]; nextCursor: string | null }> {
  const groups = inGroups(
    store.reader,
    rows.filter(({ id }) => !known.has(id)),
  );
  const items: Item[] = [];
  const budget = new PageBudget();
  let group = new Map<string, DecisionState | null>();
  let bytesRead = 0;
  for (const [at, { id }] of rows.entries()) {
    const cutShort = { items, nextCursor: String(rows[at - 1]?.place ?? rows[at - 1]?.seq) };
    if (!known.has(id) && !group.has(id)) {
      const { done, value: next } = await groups.next();
      if (done) break;
      if ((bytesRead += next.bytes) > MOST_BYTES_READ && items.length > 0) return cutShort;
      await turn.take(bytesRead);
      group = new Map(next.rows.map((row) => [row.id, null]));
      for (const state of await statesOf(store.reader, next.rows, status)) group.set(state.id, state);
    }
    const state = group.get(id);
    const item = state ? await itemOf(state) : known.get(id);
    if (!item) continue;
    if (!budget.admits(item)) return cutShort;
    items.push(item);
  }
  return { items, nextCursor };
}

export async function browseDecisions(
  app: App,
  actor: Actor,
  { limit = 50, cursor, view, order, ids, mine, ...filter }: DecisionListQuery,
  turn: Turn,
  abandoned?: AbortSignal,
): Promise<DecisionPage | SummaryPage> {
  const query = { ...filter, ids: ids?.split(/ *, */), scope: await sightOf(app.store, actor, mine !== undefined) };
  const list = order === "settled" ? listBySettling : listDecisions;
  const page = await list(app.store, query, limit, cursor, abandoned);
  const { status } = filter;
  if (view !== "summary") {
    const itemOf = async (state: DecisionState): Promise<Decision> =>
      showTo(app, actor, await asHandedTo(app, actor, state));
    return fillPage(app, page, { known: new Map(), itemOf, status }, turn);
  }
  await turn.take(page.rows.length * USUAL_SUMMARY_BYTES);
  const itemOf = async (state: DecisionState): Promise<DecisionSummary> =>
    summarizeAndKeep(app, await asHandedTo(app, actor, state));
  return fillPage(app, page, { known: await keptSummaries(app, page.rows), itemOf, status }, turn);
}
