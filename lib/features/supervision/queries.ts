import { NO_OWNER } from "@/lib/contract/owner";
import type { RunContext } from "@/lib/contract/run-context";
import { type RunListQuery, type RunState, WORKING_SECONDS } from "@/lib/contract/runs";
import { OWNED_AGENT_PREFIX } from "@/lib/core/actor";
import { secondsAfter } from "@/lib/core/time";
import type { Sight } from "@/lib/features/decisions/sight";
import type { RunName } from "@/lib/features/runs/queries";
import type { Client } from "@/lib/record/database";
import { Prisma, type Run } from "@/lib/record/generated/sqlite/client";
import { Pacer, SCAN_WINDOW } from "@/lib/record/pacer";
import { readTexts } from "@/lib/record/runs/run-texts";
import { foldForSearch } from "@/lib/record/search/text";
import type { Store } from "@/lib/record/store";

/** A stretch of the chain holds far fewer runs than decisions. */
const WINDOWS_AT_ONCE = 5;

export type RunRow = Run & { agentName: string; state: RunState; lastId: string; lastAt: string };
export type RunQuery = Omit<RunListQuery, "limit" | "cursor"> & { scope: Sight; runId?: string };

// These are subqueries, since a join would tempt the planner away from the order of the runs.
const LAST_AT = Prisma.sql`(SELECT d."createdAt" FROM "Decision" d WHERE d."seq" = r."lastSeq")`;
const AGENT_NAME = Prisma.sql`(SELECT a."name" FROM "Agent" a WHERE a."id" = r."agentId")`;
const LAST_ID = Prisma.sql`(SELECT d."id" FROM "Decision" d WHERE d."seq" = r."lastSeq")`;

function stateOfRun(): Prisma.Sql {
  return Prisma.sql`COALESCE(
    (SELECT h."state" FROM "RunHold" h WHERE h."agentId" = r."agentId" AND h."digest" = r."digest" AND h."state" <> 'resumed'),
    CASE WHEN r."waiting" > 0 THEN 'waiting'
      WHEN ${LAST_AT} > ${secondsAfter(new Date().toISOString(), -WORKING_SECONDS)} THEN 'working' ELSE 'idle' END)`;
}

function mentions(q: string): Prisma.Sql {
  const pattern = `%${foldForSearch(q)}%`;
  return Prisma.sql`(r."runId" = ${q}
    OR REPLACE(LOWER(r."runId" || ' ' || ${AGENT_NAME}), '_', ${foldForSearch("_")}) LIKE ${pattern}
    OR (SELECT COUNT(*) FROM "RunText" t
      WHERE t."runId" = r."runId" AND t."agentId" = r."agentId" AND t."searchText" LIKE ${pattern}) > 0)`;
}

const IS_UNOWNED = Prisma.sql`r."agentId" NOT LIKE ${`${OWNED_AGENT_PREFIX}%`}`;

function belongsTo(owner: string): Prisma.Sql {
  if (owner === NO_OWNER) return IS_UNOWNED;
  return Prisma.sql`r."agentId" IN (SELECT a."id" FROM "Agent" a JOIN "User" u ON u."id" = a."ownerId" WHERE u."email" = ${owner})`;
}

function conditionsOf({ directory }: Store, { scope, runId, agent, owner, project, state, q }: RunQuery): Prisma.Sql[] {
  return [
    scope.agentId !== undefined && Prisma.sql`r."agentId" = ${scope.agentId}`,
    // No project has an empty name, and SQL takes no empty list.
    scope.projects && Prisma.sql`r."project" IN (${Prisma.join(["", ...scope.projects])})`,
    // Being a guest on one of its cards does not show a run.
    scope.approver && Prisma.sql`(${IS_UNOWNED} OR r."agentId" IN (${Prisma.join(["", ...scope.approver.agentIds])}))`,
    runId !== undefined && Prisma.sql`r."runId" = ${runId}`,
    agent !== undefined &&
      Prisma.sql`(${AGENT_NAME} = ${agent} OR r."agentId" IN (${Prisma.join(["", ...directory.latest.agentIdsCalled(agent)])}))`,
    owner !== undefined && belongsTo(owner),
    project !== undefined && Prisma.sql`r."project" = ${project}`,
    state !== undefined && Prisma.sql`${stateOfRun()} = ${state}`,
    q !== undefined && mentions(q),
  ].flatMap((condition) => condition || []);
}

