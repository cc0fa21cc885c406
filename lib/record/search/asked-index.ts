// The index of decisions that waited for a person and no longer do. The database keeps it in step with their rows: see
// the migration that makes it. It says which rows may have each run of three characters, and not where.
import type { DecisionFilter } from "@/lib/contract/listing";
import { Prisma } from "@/lib/record/generated/sqlite/client";
import type { Store } from "@/lib/record/store";
import { foldForSearch } from "./text";

/** As in the migration. PostgreSQL uses a partial index only for a query that repeats its condition. */
export const IS_INDEXED = Prisma.sql`"status" <> 'pending' AND COALESCE("decidedBy", '') <> 'rule' AND "searchText" IS NOT NULL`;
/** As in the migration. */
export const INDEXED_TEXT = Prisma.sql`"id" || ' ' || "searchText"`;

export function trigramsOf(text: string): Set<string> {
  const characters = [...text];
  return new Set(characters.slice(2).map((last, at) => `${characters[at]}${characters[at + 1]}${last}`));
}

/** For SQLite's MATCH. */
export function quoted(trigram: string): string {
  return `"${trigram.replaceAll('"', '""')}"`;
}

/** Every id begins with `dec_`, whose last character is not folded there. So what may be its start is left off. */
function lookedUp(q: string): string {
  return foldForSearch(q).replace(/^(?:dec|ec|c)?\ue05f/, "");
}

/** Whether all that the filter can match is among `candidatesBelow`. */
export function isIndexed({ q, status, decidedBy, observed, minSeconds, maxSeconds }: DecisionFilter): boolean {
  const wasAsked =
    decidedBy === "person" ||
    status === "expired" ||
    (status === "cancelled" && observed === "false") ||
    (minSeconds ?? maxSeconds) !== undefined;
  return wasAsked && decidedBy !== "rule" && q !== undefined && trigramsOf(lookedUp(q)).size > 0;
}

function lookUp({ provider }: Store, wanted: string, below: number, most: number): Prisma.Sql {
  if (provider === "sqlite") {
    const all = [...trigramsOf(wanted)].map(quoted).join(" ");
    return Prisma.sql`
      SELECT rowid AS "seq" FROM asked_index WHERE asked_index MATCH ${all} AND rowid < CAST(${below} AS INTEGER)
      ORDER BY rowid DESC LIMIT ${most}`;
  }
  // Materialized, or the planner would walk the rows in order and work out the trigrams of each.
  return Prisma.sql`
    WITH "found" AS MATERIALIZED (
      SELECT "seq" FROM "Decision"
      WHERE ${IS_INDEXED} AND trigram_hashes(${INDEXED_TEXT}) @> trigram_hashes(${wanted})
    )
    SELECT "seq" FROM "found" WHERE "seq" < ${below} ORDER BY "seq" DESC LIMIT ${most}`;
}

/** Long texts are not in the index. They are all candidates, for their signatures to rule out. */
function longOnes(decidedBy: Prisma.Sql, below: number, most: number): Prisma.Sql {
  // Ordered as their own index is, so that the planner does not walk every row instead.
  return Prisma.sql`
    SELECT "seq" FROM "Decision" WHERE "searchSignature" IS NOT NULL AND ${decidedBy} AND "seq" < ${below}
    ORDER BY "decidedBy" DESC, "seq" DESC LIMIT ${most}`;
}

/** The seqs of the newest decisions that were put to a person and may hold `q`. */
export async function candidatesBelow(store: Store, q: string, below: number, most: number): Promise<number[]> {
  const rows = await store.reader.$queryRaw<{ seq: number | bigint }[]>`
    SELECT "seq" FROM (${lookUp(store, lookedUp(q), below, most)}) AS "short"
    UNION ALL SELECT "seq" FROM (${longOnes(Prisma.sql`"decidedBy" = 'person'`, below, most)}) AS "answered"
    UNION ALL SELECT "seq" FROM (${longOnes(Prisma.sql`"decidedBy" IS NULL`, below, most)}) AS "unanswered"
    ORDER BY "seq" DESC LIMIT ${most}`;
  return rows.map(({ seq }) => Number(seq));
}
