import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import Sqlite from "better-sqlite3";
import type { Database } from "./database";
import { PrismaClient } from "./generated/sqlite/client";
import { migrations } from "./generated/sqlite/migrations";
import { Inserter } from "./inserter";
import { CREATE_LEDGER, dueMigrations, READ_LEDGER } from "./migrations";

function migrate(file: string): void {
  const connection = new Sqlite(file, { timeout: 30_000 });
  try {
    // Prisma's migrations change a table by copying and dropping it, and the pragma has no effect in a transaction.
    connection.pragma("foreign_keys = OFF");
    // Only a new database takes this. Two rows of a typical decision do not fit in the default page of 4 KiB.
    connection.pragma("page_size = 8192");
    const applyDue = connection.transaction(() => {
      connection.exec(CREATE_LEDGER);
      for (const { name, sql } of dueMigrations(
        migrations,
        connection.prepare<[], { name: string }>(READ_LEDGER).all(),
      )) {
        connection.exec(sql);
        connection.prepare("INSERT INTO _migrations (name) VALUES (?)").run(name);
      }
    });
    applyDue.immediate();
    connection.pragma("journal_mode = WAL");
  } finally {
    connection.close();
  }
}

export async function openSqlite(file: string): Promise<Database> {
  migrate(file);
  const inserter = new Inserter();
  const writeClient = new PrismaClient({ adapter: inserter.watch(new PrismaBetterSqlite3({ url: file })) });
  // At the default, NORMAL, a power cut can lose a commit that was already acknowledged.
  await writeClient.$queryRawUnsafe("PRAGMA synchronous = FULL");
  // A client has one connection, so a read through the writer's would see its uncommitted rows.
  const reader = new PrismaClient({ adapter: new PrismaBetterSqlite3({ url: file, readonly: true }) });
  return { provider: "sqlite", reader, writeClient, inserter };
}