async function selectRuns(reader: Client, conditions: Prisma.Sql[], most: number): Promise<RunRow[]> {
  const rows = await reader.$queryRaw<RunRow[]>`
    SELECT r.*, ${AGENT_NAME} AS "agentName", ${stateOfRun()} AS "state", ${LAST_ID} AS "lastId", ${LAST_AT} AS "lastAt" FROM "Run" r
    WHERE ${Prisma.join(conditions, " AND ")} AND ${LAST_ID} IS NOT NULL ORDER BY r."lastSeq" DESC LIMIT ${most}`;
  return rows.map((row) => ({ ...row, lastSeq: Number(row.lastSeq) }));
}

/** For a query with a `runId`, which an index answers. */
export function findRuns(store: Store, query: RunQuery & { runId: string }, most: number): Promise<RunRow[]> {
  return selectRuns(store.reader, conditionsOf(store, query), most);
}

/** The most recently active first, of those whose latest call is before `below`. A filter works through the chain in steps. */
export async function listRuns(
  store: Store,
  query: RunQuery,
  { most, below }: { most: number; below?: number },
  abandoned?: AbortSignal,
): Promise<RunRow[]> {
  const conditions = conditionsOf(store, query);
  const window = conditions.length === 0 ? Infinity : WINDOWS_AT_ONCE * SCAN_WINDOW[store.provider];
  const pacer = new Pacer(store.feed, abandoned);
  const rows: RunRow[] = [];
  for (let end = below; end !== 0 && rows.length < most;) {
    const start = Math.max(0, Math.min(end ?? Infinity, store.feed.seq) - window);
    // The first page has no top, or a run that has just made a call would be missing from it.
    const top = end === undefined ? Prisma.empty : Prisma.sql`AND r."lastSeq" < ${end}`;
    const stretch = Prisma.sql`r."lastSeq" >= ${start} ${top}`;
    rows.push(...(await selectRuns(store.reader, [stretch, ...conditions], most - rows.length)));
    end = start;
    await pacer.pauseIfDue();
  }
  return rows;
}

/** The context that each of these runs stored last, for those that have any. */
export async function findLastContexts(reader: Client, runs: RunRow[]): Promise<Map<RunRow, RunContext>> {
  if (runs.length === 0) return new Map();
  const rows = await reader.$queryRaw<(RunName & { seq: number })[]>`
    SELECT "runId", "agentId", MAX("seq") AS "seq" FROM "RunText"
    WHERE "runId" IN (${Prisma.join(runs.map(({ runId }) => runId))}) AND "searchText" IS NOT NULL
    GROUP BY "runId", "agentId"`;
  const seqs = runs.map((run) =>
    Number(rows.find((row) => row.runId === run.runId && row.agentId === run.agentId)?.seq ?? 0),
  );
  const texts = await readTexts(reader, seqs.filter(Boolean));
  return new Map(
    runs.flatMap((run, at) => {
      const text = texts.get(seqs[at] ?? 0);
      return text?.type === "run.described" ? [[run, text.data.context]] : [];
    }),
  );
}

/** Oldest first. */
export async function findWaiting(
  reader: Client,
  { agentId, runId }: RunName,
  most?: number,
): Promise<{ id: string }[]> {
  // A plain order, or condition on the agent, would draw the query to a far larger index.
  return reader.$queryRaw`
    SELECT "id" FROM "Decision" WHERE "runId" = ${runId} AND "status" = 'pending' AND "agentId" || '' = ${agentId}
    ORDER BY "seq" + 0 ${most === undefined ? Prisma.empty : Prisma.sql`LIMIT ${most}`}`;
}

/** The runs that have something waiting, and have ever been paused or stopped. */
export function findSteeredAndWaiting(reader: Client): Promise<RunName[]> {
  return reader.$queryRaw`
    SELECT r."agentId", r."runId" FROM "Run" r
    WHERE r."runId" IN (SELECT "runId" FROM "Decision" WHERE "status" = 'pending')
      AND EXISTS (SELECT 1 FROM "RunHold" h WHERE h."agentId" = r."agentId" AND h."digest" = r."digest")`;
}
