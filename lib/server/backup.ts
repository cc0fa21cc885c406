import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import Sqlite from "better-sqlite3";
import { type Environment, readStorage } from "./config";

function snapshot(source: string, target: string): void {
  const unfinished = `${target}.unfinished`;
  const connection = new Sqlite(source, { readonly: true });
  try {
    // One read transaction: it holds up no writer, and unlike the backup API it never restarts when one commits.
    connection.prepare("VACUUM INTO ?").run(unfinished);
    chmodSync(unfinished, 0o600);
    renameSync(unfinished, target);
  } finally {
    connection.close();
    rmSync(unfinished, { force: true });
  }
}

/** Makes `folder` a data folder of its own. The database arrives last, so a folder that has one is complete. */
export function backUp(environment: Environment, folder: string): { hasSecret: boolean } {
  const { dataDir, database } = readStorage(environment);
  if (database.provider !== "sqlite") {
    throw new Error("This backs up SQLite. For PostgreSQL use pg_dump, and keep SAYSO_SECRET with the dump.");
  }
  if (!existsSync(database.file))
    throw new Error(`${dataDir} holds no database. Set SAYSO_DATA_DIR as the server has it.`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (readdirSync(folder).length > 0)
    throw new Error(`${folder} is not empty. Name a new folder: nothing is overwritten.`);

  const secretFile = join(dataDir, "secret");
  const secret =
    environment.SAYSO_SECRET?.trim() || (existsSync(secretFile) ? readFileSync(secretFile, "utf8").trim() : "");
  if (secret) writeFileSync(join(folder, "secret"), `${secret}\n`, { mode: 0o600, flush: true });
  snapshot(database.file, join(folder, basename(database.file)));
  return { hasSecret: secret !== "" };
}
