import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { queryPostgresql } from "./postgresql";

export type Provider = "sqlite" | "postgresql";

/** The databases that this run can test on. */
export const PROVIDERS: Provider[] = process.env.SAYSO_TEST_DATABASE_URL ? ["sqlite", "postgresql"] : ["sqlite"];

export interface Storage {
  provider: Provider;
  dataDir: string;
  /** The settings that point a server or a command at it. */
  env: Record<string, string>;
  /** Runs SQL behind Sayso's back, to look at rows or to tamper with them. */
  sql(statement: string): Promise<Record<string, unknown>[]>;
  remove(): Promise<void>;
}

function querySqlite(file: string, sql: string): Record<string, unknown>[] {
  const connection = new Sqlite(file);
  try {
    if (/^\s*select/i.test(sql)) return connection.prepare<[], Record<string, unknown>>(sql).all();
    connection.exec(sql);
    return [];
  } finally {
    connection.close();
  }
}

/** An empty data folder, and on PostgreSQL an empty database. */
export async function createStorage(
  provider: Provider = "sqlite",
  serverUrl = process.env.SAYSO_TEST_DATABASE_URL ?? "",
): Promise<Storage> {
  const dataDir = mkdtempSync(join(tmpdir(), "sayso-"));
  const removeFolder = async (): Promise<void> => rmSync(dataDir, { recursive: true, force: true });
  if (provider === "sqlite") {
    const env = { SAYSO_DATA_DIR: dataDir, SAYSO_DATABASE_URL: "" };
    return {
      provider,
      dataDir,
      env,
      sql: async (sql) => querySqlite(join(dataDir, "sayso.db"), sql),
      remove: removeFolder,
    };
  }
  const name = `sayso_${randomUUID().replaceAll("-", "")}`;
  await queryPostgresql(serverUrl, `CREATE DATABASE ${name}`);
  const url = Object.assign(new URL(serverUrl), { pathname: name }).href;
  return {
    provider,
    dataDir,
    env: { SAYSO_DATA_DIR: dataDir, SAYSO_DATABASE_URL: url, SAYSO_SECRET: randomUUID() },
    sql: (sql) => queryPostgresql(url, sql),
    remove: () => queryPostgresql(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`).then(removeFolder),
  };
}
