import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import type { Client, Database } from "./database";
import { PrismaClient } from "./generated/postgresql/client";
import { migrations } from "./generated/postgresql/migrations";
import { Inserter } from "./inserter";
import { CREATE_LEDGER, dueMigrations, READ_LEDGER } from "./migrations";

const MIGRATION_LOCK = 0x5a750;
const TIMEOUTS = { connectionTimeoutMillis: 5000, keepAlive: true };

async function migrate(connectionString: string): Promise<void> {
  const connection = new pg.Client({ connectionString, ...TIMEOUTS });
  await connection.connect();
  try {
    await connection.query("BEGIN");
    await connection.query("SELECT pg_advisory_xact_lock($1)", [MIGRATION_LOCK]);
    await connection.query(CREATE_LEDGER);
    for (const { name, sql } of dueMigrations(migrations, (await connection.query(READ_LEDGER)).rows)) {
      await connection.query(sql);
      await connection.query("INSERT INTO _migrations (name) VALUES ($1)", [name]);
    }
    await connection.query("COMMIT");
  } finally {
    await connection.end();
  }
}

function adapterFor(pool: pg.PoolConfig): PrismaPg {
  return new PrismaPg({ ...TIMEOUTS, query_timeout: 30_000, ...pool });
}

export async function openPostgresql(connectionString: string): Promise<Database> {
  await migrate(connectionString);
  const inserter = new Inserter();
  // A server that freezes while it holds the chain's head must not stop the others for good.
  const writeAdapter = adapterFor({ connectionString, max: 2, idle_in_transaction_session_timeout: 20_000 });
  return {
    provider: "postgresql",
    reader: new PrismaClient({ adapter: adapterFor({ connectionString, max: 8 }) }) as unknown as Client,
    writeClient: new PrismaClient({ adapter: inserter.watch(writeAdapter) }) as unknown as Client,
    inserter,
  };
}
