import { setTimeout as sleep } from "node:timers/promises";
import type { Status } from "@/lib/contract/decision";
import type { DecisionState } from "@/lib/core/decision/state";
import type { Client, Transaction } from "./database";
import { Prisma } from "./generated/sqlite/client";
import { IDS_IN_A_QUERY, ofContext, statesOf } from "./states";

/** Once parsed, a state can take twenty times its stored size. */
const GROUP_BYTES = 2 * 1024 ** 2;
/** Another caller's request needs several turns of the event loop, and would meet a full group in each. */
const REST_MS = 15;

/** The length of each decision's events and context, unpacked. */
export async function sizesOf(reader: Transaction, ids: readonly string[]): Promise<Map<string, number>> {
  const rows = await reader.$queryRaw<{ id: string; bytes: number | bigint | null }[]>`
    SELECT "decisionId" AS "id",
      SUM(COALESCE((SELECT "size" FROM "Content" c WHERE c."seq" = e."seq"), 0) + COALESCE(${ofContext("size")}, 0)) AS "bytes"
    FROM "Event" e WHERE "decisionId" IN (${Prisma.join(ids)}) GROUP BY "decisionId"`;
  return new Map(rows.map(({ id, bytes }) => [id, Number(bytes)]));
}

/** The rows in their order, as many at a time as are safe to hold in memory together. */
export async function* inGroups<Row extends { id: string }>(
  reader: Transaction,
  rows: Row[],
): AsyncGenerator<{ rows: Row[]; bytes: number }> {
  for (let at = 0; at < rows.length; at += IDS_IN_A_QUERY) {
    const some = rows.slice(at, at + IDS_IN_A_QUERY);
    const sizes = await sizesOf(
      reader,
      some.map(({ id }) => id),
    );
    let group = { rows: [] as Row[], bytes: 0 };
    for (const row of some) {
      const size = sizes.get(row.id) ?? 0;
      if (group.rows.length > 0 && group.bytes + size > GROUP_BYTES) {
        yield group;
        group = { rows: [], bytes: 0 };
        await sleep(REST_MS);
      }
      group.rows.push(row);
      group.bytes += size;
    }
    yield group;
  }
}

export async function firstGroupOf<Row extends { id: string }>(reader: Transaction, rows: Row[]): Promise<Row[]> {
  for await (const group of inGroups(reader, rows)) return group.rows;
  return [];
}

/** A failure, as on a damaged decision, is thrown only once the others have had their turn. */
export async function forEachInGroups(
  reader: Client,
  rows: { id: string }[],
  work: (id: string) => Promise<unknown>,
): Promise<void> {
  const failures: unknown[] = [];
  for await (const group of inGroups(reader, rows))
    await Promise.all(group.rows.map(({ id }) => work(id).catch((error: unknown) => failures.push(error))));
  if (failures.length > 0) throw failures[0];
}

/** As `statesOf`, for any number of rows. Memory stays flat if the caller keeps only a little of each. */
export async function* eachState(
  reader: Client,
  rows: { id: string }[],
  status?: Status,
): AsyncGenerator<DecisionState> {
  for await (const group of inGroups(reader, rows)) yield* await statesOf(reader, group.rows, status);
}

/** What `pick` takes from each decision that matches, oldest first. Undefined leaves one out. */
export async function pickFromDecisions<Picked>(
  reader: Client,
  where: Omit<Prisma.DecisionWhereInput, "status"> & { status?: Status },
  pick: (state: DecisionState) => Picked | undefined,
): Promise<Picked[]> {
  const rows = await reader.decision.findMany({ where, select: { id: true }, orderBy: { seq: "asc" } });
  const picked: (Picked | undefined)[] = [];
  for await (const state of eachState(reader, rows, where.status)) picked.push(pick(state));
  return picked.filter((item) => item !== undefined);
}
