// Most decisions are settled as they are asked, and stand at their own seq. Only those that waited store another place.
import type { Prisma } from "@/lib/record/generated/sqlite/client";
import { Pacer, SCAN_WINDOW } from "@/lib/record/pacer";
import { candidatesBelow, isIndexed } from "@/lib/record/search/asked-index";
import type { Store } from "@/lib/record/store";
import { CANDIDATES_IN_A_QUERY, type DecisionQuery, findAmong, type RowPage } from "./list-decisions";

/** Those that never waited, or still do, and those that were settled later. */
type Stretch = [atAsking: Prisma.DecisionWhereInput, later: Prisma.DecisionWhereInput];

async function* stretches(store: Store, query: DecisionQuery, below: number): AsyncGenerator<Stretch> {
  // A word that few decisions have would take a scan of the whole record, and a common one soon fills its page.
  const seqs = isIndexed(query) && (await candidatesBelow(store, query.q ?? "", below, CANDIDATES_IN_A_QUERY));
  if (seqs && seqs.length < CANDIDATES_IN_A_QUERY)
    return yield [
      { seq: { in: seqs }, settledSeq: null },
      { seq: { in: seqs }, settledSeq: { lt: below } },
    ];
  for (; below > 1; below -= SCAN_WINDOW[store.provider]) {
    const window = { lt: below, gte: below - SCAN_WINDOW[store.provider] };
    yield [{ seq: window, settledSeq: null }, { settledSeq: window }];
  }
}

/** As `listDecisions`, with the last to be settled first. */
export async function listBySettling(
  store: Store,
  query: DecisionQuery,
  limit: number,
  cursor?: string,
  abandoned?: AbortSignal,
): Promise<RowPage> {
  const pacer = new Pacer(store.feed, abandoned);
  const below = Math.min(Number(cursor ?? Infinity), store.feed.seq + 1);
  const found: Required<RowPage["rows"][number]>[] = [];
  for await (const [atAsking, later] of stretches(store, query, below)) {
    await pacer.pauseIfDue();
    const rows = [
      ...(await findAmong(store, query, atAsking, pacer, limit + 1)),
      ...(await findAmong(store, query, later, pacer)),
    ];
    for (const row of rows) found.push({ ...row, place: row.settledSeq ?? row.seq });
    if (found.length > limit) break;
  }
  const rows = found.sort((a, b) => b.place - a.place).slice(0, limit);
  return { rows, nextCursor: found.length > limit ? String(rows.at(-1)?.place) : null };
}
