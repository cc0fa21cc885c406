import type { Prisma, PrismaClient } from "./generated/sqlite/client";
import type { Inserter } from "./inserter";

// Both clients are generated from one set of models, so SQLite's types serve for PostgreSQL's too.
export type Client = PrismaClient;
export type Transaction = Prisma.TransactionClient;
export type Provider = "sqlite" | "postgresql";

export interface Database {
  provider: Provider;
  /** Sees only what is committed. Never write through it. */
  reader: Client;
  /** The writer's own. */
  writeClient: Client;
  inserter: Inserter;
}

export type DatabaseLocation = { provider: "sqlite"; file: string } | { provider: "postgresql"; url: string };

/** Connects, and applies the migrations that are due. */
export async function openDatabase(location: DatabaseLocation): Promise<Database> {
  return location.provider === "sqlite"
    ? (await import("./sqlite")).openSqlite(location.file)
    : (await import("./postgresql")).openPostgresql(location.url);
}
