import { GENESIS_HASH } from "@/lib/core/record/chain";
import { Cache } from "./cache";
import type { Client, Database, DatabaseLocation, Provider, Query } from "./database";
import { Definitions } from "./definitions";
import { KeptDirectory } from "./directory";
import { StorageFailure, WriteConflict } from "./errors";
import { Feed } from "./feed";
import { IdempotencyKeys } from "./idempotency";
import { newId } from "./ids";
import { RecentStates } from "./recent-states";
import { type Job, Writer } from "./writer";

export interface Store {
  provider: Provider;
  /** Names this hash chain in its checkpoints. */
  chainId: string;
  /** Sees only what is committed. Every write goes through `write`. */
  reader: Client;
  write<T>(job: Job<T>): Promise<T>;
  /** When the last write failed for want of a disk to write to, by the monotonic clock. */
  diskFailedAt(): number | null;
  /** In bytes, without the log. */
  size(): Promise<number>;
  /** Rewrites the files without what was deleted, while writes wait. False if a reader kept some of it in them. */
  compact(): Promise<boolean>;
  feed: Feed;
  states: RecentStates;
  idempotencyKeys: IdempotencyKeys;
  cache: Cache;
  definitions: Definitions;
  directory: KeptDirectory;
  /** Finishes the queued writes first. */
  close(): Promise<void>;
}

const MAX_ATTEMPTS = 50;

/** Connects, and applies the migrations that are due. */
async function openDatabase(location: DatabaseLocation): Promise<Database> {
  return location.provider === "sqlite"
    ? (await import("./sqlite")).openSqlite(location.file)
    : (await import("./postgresql")).openPostgresql(location.url);
}

function failAsStorage(error: unknown): never {
  throw new StorageFailure(error);
}

export async function openStore(location: DatabaseLocation): Promise<Store> {
  const database = await openDatabase(location);
  const { provider, reader, writeClient } = database;
  await writeClient.$executeRaw`
    INSERT INTO "ChainHead" ("id", "chainId", "seq", "hash") VALUES (1, ${newId("chain")}, 0, ${GENESIS_HASH})
    ON CONFLICT DO NOTHING`;
  const { chainId, seq } = await reader.chainHead.findUniqueOrThrow({ where: { id: 1 } });
  const read: Query = (sql, values) => database.read(sql, values).catch(failAsStorage) as Promise<never[]>;
  const feed = new Feed(read, seq);
  const states = new RecentStates(reader, feed);
  const writer = new Writer(database, (changes, changed) => {
    feed.publish(changes);
    // The agents that these changes wake then need no query. If the feed stands elsewhere, another process has written.
    // A state may also hold a context that a later job of the same commit erased.
    const isCurrent = feed.seq === changes.at(-1)?.seq && !changes.some(({ type }) => type === "run.erased");
    if (isCurrent) for (const state of changed) states.keep(state);
  });
  const cache = new Cache(feed);
  return {
    provider,
    chainId,
    reader,
    write: (job) => writer.write(job),
    diskFailedAt: () => writer.diskFailedAt,
    size: () => database.size(),
    compact: () => database.compact((work) => writer.betweenCommits(work)),
    feed,
    states,
    idempotencyKeys: new IdempotencyKeys(read),
    cache,
    directory: new KeptDirectory(reader, cache),
    definitions: new Definitions(reader),
    async close() {
      await writer.idle();
      await database.close();
    },
  };
}

/** The reader cannot see queued writes, so two commands can both pass their checks. The loser starts again. */
export async function retryOnConflict<T>(store: Store, loadDecideCommit: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await loadDecideCommit();
    } catch (error) {
      if (!(error instanceof WriteConflict) || attempt === MAX_ATTEMPTS) throw error;
      await store.feed.catchUp();
    }
  }
}
