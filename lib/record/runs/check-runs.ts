import { runDigestOf } from "@/lib/core/decision/erased";
import type { Transaction } from "@/lib/record/database";
import { Prisma, type Run } from "@/lib/record/generated/sqlite/client";
import { Pacer } from "@/lib/record/pacer";
import { type AnyTable, compareRows, type Difference } from "@/lib/record/projections/differences";
import { type Comparison, summaryOf } from "@/lib/record/projections/summary-of";
import type { Store } from "@/lib/record/store";
import { RUN_COUNTS } from "./run-counts";

const TABLE: AnyTable = { model: "Run", key: ["agentId", "digest"] };
const CALLS_IN_A_RANGE = 2000;

function withNumbers(row: Run): Run {
  for (const column of [...RUN_COUNTS, "lastSeq"] as const) row[column] = Number(row[column]);
  return row;
}

async function recountRuns(client: Transaction, among: Prisma.Sql): Promise<Run[]> {
  const rows = await client.$queryRaw<Run[]>`
    SELECT "runId", "agentId", MIN("project") AS "project", MAX("seq") AS "lastSeq",
      COUNT(*) AS "calls",
      COUNT(*) FILTER (WHERE COALESCE("decidedBy", '') <> 'rule') AS "asked",
      COUNT(*) FILTER (WHERE "status" = 'pending') AS "waiting",
      COUNT(*) FILTER (WHERE "status" = 'denied') AS "denied",
      COUNT(*) FILTER (WHERE "outcome" = 'failed') AS "failed"
    FROM "Decision" WHERE ${among} AND "erasedAt" IS NULL GROUP BY "runId", "agentId"`;
  return rows.map((row) => withNumbers({ ...row, digest: runDigestOf(row.runId) }));
}

async function compareRuns(client: Transaction, among: Prisma.Sql, lastSeq: number): Promise<Difference[]> {
  const stored = await client.$queryRaw<Run[]>`SELECT * FROM "Run" WHERE ${among}`;
  return compareRows(TABLE, lastSeq, await recountRuns(client, among), stored.map(withNumbers));
}

/** Ranges that cover every possible runId, each with few enough calls for one short query, or else with one long run. */
async function* comparisons({ reader, feed }: Store, abandoned?: AbortSignal): AsyncGenerator<Comparison> {
  const pacer = new Pacer(feed, abandoned);
  for (let after: string | undefined = ""; after !== undefined;) {
    const [last]: { runId: string }[] = await reader.$queryRaw`
      SELECT "runId" FROM "Decision" WHERE "runId" > ${after} ORDER BY "runId" LIMIT 1 OFFSET ${CALLS_IN_A_RANGE}`;
    const range = Prisma.sql`"runId" > ${after} ${last ? Prisma.sql`AND "runId" <= ${last.runId}` : Prisma.empty}`;
    yield (client) => compareRuns(client, range, feed.seq);
    after = last?.runId;
    await pacer.pause();
  }
}

export const RUN_ROWS = summaryOf(comparisons);
