import type { Transaction } from "@/lib/record/database";
import { IS_OBSERVED, isObservedRow } from "@/lib/record/observed";

const ROWS_IN_A_QUERY = 2000;

export interface ObservedRow {
  seq: number;
  id: string;
  createdAt: string;
  cardKind: string | null;
}

/** An agent's observed calls since a time, newest first, a few at a time. */
export async function* observedSince(
  client: Transaction,
  agentId: string,
  from: string,
  lastSeq: number,
): AsyncGenerator<ObservedRow[]> {
  for (let through = lastSeq; ;) {
    const rows = await client.$queryRaw<ObservedRow[]>`
      SELECT "seq", "id", "createdAt", "cardKind" FROM "Decision"
      WHERE "agentId" = ${agentId} AND "seq" <= ${through} AND ${IS_OBSERVED} ORDER BY "seq" DESC LIMIT ${ROWS_IN_A_QUERY}`;
    yield rows.filter(({ createdAt }) => createdAt >= from).map((row) => ({ ...row, seq: Number(row.seq) }));
    const last = rows[ROWS_IN_A_QUERY - 1];
    if (!last || last.createdAt < from) return;
    through = Number(last.seq) - 1;
  }
}

/** When an agent's latest call was made, if that was observed. */
export async function stillObservedAt(client: Transaction, agentId: string): Promise<string | undefined> {
  const select = { status: true, decidedBy: true, createdAt: true };
  const latest = await client.decision.findFirst({ where: { agentId }, select, orderBy: { seq: "desc" } });
  return latest && isObservedRow(latest.status, latest.decidedBy) ? latest.createdAt : undefined;
}
