import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import Sqlite from "better-sqlite3";
import type { ChainPosition } from "@/lib/core/record/chain";
import { compactSqlite } from "./compaction/sqlite";
import { ADD_TO_EXISTING, BYTE_COLUMNS, type Database, type NewRows, type Query, type Transaction } from "./database";
import { PrismaClient } from "./generated/sqlite/client";
import { migrations } from "./generated/sqlite/migrations";
import { prepareFiles } from "./sqlite-files";
import { migrate } from "./upgrade/migrate";
import type { Session } from "./upgrade/session";

function queryThrough(prepare: (sql: string) => Sqlite.Statement): Query {
  return async <Row>(sql: string, values: unknown[] = []) => {
    const statement = prepare(sql);
    if (statement.reader) return statement.all(values) as Row[];
    statement.run(values);
    return [];
  };
}

function sessionOn(connection: Sqlite.Database): Session {
  return {
    query: queryThrough((sql) => connection.prepare(sql)),
    runScript: async (sql) => void connection.exec(sql),
    async exclusively(work) {
      connection.exec("BEGIN IMMEDIATE");
      const result = await work();
      connection.exec("COMMIT");
      return result;
    },
    compact: async () => void connection.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"),
  };
}

async function upgrade(file: string): Promise<void> {
  const connection = new Sqlite(file, { timeout: 30_000 });
  try {
    // Prisma's migrations change a table by copying and dropping it, and the pragma has no effect in a transaction.
    connection.pragma("foreign_keys = OFF");
    // Only a new database takes this. Larger pages waste less room at their ends.
    connection.pragma("page_size = 8192");
    // This comes first, so that an upgrade which is cut short does not leave what looks like a backup.
    connection.pragma("journal_mode = WAL");
    await migrate(sessionOn(connection), migrations);
  } finally {
    // This rolls back a transaction that failed.
    connection.close();
  }
}

/** The rows of a table travel as one JSON value, since Prisma's cost goes by the number of values. */
async function append(tx: Transaction, rowsByTable: NewRows, head: ChainPosition): Promise<void> {
  for (const [table, rows] of Object.entries(rowsByTable) as [string, object[]][]) {
    if (!rows[0]) continue;
    // The rows of a table are all built in one place, so their keys are in one order.
    const columns = Object.keys(rows[0]);
    const values = columns.map((column, at) => (BYTE_COLUMNS.has(column) ? `unhex(value->>${at})` : `value->>${at}`));
    // Without a WHERE, SQLite would read the ON as that of a join.
    const orAdd = table in ADD_TO_EXISTING ? `WHERE true ${ADD_TO_EXISTING[table]}` : "";
    await tx.$executeRawUnsafe(
      `INSERT INTO "${table}" ("${columns.join('","')}") SELECT ${values.join()} FROM jsonb_each(?) ${orAdd}`,
      JSON.stringify(rows.map(Object.values)),
    );
  }
  await tx.$executeRaw`UPDATE "ChainHead" SET "seq" = ${head.seq}, "hash" = ${head.hash}`;
}

async function lockHead(tx: Transaction): Promise<ChainPosition[]> {
  const heads = await tx.$queryRaw<ChainPosition[]>`UPDATE "ChainHead" SET "seq" = "seq" RETURNING "seq", "hash"`;
  return heads.map(({ seq, hash }) => ({ seq: Number(seq), hash }));
}

export async function openSqlite(file: string): Promise<Database> {
  prepareFiles(file);
  await upgrade(file);
  const writeClient = new PrismaClient({ adapter: new PrismaBetterSqlite3({ url: file }) });
  // At the default, NORMAL, a power cut can lose a commit that was already acknowledged.
  await writeClient.$queryRawUnsafe("PRAGMA synchronous = FULL");
  // What is deleted is overwritten, which clears nearly all of an erased decision without a compaction.
  await writeClient.$queryRawUnsafe("PRAGMA secure_delete = ON");
  // A client has one connection, so a read through the writer's would see its uncommitted rows.
  const reader = new PrismaClient({ adapter: new PrismaBetterSqlite3({ url: file, readonly: true }) });
  const connection = new Sqlite(file, { readonly: true });
  // Only a few fixed statements come this way.
  const statements: Record<string, Sqlite.Statement> = {};
  const read = queryThrough((sql) => (statements[sql] ??= connection.prepare(sql)));
  const close = async (): Promise<void> => {
    connection.close();
    await reader.$disconnect();
    // The last connection folds the log into the database, and only one that can write is able to.
    await writeClient.$disconnect();
  };
  const pragma = (name: string): number => Number(connection.pragma(name, { simple: true }));
  return {
    provider: "sqlite",
    reader,
    read,
    writeClient,
    lockHead,
    append,
    size: async () => pragma("page_count") * pragma("page_size"),
    compact: (betweenCommits) => betweenCommits(() => compactSqlite(file)),
    close,
  };
}
