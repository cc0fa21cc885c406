import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { freePort, PORTS } from "./ports";

const DEBIAN_FOLDER = "/usr/lib/postgresql";

export function findPostgresql(): string | undefined {
  const debian = existsSync(DEBIAN_FOLDER)
    ? readdirSync(DEBIAN_FOLDER).map((version) => join(DEBIAN_FOLDER, version, "bin"))
    : [];
  const folders = [...debian, ...(process.env.PATH ?? "").split(delimiter)];
  return folders.find((folder) => ["initdb", "postgres"].every((program) => existsSync(join(folder, program))));
}

export async function queryPostgresql(url: string, sql: string): Promise<Record<string, unknown>[]> {
  const client = new pg.Client(url);
  // The query that is under way reports a broken connection.
  client.on("error", () => {});
  await client.connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

/** PostgreSQL refuses to run as root. */
export function unprivilegedUser(): { uid?: number; gid?: number } {
  const idOf = (flag: string): number => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : {};
}

export interface Cluster {
  url: string;
  folder: string;
  hasExited(): boolean;
  /** Stops it as a crash would: the next start recovers from the log. */
  crash(): Promise<void>;
  start(): Promise<void>;
  remove(): Promise<void>;
}

/** A cluster of its own, in a temporary folder and on a free loopback port. With `tls` it signs its own certificate. */
export async function startCluster({ tls = false, env = {}, ports = PORTS } = {}): Promise<Cluster> {
  const bin = findPostgresql();
  if (!bin) throw new Error("PostgreSQL's initdb and postgres were not found on PATH.");
  const folder = mkdtempSync(join(tmpdir(), "sayso-postgresql-"));
  const options = { ...unprivilegedUser(), cwd: folder, stdio: "ignore" as const };
  if (options.uid && options.gid) chownSync(folder, options.uid, options.gid);
  execFileSync(
    join(bin, "initdb"),
    ["-D", folder, "-U", "sayso", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"],
    options,
  );
  if (tls) {
    const key = ["-newkey", "rsa:2048", "-nodes", "-keyout", "server.key"];
    execFileSync("openssl", ["req", "-x509", ...key, "-out", "server.crt", "-subj", "/CN=elsewhere"], options);
  }
  const port = await freePort(ports);
  const url = `postgresql://sayso@127.0.0.1:${port}/postgres`;
  let server: ChildProcess;

  async function start(): Promise<void> {
    server = spawn(
      join(bin!, "postgres"),
      ["-D", folder, "-p", String(port), "-h", "127.0.0.1", "-k", "", "-N", "300", ...(tls ? ["-l"] : [])],
      { ...options, env: { ...process.env, ...env } },
    );
    while (!(await queryPostgresql(url, "SELECT 1").catch(() => false))) {
      if (server.exitCode !== null) throw new Error("PostgreSQL did not start.");
      await sleep(50);
    }
  }

  async function crash(): Promise<void> {
    if (server.exitCode === null && server.kill("SIGQUIT")) await once(server, "exit");
  }

  await start();
  const hasExited = (): boolean => server.exitCode !== null || server.signalCode !== null;
  const remove = (): Promise<void> => crash().then(() => rmSync(folder, { recursive: true, force: true }));
  return { url, folder, hasExited, start, crash, remove };
}
