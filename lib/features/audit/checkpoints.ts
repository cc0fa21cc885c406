import type { Checkpoint, CheckpointPage, PublicKeys } from "@/lib/contract/audit";
import type { Person } from "@/lib/core/actor";
import type { ChainPosition } from "@/lib/core/record/chain";
import { openCheckpoint, signCheckpoint, type SigningKey, signingKeyFrom, toJwk } from "@/lib/core/record/checkpoint";
import { secondsAfter } from "@/lib/core/time";
import type { App } from "@/lib/http/app";
import { lastingSecret, SECRET_CHANGED } from "@/lib/features/secret/standing";
import type { Commit } from "@/lib/record/commit";
import type { Transaction } from "@/lib/record/database";
import { findEventsOfType } from "@/lib/record/events";
import { isChainBroken, requireIntactHead } from "./verify-record";
import {
  findCheckpoint,
  findCheckpoints,
  findEventHash,
  findHead,
  findLatestCheckpoint,
  findSigningKeys,
  insertCheckpoint,
} from "./queries";

const EVERY_SECONDS = 3600;
const QUICK_TO_VERIFY = 50_000;

/** The latest checkpoint that this key signed, if the chain still passes through it. */
async function lastSigned({ store }: App, { publicKey }: SigningKey): Promise<ChainPosition | null> {
  const latest = await findLatestCheckpoint(store.reader, { publicKey });
  const signed = latest && (await openCheckpoint(latest.jws, [publicKey]));
  return signed && (await findEventHash(store.reader, signed.seq)) === signed.hash ? signed : null;
}

/** A signature vouches for the record, so what it newly covers is verified first, and all of a short record. */
async function verifiedHead(app: App, key: SigningKey, reader?: Person): Promise<ChainPosition> {
  return requireIntactHead(
    app,
    app.store.feed.seq > QUICK_TO_VERIFY ? await lastSigned(app, key) : null,
    "it was not signed",
    reader,
  );
}

async function sign(app: App, commit: Commit, key: SigningKey, { seq, hash }: ChainPosition): Promise<Checkpoint> {
  const chain = app.store.chainId;
  const existing = await findCheckpoint(commit.tx, seq, toJwk(key.publicKey).kid);
  if (existing) return { chain, ...existing };

  const checkpoint = await signCheckpoint({ chain, seq, hash, at: new Date().toISOString() }, key);
  const { chain: _chain, ...row } = checkpoint;
  await insertCheckpoint(commit.tx, { ...row, publicKey: key.publicKey });
  await app.announce("checkpoint.signed", commit, checkpoint);
  return checkpoint;
}

/** Signs the chain's head. It is no event itself, so a chain that has not grown keeps the checkpoint that it has. */
export async function makeCheckpoint(app: App, reader?: Person): Promise<Checkpoint> {
  const key = signingKeyFrom(await lastingSecret(app));
  const head = await verifiedHead(app, key, reader);
  return app.store.write((commit) => sign(app, commit, key, head));
}

async function isDue(database: Transaction, now: string): Promise<boolean> {
  const head = await findHead(database);
  const latest = await findLatestCheckpoint(database, { seq: { gt: 0 } });
  return head.seq > (latest?.seq ?? 0) && (latest === null || now >= secondsAfter(latest.at, EVERY_SECONDS));
}

export async function makeCheckpointIfDue(app: App, now = new Date().toISOString()): Promise<void> {
  // A broken chain waits for the next verification, and is not read again every minute.
  if (isChainBroken(app) || !(await isDue(app.store.reader, now))) return;
  const key = signingKeyFrom(await lastingSecret(app));
  const head = await verifiedHead(app, key);
  // Asked again under the chain's lock, so that of several servers only one signs.
  await app.store.write(async (commit) => (await isDue(commit.tx, now)) && sign(app, commit, key, head));
}

export async function listCheckpoints(
  { store }: App,
  { limit = 50, cursor }: { limit?: number; cursor?: string },
): Promise<CheckpointPage> {
  const rows = await findCheckpoints(store.reader, cursor === undefined ? undefined : Number(cursor), limit + 1);
  const items = rows.slice(0, limit).map((row) => ({ chain: store.chainId, ...row }));
  return { items, nextCursor: rows.length > limit ? String(items.at(-1)?.seq) : null };
}

/** Today's key first, then every key that has signed. One whose secret was replaced says where its signatures end. */
export async function listPublicKeys({ store, config }: App): Promise<PublicKeys> {
  const used = await findSigningKeys(store.reader);
  const change = (await findEventsOfType(store.reader, [SECRET_CHANGED])).at(-1);
  const today = config.isSecretMissing ? [] : [signingKeyFrom(config.secret)];
  const keys = [...new Set([...today, ...used].map(({ publicKey }) => publicKey))].map(toJwk);
  return {
    keys: keys.map((key) => {
      const lastSeq = used.find(({ publicKey }) => publicKey === key.x)?.lastSeq ?? 0;
      return change && key.kid !== change.data?.kid && lastSeq < change.seq ? { ...key, retiredAfter: lastSeq } : key;
    }),
  };
}
