import { setImmediate } from "node:timers/promises";
import type { AuditEvent } from "@/lib/contract/audit";
import type { EventType, SettingsEventType } from "@/lib/contract/events/catalogue";
import { GENESIS_HASH } from "@/lib/core/record/chain";
import { unpackContent } from "./content";
import type { Client, Transaction } from "./database";
import type { Feed } from "./feed";
import { type Event as EventRow, Prisma } from "./generated/sqlite/client";
import { Pacer } from "./pacer";

const WINDOW_EVENTS = 200;
const WINDOW_BYTES = 200_000;
const SEQS_IN_A_QUERY = 500;

const BODY = Prisma.sql`(SELECT c."body" FROM "Content" c WHERE c."seq" = e."seq")`;

type JoinedRow = EventRow & { type: EventType; prev: Uint8Array | null; body: Uint8Array | null };

export function toHex(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString("hex");
}

function toAuditEvent({ seq, at, type, actor, decisionId, dataHash, prev, hash, body }: JoinedRow): AuditEvent {
  return {
    v: 1,
    seq: Number(seq),
    at,
    type,
    actor,
    decisionId,
    dataHash: toHex(dataHash),
    // An event that has lost the one before it then fails to verify, as it should.
    prev: prev ? toHex(prev) : GENESIS_HASH,
    hash: toHex(hash),
    data: body && unpackContent(body),
  };
}

/** Whole events, oldest first. The condition calls the event `e`. One whose content is gone has null for its data. */
async function readWhere(client: Transaction, condition: Prisma.Sql, body = BODY): Promise<AuditEvent[]> {
  const rows = await client.$queryRaw<JoinedRow[]>`
    SELECT e.*, (SELECT p."hash" FROM "Event" p WHERE p."seq" = e."seq" - 1) AS "prev", ${body} AS "body"
    FROM "Event" e WHERE ${condition}`;
  // Sorting here leaves the database free to use the index that suits the condition.
  return rows.map(toAuditEvent).sort((a, b) => a.seq - b.seq);
}

/** Those of these events that exist, oldest first. */
export async function readEvents(client: Transaction, seqs: number[], { withData = true } = {}): Promise<AuditEvent[]> {
  const sorted = seqs.toSorted((a, b) => a - b);
  const events: AuditEvent[] = [];
  for (let at = 0; at < sorted.length; at += SEQS_IN_A_QUERY) {
    const some = Prisma.join(sorted.slice(at, at + SEQS_IN_A_QUERY));
    events.push(...(await readWhere(client, Prisma.sql`e."seq" IN (${some})`, withData ? BODY : Prisma.raw("NULL"))));
  }
  return events;
}

/** These events, in windows that are small in bytes. Other requests get their turn between windows. */
export async function* readInTurn(
  client: Transaction,
  seqs: number[],
  first: "oldest" | "newest" = "oldest",
): AsyncGenerator<AuditEvent[]> {
  const sorted = seqs.toSorted((a, b) => (first === "oldest" ? a - b : b - a));
  for (let at = 0; at < sorted.length; at += SEQS_IN_A_QUERY) {
    const unread = sorted.slice(at, at + SEQS_IN_A_QUERY);
    const sizes = await client.content.findMany({ where: { seq: { in: unread } }, select: { seq: true, size: true } });
    const sizeOf = new Map(sizes.map(({ seq, size }) => [seq, size]));
    while (unread.length > 0) {
      let [count, bytes] = [0, 0];
      while (count < unread.length && bytes < WINDOW_BYTES) bytes += sizeOf.get(unread[count++] ?? 0) ?? 0;
      const events = await readEvents(client, unread.splice(0, count));
      yield first === "oldest" ? events : events.reverse();
      await setImmediate();
    }
  }
}

export function readEventsOfDecisions(client: Transaction, ids: string[], afterSeq = 0): Promise<AuditEvent[]> {
  // The sum keeps the database from reading the whole chain after that event by its seq.
  return readWhere(client, Prisma.sql`e."decisionId" IN (${Prisma.join(ids)}) AND e."seq" + 0 > ${afterSeq}`);
}

/** Only in the commit of a `decision.erased` or a `run.erased` that lists them, or the record no longer verifies. */
export async function deleteContent(tx: Transaction, seqs: number[]): Promise<void> {
  for (let at = 0; at < seqs.length; at += SEQS_IN_A_QUERY)
    await tx.content.deleteMany({ where: { seq: { in: seqs.slice(at, at + SEQS_IN_A_QUERY) } } });
}

/** For rare events that belong to no decision, oldest first. */
export function findEventsOfType(client: Transaction, types: SettingsEventType[]): Promise<AuditEvent[]> {
  return readWhere(
    client,
    Prisma.sql`e."decisionId" IS NULL AND e."n" IS NULL AND e."type" IN (${Prisma.join(types)})`,
  );
}

/** Every event past `afterSeq` and up to `lastSeq`, in order, in windows that are small in both count and bytes. */
export async function* scanEvents(
  { reader, feed }: { reader: Client; feed: Feed },
  lastSeq: number,
  abandoned?: AbortSignal,
  afterSeq = 0,
): AsyncGenerator<AuditEvent[]> {
  const pacer = new Pacer(feed, abandoned);
  for (let after = afterSeq; ;) {
    const events = await readWhere(
      reader,
      Prisma.sql`e."seq" > ${after} AND e."seq" <= (
        SELECT MAX("seq") FROM (
          SELECT "seq", SUM("bytes") OVER (ORDER BY "seq") - "bytes" AS "before" FROM (
            SELECT n."seq", COALESCE((SELECT c."size" FROM "Content" c WHERE c."seq" = n."seq"), 0) AS "bytes"
            FROM "Event" n WHERE n."seq" > ${after} AND n."seq" <= ${lastSeq} ORDER BY n."seq" LIMIT ${WINDOW_EVENTS}
          ) AS "sizes"
        ) AS "totals" WHERE "before" < ${WINDOW_BYTES}
      )`,
    );
    const last = events.at(-1);
    if (!last) return;
    after = last.seq;
    yield events;
    await pacer.pause();
  }
}

/** As `scanEvents`, but it reads on to any erasure made meanwhile, which accounts for data that was found missing. */
export async function* scanThroughErasures(
  store: { reader: Client; feed: Feed },
  lastSeq: number,
  abandoned?: AbortSignal,
  afterSeq = 0,
): AsyncGenerator<AuditEvent[]> {
  let lacksData = false;
  for await (const events of scanEvents(store, lastSeq, abandoned, afterSeq)) {
    lacksData ||= events.some(({ data }) => data === null);
    yield events;
  }
  if (!lacksData) return;
  const erasure = await store.reader.event.findFirst({
    where: { seq: { gt: lastSeq }, type: { in: ["decision.erased", "run.erased"] } },
    select: { seq: true },
    orderBy: { seq: "desc" },
  });
  if (erasure) yield* scanThroughErasures(store, erasure.seq, abandoned, lastSeq);
}

/** Where the chain ends: as its head row has it, and as the events themselves do. */
export async function readChainEnd({
  reader,
}: {
  reader: Client;
}): Promise<{ seq: number; hash: string; lastSeq: number }> {
  const { seq, hash } = await reader.chainHead.findUniqueOrThrow({ where: { id: 1 } });
  const last = await reader.event.findFirst({ select: { seq: true }, orderBy: { seq: "desc" } });
  return { seq, hash, lastSeq: last?.seq ?? 0 };
}
