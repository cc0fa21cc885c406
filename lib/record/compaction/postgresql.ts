import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import type { BetweenCommits } from "@/lib/record/database";

/** The tables that hold anything of a decision's content. */
const TABLES = [
  "Content",
  "Decision",
  "Run",
  "RunText",
  "DailySum",
  "DailyRepeat",
  "ConfirmedValue",
  "BudgetUse",
  "Grant",
  "Delivery",
];
const LOCK_NOT_AVAILABLE = "55P03";
const ATTEMPTS = 100;
const PAUSE_MS = 50;

async function soon(attempt: () => Promise<boolean>): Promise<boolean> {
  for (let made = 0; made < ATTEMPTS; made++) {
    if (await attempt()) return true;
    await sleep(PAUSE_MS);
  }
  return false;
}

/** Even a full vacuum keeps a deleted row for as long as a transaction from before its deletion is open. */
async function outlastOlderTransactions(client: pg.Client): Promise<boolean> {
  const { rows } = await client.query<{ next: string }>("SELECT pg_snapshot_xmax(pg_current_snapshot()) AS next");
  return soon(async () => {
    const older = await client.query(
      `SELECT 1 FROM pg_stat_activity
       WHERE datname = current_database() AND age(backend_xmin) > age($1::xid8::xid)
         AND backend_type <> 'autovacuum worker'`,
      [rows[0]?.next],
    );
    return older.rowCount === 0;
  });
}

async function fileOf(client: pg.Client, table: string): Promise<unknown> {
  return (await client.query("SELECT pg_relation_filenode($1::regclass) AS file", [table])).rows[0]?.file;
}

/** It does not queue for its lock, since every query would then queue behind it for as long as a dump takes. */
async function rewrite(client: pg.Client, table: string, betweenCommits: BetweenCommits): Promise<boolean> {
  const before = await fileOf(client, table);
  return soon(async () => {
    await betweenCommits(() => client.query(`VACUUM (FULL, SKIP_LOCKED) ${table}`));
    return (await fileOf(client, table)) !== before;
  });
}

/** `ANALYZE` leaves the statistics of an empty table as they were. Giving each column its own type again drops them. */
async function forgetIfEmpty(client: pg.Client, table: string): Promise<boolean> {
  if ((await client.query(`SELECT 1 FROM ${table} LIMIT 1`)).rowCount !== 0) return true;
  const { rows } = await client.query<{ name: string }>(
    "SELECT attname AS name FROM pg_attribute WHERE attrelid = $1::regclass AND atttypid = 'text'::regtype",
    [table],
  );
  const changes = rows.map(({ name }) => `ALTER COLUMN ${pg.escapeIdentifier(name)} TYPE text`);
  if (changes.length === 0) return true;
  return soon(async () => {
    try {
      await client.query(`LOCK TABLE ${table} NOWAIT; ALTER TABLE ${table} ${changes.join()}`);
      return true;
    } catch (error) {
      if (error instanceof pg.DatabaseError && error.code === LOCK_NOT_AVAILABLE) return false;
      throw error;
    }
  });
}

/** A plain vacuum marks the room of dead rows as free, and leaves their bytes in it. False if something was in the way. */
export async function compactPostgresql(
  config: pg.ClientConfig,
  schema: string,
  betweenCommits: BetweenCommits,
): Promise<boolean> {
  const tables = TABLES.map((table) => `${pg.escapeIdentifier(schema)}."${table}"`);
  const client = new pg.Client(config);
  // The query that is under way reports a broken connection.
  client.on("error", () => {});
  await client.connect();
  try {
    // The planner's statistics quote sample values.
    await client.query(`ANALYZE ${tables.join()}`);
    for (const table of tables) if (!(await forgetIfEmpty(client, table))) return false;
    if (!(await outlastOlderTransactions(client))) return false;
    for (const table of tables) if (!(await rewrite(client, table, betweenCommits))) return false;
    // Only the database's owner may do this. Anyone else gets a warning.
    await client.query("VACUUM (FULL, SKIP_LOCKED) pg_statistic");
    return true;
  } finally {
    await client.end();
  }
}
