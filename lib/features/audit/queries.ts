import type { ChainPosition } from "@/lib/core/record/chain";
import type { Transaction } from "@/lib/record/database";
import { toHex } from "@/lib/record/events";
import type { Checkpoint, Prisma } from "@/lib/record/generated/sqlite/client";
import { IDS_IN_A_QUERY } from "@/lib/record/states";

const SHOWN = { seq: true, hash: true, at: true, kid: true, jws: true } as const;

type ShownCheckpoint = Pick<Checkpoint, keyof typeof SHOWN>;

/** As its head row has it. */
export function findHead(client: Transaction): Promise<ChainPosition> {
  return client.chainHead.findUniqueOrThrow({ where: { id: 1 } });
}

export async function findEventHash(client: Transaction, seq: number): Promise<string | null> {
  const event = await client.event.findUnique({ where: { seq }, select: { hash: true } });
  return event && toHex(event.hash);
}

export function findCheckpoint(client: Transaction, seq: number, kid: string): Promise<ShownCheckpoint | null> {
  return client.checkpoint.findUnique({ where: { seq_kid: { seq, kid } }, select: SHOWN });
}

export function findLatestCheckpoint(
  client: Transaction,
  where: Prisma.CheckpointWhereInput,
): Promise<Checkpoint | null> {
  return client.checkpoint.findFirst({ where, orderBy: { seq: "desc" } });
}

/** Newest first, without that of the empty chain. */
export function findCheckpoints(
  client: Transaction,
  belowSeq: number | undefined,
  take: number,
): Promise<ShownCheckpoint[]> {
  return client.checkpoint.findMany({
    where: { seq: { gt: 0, lt: belowSeq } },
    select: SHOWN,
    orderBy: [{ seq: "desc" }, { at: "desc" }],
    take,
  });
}

/** Every key that has signed, and the last event that it signed for. */
export async function findSigningKeys(client: Transaction): Promise<{ publicKey: string; lastSeq: number }[]> {
  const groups = await client.checkpoint.groupBy({ by: ["publicKey"], _max: { seq: true } });
  return groups.map(({ publicKey, _max }) => ({ publicKey, lastSeq: _max.seq ?? 0 }));
}

export async function insertCheckpoint(tx: Transaction, data: Prisma.CheckpointCreateInput): Promise<void> {
  await tx.checkpoint.create({ data });
}

/** A decision and all that `retryOf` joins it to, or as many of them as one query can name. */
export async function findTries(client: Transaction, id: string): Promise<string[]> {
  const rows = await client.$queryRaw<{ id: string }[]>`
    WITH RECURSIVE "earlier" AS (
      SELECT "id", "retryOf" FROM "Decision" WHERE "id" = ${id}
      UNION SELECT d."id", d."retryOf" FROM "earlier" JOIN "Decision" d ON d."id" = "earlier"."retryOf"
    ), "tries" AS (
      SELECT "id" FROM "earlier"
      UNION SELECT d."id" FROM "tries" JOIN "Decision" d ON d."retryOf" = "tries"."id"
    )
    SELECT "id" FROM "tries" LIMIT ${IDS_IN_A_QUERY}`;
  return rows.map((row) => row.id);
}

/** Those inside `where` that retry one of these, oldest first. */
export async function findRetries(
  client: Transaction,
  ids: string[],
  where: Prisma.DecisionWhereInput,
): Promise<{ id: string; retryOf: string }[]> {
  const rows = await client.decision.findMany({
    where: { AND: [where, { retryOf: { in: ids } }] },
    select: { id: true, seq: true, retryOf: true },
    take: IDS_IN_A_QUERY,
  });
  return rows.sort((a, b) => a.seq - b.seq).flatMap(({ id, retryOf }) => (retryOf === null ? [] : { id, retryOf }));
}

/** The ids of those who have answered in these projects, from the dashboard's sums. */
export async function findAnswerers(client: Transaction, projects: string[]): Promise<string[]> {
  const sums = await client.dailySum.groupBy({ by: ["key"], where: { kind: "answers", project: { in: projects } } });
  return sums.flatMap(({ key }) => JSON.parse(key).person ?? []);
}
