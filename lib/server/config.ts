import { randomBytes } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { z } from "zod";
import { word } from "@/lib/contract/fields";
import { validate } from "@/lib/core/validate";
import type { Config } from "@/lib/services/app";

export type Environment = Record<string, string | undefined>;

const count = z.coerce.number("Expected a whole number").int().min(0);

const settingsSchema = z.object({
  PORT: count.max(65_535).default(4100),
  SAYSO_HOST: z.string().default("127.0.0.1"),
  SAYSO_DATA_DIR: z.string().default("~/.sayso"),
  SAYSO_DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//i, "Expected a postgresql:// URL. Leave it unset for SQLite.")
    .optional(),
  SAYSO_PUBLIC_URL: z
    .url({ protocol: /^https?$/, error: "Expected an address such as https://sayso.example.com", abort: true })
    .refine((url) => new URL(url).pathname === "/", "Sayso needs a host of its own: leave out the path")
    .optional(),
  SAYSO_SECRET: z.string().optional(),
  SAYSO_RATE_LIMIT: count.default(6000),
  SAYSO_MAX_PENDING: count.default(1000),
  SAYSO_ALLOW_PRIVATE_DESTINATIONS: z.stringbool("Expected true or false").default(false),
  SAYSO_LOG_LEVEL: word(["debug", "info", "warn", "error", "silent"]).default("info"),
});

type Settings = z.infer<typeof settingsSchema>;

function readSettings(environment: Environment): Settings {
  const given = Object.entries(environment).map(([name, value]) => [name, value?.trim() || undefined]);
  return validate(settingsSchema, Object.fromEntries(given));
}

function dataDirOf(settings: Settings): string {
  return resolve(settings.SAYSO_DATA_DIR.replace(/^~(?=$|[/\\])/, homedir()));
}

/** Where the data is. The data folder is made if SQLite needs it. */
export function readStorage(environment: Environment): Pick<Config, "dataDir" | "database"> {
  const settings = readSettings(environment);
  const dataDir = dataDirOf(settings);
  if (settings.SAYSO_DATABASE_URL)
    return { dataDir, database: { provider: "postgresql", url: settings.SAYSO_DATABASE_URL } };
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  return { dataDir, database: { provider: "sqlite", file: join(dataDir, "sayso.db") } };
}

function storedSecret(dataDir: string): string {
  const file = join(dataDir, "secret");
  if (!existsSync(file)) {
    // Linking a finished file is atomic, so two first starts agree on one secret and neither reads half of it.
    const draft = `${file}.${process.pid}`;
    writeFileSync(draft, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flush: true });
    try {
      linkSync(draft, file);
    } catch (error) {
      if (!existsSync(file)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(file, "utf8").trim();
}

function localUrl(host: string, port: number): string {
  const name = ["0.0.0.0", "::"].includes(host) ? "localhost" : host;
  return `http://${name.includes(":") ? `[${name}]` : name}:${port}`;
}

export function readAddress(environment: Environment): Pick<Config, "host" | "port"> {
  const { SAYSO_HOST: host, PORT: port } = readSettings(environment);
  return { host, port };
}

export function readConfig(environment: Environment): Config {
  const settings = readSettings(environment);
  const storage = readStorage(environment);
  const { SAYSO_HOST: host, PORT: port } = settings;
  if (storage.database.provider === "postgresql" && !settings.SAYSO_SECRET) {
    throw new Error("With PostgreSQL, set SAYSO_SECRET, the same on every server. `openssl rand -hex 32` makes one.");
  }
  return {
    ...storage,
    host,
    port,
    publicUrl: new URL(settings.SAYSO_PUBLIC_URL ?? localUrl(host, port)).origin,
    secret: settings.SAYSO_SECRET ?? storedSecret(storage.dataDir),
    rateLimit: settings.SAYSO_RATE_LIMIT,
    maxPending: settings.SAYSO_MAX_PENDING,
    allowPrivateDestinations: settings.SAYSO_ALLOW_PRIVATE_DESTINATIONS,
    logLevel: settings.SAYSO_LOG_LEVEL,
  };
}
