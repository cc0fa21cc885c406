import type { Checkpoint, CheckpointPage, PublicKeys } from "@/lib/contract/audit";
import { signCheckpoint, signingKeyFrom, toJwk } from "@/lib/core/audit/checkpoint";
import { secondsAfter } from "@/lib/core/decision/state";
import type { App } from "@/lib/services/app";
import { queueCheckpointNotice } from "@/lib/services/notifications/queue-notices";
import type { Batch } from "@/lib/store/batch";
import type { Transaction } from "@/lib/store/database";

const EVERY_SECONDS = 3600;
const SHOWN = { seq: true, hash: true, at: true, kid: true, jws: true } as const;

async function signHead(app: App, batch: Batch): Promise<Checkpoint> {
  const key = signingKeyFrom(app.config.secret);
  const { chainId: chain, seq, hash } = await batch.tx.chainHead.findUniqueOrThrow({ where: { id: 1 } });
  const where = { seq_kid: { seq, kid: toJwk(key.publicKey).kid } };
  const existing = await batch.tx.checkpoint.findUnique({ where, select: SHOWN });
  if (existing) return { chain, ...existing };

  const checkpoint = await signCheckpoint({ chain, seq, hash, at: new Date().toISOString() }, key);
  const { chain: _chain, ...row } = checkpoint;
  await batch.tx.checkpoint.create({ data: { ...row, publicKey: key.publicKey } });
  await queueCheckpointNotice(app, batch, checkpoint);
  return checkpoint;
}

/** Signs the chain's head. It is no event itself, so a chain that has not grown keeps the checkpoint that it has. */
export function makeCheckpoint(app: App): Promise<Checkpoint> {
  return app.store.write((batch) => signHead(app, batch));
}

async function isDue(database: Transaction, now: string): Promise<boolean> {
  const head = await database.chainHead.findUniqueOrThrow({ where: { id: 1 } });
  const latest = await database.checkpoint.findFirst({ orderBy: { seq: "desc" } });
  return head.seq > (latest?.seq ?? 0) && (latest === null || now >= secondsAfter(latest.at, EVERY_SECONDS));
}

export async function makeCheckpointIfDue(app: App, now = new Date().toISOString()): Promise<void> {
  if (!(await isDue(app.store.reader, now))) return;
  // Asked again under the chain's lock, so that of several servers only one signs.
  await app.store.write(async (batch) => (await isDue(batch.tx, now)) && signHead(app, batch));
}

export async function listCheckpoints(
  { store }: App,
  { limit = 50, cursor }: { limit?: number; cursor?: string },
): Promise<CheckpointPage> {
  const rows = await store.reader.checkpoint.findMany({
    where: { seq: { lt: cursor === undefined ? undefined : Number(cursor) } },
    select: SHOWN,
    orderBy: [{ seq: "desc" }, { at: "desc" }],
    take: limit + 1,
  });
  const items = rows.slice(0, limit).map((row) => ({ chain: store.chainId, ...row }));
  return { items, nextCursor: rows.length > limit ? String(items.at(-1)?.seq) : null };
}

/** Today's key first, then every key that has signed a checkpoint. */
export async function listPublicKeys({ store, config }: App): Promise<PublicKeys> {
  const used = await store.reader.checkpoint.groupBy({ by: ["publicKey"] });
  const publicKeys = new Set([signingKeyFrom(config.secret), ...used].map(({ publicKey }) => publicKey));
  return { keys: [...publicKeys].map(toJwk) };
}
