import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import type { ChainPosition } from "@/lib/core/record/chain";
import { compactPostgresql } from "./compaction/postgresql";
import {
  ADD_TO_EXISTING,
  BYTE_COLUMNS,
  type Client,
  type Database,
  type NewRows,
  type Query,
  type Transaction,
} from "./database";
import { PrismaClient } from "./generated/postgresql/client";
import { migrations } from "./generated/postgresql/migrations";
import { type Connected, connectToPostgresql } from "./postgresql-connection";
import { migrate } from "./upgrade/migrate";
import type { Session } from "./upgrade/session";

const MIGRATION_LOCK = 0x5a750;

function queryThrough(connection: pg.Client | pg.Pool): Query {
  return async <Row>(sql: string, values: unknown[] = []) => {
    let count = 0;
    const { rows } = await connection.query(
      sql.replaceAll("?", () => `$${++count}`),
      values,
    );
    return rows as Row[];
  };
}

function sessionOn({ client, schema }: Connected): Session {
  return {
    query: queryThrough(client),
    runScript: async (sql) => void (await client.query(sql)),
    async exclusively(work) {
      // A new table goes to the first schema on the path, which need not be the one that holds the record.
      await client.query(`BEGIN; SET LOCAL search_path = ${pg.escapeIdentifier(schema)}`);
      await client.query("SELECT pg_advisory_xact_lock($1)", [MIGRATION_LOCK]);
      const result = await work();
      await client.query("COMMIT");
      return result;
    },
    // The old events go with their table's files.
    compact: async () => void (await client.query('VACUUM (FULL, ANALYZE) "Decision"')),
  };
}

/** JSON that PostgreSQL can read as rows of a table. */
function asRecords(rows: Record<string, unknown>[]): string {
  const columns = Object.keys(rows[0] ?? {}).filter((column) => BYTE_COLUMNS.has(column));
  for (const row of rows) for (const column of columns) row[column] &&= `\\x${row[column]}`;
  return JSON.stringify(rows);
}

/** One round trip, however many rows there are. */
async function append(tx: Transaction, rows: NewRows, head: ChainPosition): Promise<void> {
  const tables = (Object.entries(rows) as [string, Record<string, unknown>[]][]).filter(([, some]) => some.length > 0);
  const inserts = tables.map(([table], at) => {
    const orAdd = ADD_TO_EXISTING[table] ?? "";
    return `"new${table}" AS (
      INSERT INTO "${table}" SELECT * FROM json_populate_recordset(NULL::"${table}", $${at + 3}::json) ${orAdd}
    )`;
  });
  await tx.$executeRawUnsafe(
    `WITH ${inserts.join()} UPDATE "ChainHead" SET "seq" = $1, "hash" = $2`,
    head.seq,
    head.hash,
    ...tables.map(([, some]) => asRecords(some)),
  );
}

/**
 * A server that freezes while it holds the chain's head must not stop the others for good. The time limit is set here
 * and not on connecting, because a pooler refuses start-up settings.
 */
function lockHead(tx: Transaction): Promise<ChainPosition[]> {
  return tx.$queryRaw`
    UPDATE "ChainHead" SET "seq" = "seq"
    WHERE set_config('idle_in_transaction_session_timeout', '20s', true) IS NOT NULL RETURNING "seq", "hash"`;
}

async function sizeOf(read: Query, schema: string): Promise<number> {
  const [total] = await read<{ bytes: string }>(
    `SELECT SUM(pg_total_relation_size(pg_class.oid)) AS bytes FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
     WHERE relkind = 'r' AND nspname = ?`,
    [schema],
  );
  return Number(total?.bytes);
}

function clientOn(pool: pg.Pool, schema: string): Client {
  const adapter = new PrismaPg(pool, { schema, disposeExternalPool: true });
  return new PrismaClient({ adapter }) as unknown as Client;
}

export async function openPostgresql(url: string): Promise<Database> {
  const connected = await connectToPostgresql(url);
  try {
    await migrate(sessionOn(connected), migrations);
  } finally {
    // This rolls back a transaction that failed.
    await connected.client.end();
  }
  const { config, schema } = connected;
  const poolOf = (max: number): pg.Pool => new pg.Pool({ ...config, query_timeout: 30_000, max });
  const readPool = poolOf(8);
  const [reader, writeClient] = [clientOn(readPool, schema), clientOn(poolOf(2), schema)];
  const close = async (): Promise<void> => {
    await reader.$disconnect();
    await writeClient.$disconnect();
  };
  const read = queryThrough(readPool);
  return {
    provider: "postgresql",
    reader,
    read,
    writeClient,
    lockHead,
    append,
    size: () => sizeOf(read, schema),
    compact: (betweenCommits) => compactPostgresql(config, schema, betweenCommits),
    close,
  };
}
