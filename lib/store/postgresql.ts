import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import type { Client, Database } from "./database";
import { Driver, queryRows } from "./driver";
import { PrismaClient } from "./generated/postgresql/client";
import { migrations } from "./generated/postgresql/migrations";
import { CREATE_LEDGER, dueMigrations, READ_LEDGER } from "./migrations";

const MIGRATION_LOCK = 0x5a750;
const TIMEOUTS = { connectionTimeoutMillis: 5000, keepAlive: true };

/** One round trip with five parameters, however many rows there are. */
const APPEND = `
  WITH "events" AS (INSERT INTO "Event" SELECT * FROM json_populate_recordset(NULL::"Event", $1)),
    "decisions" AS (INSERT INTO "Decision" SELECT * FROM json_populate_recordset(NULL::"Decision", $2)),
    "states" AS (INSERT INTO "DecisionState" SELECT * FROM json_populate_recordset(NULL::"DecisionState", $3))
  UPDATE "ChainHead" SET "seq" = $4, "hash" = $5`;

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
  const [readDriver, writeDriver] = [new Driver(), new Driver()];
  const readAdapter = adapterFor({ connectionString, max: 8 });
  // A server that freezes while it holds the chain's head must not stop the others for good.
  const writeAdapter = adapterFor({ connectionString, max: 2, idle_in_transaction_session_timeout: 20_000 });
  return {
    provider: "postgresql",
    reader: new PrismaClient({ adapter: readDriver.watch(readAdapter) }) as unknown as Client,
    readDriver,
    writeClient: new PrismaClient({ adapter: writeDriver.watch(writeAdapter) }) as unknown as Client,
    writeDriver,
    async append(rows, head) {
      const tables = [rows.Event, rows.Decision, rows.DecisionState].map((table) => JSON.stringify(table));
      await queryRows(writeDriver.transaction, APPEND, [...tables, head.seq, head.hash]);
    },
  };
}
