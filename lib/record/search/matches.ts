import type { Client } from "@/lib/record/database";
import type { Prisma } from "@/lib/record/generated/sqlite/client";
import type { Pacer } from "@/lib/record/pacer";
import { inGroups } from "@/lib/record/state-groups";
import { IDS_IN_A_QUERY, statesOf } from "@/lib/record/states";
import { mayContain } from "./signature";
import { foldForSearch, type SearchColumns, searchTextOf } from "./text";

const CANDIDATES_AT_ONCE = 200;

export interface Found {
  seq: number;
  id: string;
  settledSeq: number | null;
}

type Candidate = Found & SearchColumns & { contextSeq: number | null };

/** The newest contexts that hold the text, of those that a waiting decision shows. */
async function findWaitingContexts(reader: Client, wanted: string): Promise<number[]> {
  const rows = await reader.$queryRaw<{ seq: number }[]>`
    SELECT "seq" FROM "RunText" WHERE "seq" IN (SELECT "contextSeq" FROM "Decision" WHERE "status" = 'pending')
      AND "searchText" LIKE ${`%${wanted}%`} ORDER BY "seq" + 0 DESC LIMIT ${IDS_IN_A_QUERY}`;
  return rows.map(({ seq }) => Number(seq));
}

/** The rows that a query cannot rule out. */
function candidatesFor(q: string, wanted: string, contexts: number[]): Prisma.DecisionWhereInput {
  const inId = q.normalize("NFKC").toLowerCase();
  // In an id's pattern, `_` stands for any character.
  const byId = /^\w+$/.test(inId) ? [{ id: { contains: inId } }] : [];
  const byContext = contexts.length > 0 ? [{ contextSeq: { in: contexts } }] : [];
  return { OR: [{ searchText: { contains: wanted } }, { searchSignature: { not: null } }, ...byId, ...byContext] };
}

/** In their order. A long text is not in its row, so where its signature allows a match, its events are read. */
async function* confirm(
  reader: Client,
  rows: Candidate[],
  wanted: string,
  contexts: number[],
  pacer: Pacer,
): AsyncGenerator<Found> {
  const isSure = ({ id, searchText, contextSeq }: Candidate): boolean =>
    contexts.includes(contextSeq ?? 0) || Boolean(searchText?.includes(wanted)) || foldForSearch(id).includes(wanted);
  const possible = rows.filter(
    (row) => isSure(row) || (row.searchSignature && mayContain(row.searchSignature, wanted)),
  );
  const groups = possible.every(isSure) ? [{ rows: possible }] : inGroups(reader, possible);
  for await (const group of groups) {
    const unsure = group.rows.filter((row) => !isSure(row));
    const holding = (await statesOf(reader, unsure)).flatMap((state) =>
      searchTextOf(state).includes(wanted) ? state.id : [],
    );
    for (const row of group.rows)
      if (isSure(row) || holding.includes(row.id)) yield { seq: row.seq, id: row.id, settledSeq: row.settledSeq };
    await pacer.pauseIfDue();
  }
}

/** The newest `most` of the rows inside `where` that hold `q`, if there is one. In the inbox, a card's context counts too. */
export async function findMatches(
  reader: Client,
  { where, q, isInbox }: { where: Prisma.DecisionWhereInput; q?: string; isInbox?: boolean },
  pacer: Pacer,
  most?: number,
): Promise<Found[]> {
  const orderBy = { seq: "desc" } as const;
  const select = { seq: true, id: true, settledSeq: true } as const;
  if (q === undefined) return reader.decision.findMany({ where, select, orderBy, take: most });
  const wanted = foldForSearch(q);
  const contexts = isInbox ? await findWaitingContexts(reader, wanted) : [];
  const take = Math.min(CANDIDATES_AT_ONCE, 2 * (most ?? Infinity));
  const found: Found[] = [];
  for (let below: number | undefined; ;) {
    const rows = await reader.decision.findMany({
      where: { AND: [where, candidatesFor(q, wanted, contexts), { seq: { lt: below } }] },
      select: { ...select, searchText: true, searchSignature: true, contextSeq: true },
      orderBy,
      take,
    });
    for await (const row of confirm(reader, rows, wanted, contexts, pacer)) if (found.push(row) === most) return found;
    if (rows.length < take) return found;
    below = rows.at(-1)?.seq;
    await pacer.pauseIfDue();
  }
}
