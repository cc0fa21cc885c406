import { type CreateCommand, oldestRememberedDenial } from "@/lib/core/decision/create";
import { isSettled } from "@/lib/core/decision/state";
import type { Transaction } from "@/lib/record/database";
import type { Decision, Prisma } from "@/lib/record/generated/sqlite/client";
import { pickFromDecisions } from "@/lib/record/state-groups";
import { IDS_IN_A_QUERY } from "@/lib/record/states";
import type { Store } from "@/lib/record/store";

type Where = Prisma.DecisionWhereInput;

export function findIds(
  client: Transaction,
  where: Where,
  page: { orderBy?: Prisma.DecisionOrderByWithRelationInput; take?: number } = {},
): Promise<{ id: string }[]> {
  return client.decision.findMany({ where, select: { id: true }, ...page });
}

export async function hasDecision(client: Transaction, where: Where): Promise<boolean> {
  return (await client.decision.findFirst({ where, select: { id: true } })) !== null;
}

export function findOrigin(client: Transaction, id: string): Promise<Pick<Decision, "agentId" | "batchId"> | null> {
  return client.decision.findUnique({ where: { id }, select: { agentId: true, batchId: true } });
}

/** Oldest first. */
export function findWaitingAfter(
  client: Transaction,
  project: string,
  seq: number,
  take: number,
): Promise<Pick<Decision, "id" | "seq" | "createdAt">[]> {
  return client.decision.findMany({
    where: { status: "pending", seq: { gt: seq }, project },
    select: { id: true, seq: true, createdAt: true },
    orderBy: { seq: "asc" },
    take,
  });
}

/** It reads only an index, and none of what the events hold. */
export async function countEventsOf(client: Transaction, ids: string[]): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  for (let at = 0; at < ids.length; at += IDS_IN_A_QUERY) {
    const where = { decisionId: { in: ids.slice(at, at + IDS_IN_A_QUERY) } };
    for (const { decisionId, _count } of await client.event.groupBy({ by: ["decisionId"], where, _count: true }))
      if (decisionId !== null) counts.set(decisionId, _count);
  }
  return counts;
}

/** People's recent denials, newest first. */
export async function denialsInRun(
  store: Store,
  agentId: string,
  runId: string | undefined,
): Promise<CreateCommand["runDenials"]> {
  if (runId === undefined) return [];
  return store.cache.get(`denials:${agentId}:${runId}`, ["decision.denied", "decision.erased"], async () => {
    const settledAt = { gt: oldestRememberedDenial(new Date().toISOString()) };
    const denials = await pickFromDecisions(
      store.reader,
      { runId, status: "denied", agentId, decidedBy: "person", settledAt },
      (state) =>
        isSettled(state)
          ? {
              fingerprint: state.fingerprint,
              at: state.settlement.at,
              note: state.settlement.note,
              decisionId: state.id,
            }
          : undefined,
    );
    return denials.sort((a, b) => b.at.localeCompare(a.at));
  });
}
