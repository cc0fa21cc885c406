import { setImmediate as nextTurn } from "node:timers/promises";
import type { DecisionFilter } from "@/lib/contract/listing";
import type { DecisionState } from "@/lib/core/decision/state";
import { stateOf } from "./decisions";
import type { Prisma } from "./generated/sqlite/client";
import { foldForSearch } from "./search-text";
import type { Store } from "./store";

export interface DecisionQuery extends DecisionFilter {
  /** What the caller may see. */
  scope: { agentId?: string; projects?: string[] | null };
}

export interface StatePage {
  states: DecisionState[];
  nextCursor: string | null;
}

/** A SQLite query blocks the thread, so one that no index answers looks at this many events' worth at a time. */
const SCAN_WINDOW = 2000;

export function decisionWhere(query: DecisionQuery): Prisma.DecisionWhereInput {
  const { scope, status, project, agent, runId, risk, decidedBy, q, from, to } = query;
  return {
    agentId: scope.agentId,
    project: { equals: project, in: scope.projects ?? undefined },
    agentName: agent,
    status,
    runId,
    risk,
    decidedBy,
    createdAt: { gte: from, lte: to },
    searchText: q === undefined ? undefined : { contains: foldForSearch(q) },
  };
}

function needsScan({ scope, status, runId, ...unindexed }: DecisionQuery): boolean {
  if (runId !== undefined || status === "pending") return false;
  return Boolean(scope.projects) || Object.values(unindexed).some((value) => value !== undefined);
}

/** Newest first, by keyset. */
export async function listDecisions(
  store: Store,
  query: DecisionQuery,
  limit: number,
  cursor?: string,
): Promise<StatePage> {
  const where = decisionWhere(query);
  const window = needsScan(query) ? SCAN_WINDOW : Infinity;
  const rows: { seq: number; state: string }[] = [];
  for (
    let below = Math.min(Number(cursor ?? Infinity), store.feed.seq + 1);
    below > 1 && rows.length <= limit;
    below -= window
  ) {
    const found = await store.reader.decision.findMany({
      where: { ...where, seq: { lt: below, gte: Math.max(0, below - window) } },
      select: { seq: true, state: true },
      orderBy: { seq: "desc" },
      take: limit + 1 - rows.length,
    });
    rows.push(...found);
    await nextTurn();
  }
  const page = rows.slice(0, limit);
  return { states: page.map(stateOf), nextCursor: rows.length > limit ? String(page.at(-1)?.seq) : null };
}
