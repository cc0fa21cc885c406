import type { ChainPosition } from "@/lib/core/record/chain";
import type {
  Content,
  DailyRepeat,
  DailySum,
  Decision,
  Event,
  Prisma,
  PrismaClient,
  Run,
  RunText,
} from "./generated/sqlite/client";
import { RUN_COUNTS } from "./runs/run-counts";

// Both clients are generated from one set of models, so SQLite's types serve for PostgreSQL's too.
export type Client = PrismaClient;
export type Transaction = Prisma.TransactionClient;
export type Provider = "sqlite" | "postgresql";

/** Bytes as hexadecimal text, since new rows travel as JSON. */
type InHex<Row> = {
  [Column in keyof Row]: Uint8Array<ArrayBuffer> extends Row[Column]
    ? string | Extract<Row[Column], null>
    : Row[Column];
};

/** What a commit inserts at its end, by table. */
export interface NewRows {
  Event: InHex<Event>[];
  Content: InHex<Content>[];
  Decision: InHex<Decision>[];
  RunText: RunText[];
  /** These are added to the row with the same key, if there is one. */
  DailySum: DailySum[];
  DailyRepeat: DailyRepeat[];
  Run: Run[];
}

export const ADD_TO_EXISTING: Partial<Record<string, string>> = {
  DailySum: `ON CONFLICT ("kind", "day", "project", "key") DO UPDATE SET "count" = "DailySum"."count" + excluded."count"`,
  DailyRepeat: `ON CONFLICT ("fingerprint", "day", "project") DO UPDATE
    SET "total" = "DailyRepeat"."total" + excluded."total", "approved" = "DailyRepeat"."approved" + excluded."approved"`,
  Run: `ON CONFLICT ("runId", "agentId") DO UPDATE
    SET ${RUN_COUNTS.map((count) => `"${count}" = "Run"."${count}" + excluded."${count}"`).join()},
    "lastSeq" = CASE WHEN excluded."lastSeq" > 0 THEN excluded."lastSeq" ELSE "Run"."lastSeq" END`,
};

export const BYTE_COLUMNS = new Set(["dataHash", "hash", "body", "keyDigest", "requestDigest"]);

/** Plain SQL through the driver itself, with `?` for each value. */
export type Query = <Row>(sql: string, values?: unknown[]) => Promise<Row[]>;

/** Runs work that no commit of this process may overlap. */
export type BetweenCommits = <T>(work: () => Promise<T>) => Promise<T>;

export interface Database {
  provider: Provider;
  /** Sees only what is committed. Never write through it. */
  reader: Client;
  /** For the few reads that every request makes, where Prisma's work would cost more than the database's. */
  read: Query;
  /** The writer's own. */
  writeClient: Client;
  /** Takes the lock that orders this commit among those of other processes. */
  lockHead(tx: Transaction): Promise<ChainPosition[]>;
  /** Inserts the rows and moves the chain's head, with a few statements however many rows there are. */
  append(tx: Transaction, rows: NewRows, head: ChainPosition): Promise<void>;
  /** In bytes, without the log. */
  size(): Promise<number>;
  /** Rewrites the files without what was deleted. False if a reader kept some of it in them. */
  compact(betweenCommits: BetweenCommits): Promise<boolean>;
  close(): Promise<void>;
}

export type DatabaseLocation = { provider: "sqlite"; file: string } | { provider: "postgresql"; url: string };
