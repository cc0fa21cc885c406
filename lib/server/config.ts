import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { z } from "zod";
import { word } from "@/lib/contract/fields";
import { validate } from "@/lib/core/validate";
import type { Config, SignOnSettings } from "@/lib/http/app";
import {
  createSecretFile,
  isLongEnough,
  readSecretFile,
  requireNoChangeUnderWay,
  secretFileIn,
  SHORTEST_SECRET,
} from "./secret-file";

export type Environment = Record<string, string | undefined>;
type Storage = Pick<Config, "dataDir" | "database">;

/** The secret is null where a database has none beside it. Only the data can say whether it ever had one. */
export type GivenConfig = Omit<Config, "secret" | "isSecretMissing"> & { secret: string | null };

const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|\[?::1\]?)$/i;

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
  SAYSO_PROXIES: count.optional(),
  SAYSO_SECRET: z.string().optional(),
  SAYSO_RATE_LIMIT: count.default(6000),
  SAYSO_MAX_PENDING: count.default(1000),
  SAYSO_ALLOW_PRIVATE_DESTINATIONS: z.stringbool("Expected true or false").default(false),
  SAYSO_OIDC_ISSUER: z
    .url({ protocol: /^https?$/, error: "Expected an address such as https://accounts.example.com", abort: true })
    .transform((url) => new URL(url))
    .refine(({ protocol, hostname }) => protocol === "https:" || LOOPBACK.test(hostname), "Expected an https address")
    .transform(({ origin, pathname }) => origin + pathname.replace(/(\/\.well-known\/openid-configuration)?\/*$/, ""))
    .optional(),
  SAYSO_OIDC_CLIENT_ID: z.string().optional(),
  SAYSO_OIDC_CLIENT_SECRET: z.string().optional(),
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
export function readStorage(environment: Environment): Storage {
  const settings = readSettings(environment);
  const dataDir = dataDirOf(settings);
  if (settings.SAYSO_DATABASE_URL)
    return { dataDir, database: { provider: "postgresql", url: settings.SAYSO_DATABASE_URL } };
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  return { dataDir, database: { provider: "sqlite", file: join(dataDir, "sayso.db") } };
}

/** So that a command given the wrong folder does not make a new database there. */
export function requireDatabase({ dataDir, database }: Storage): void {
  if (database.provider === "sqlite" && !existsSync(database.file))
    throw new Error(`${dataDir} holds no database. Set SAYSO_DATA_DIR as the server has it.`);
}

function requireLongEnough(secret: string, where: string, fix: string): string {
  if (isLongEnough(secret)) return secret;
  throw new Error(
    `${where} has under ${SHORTEST_SECRET} characters, so it could be guessed and checkpoints forged. ${fix}`,
  );
}

function readSecret(given: string | undefined, { dataDir, database }: Storage): string | null {
  if (given !== undefined) {
    const fix =
      "`openssl rand -hex 32` makes a good one. If Sayso has run with the short one, " +
      "first put the new one in SAYSO_NEW_SECRET and run `sayso secret change`.";
    return requireLongEnough(given, "SAYSO_SECRET", fix);
  }
  if (database.provider === "postgresql")
    throw new Error("With PostgreSQL, set SAYSO_SECRET, the same on every server. `openssl rand -hex 32` makes one.");
  requireNoChangeUnderWay(dataDir);
  const file = secretFileIn(dataDir);
  const stored = readSecretFile(file);
  const fix =
    "If it held a longer one before, put that back. Otherwise run `sayso secret change`, which keeps your data.";
  if (stored !== null) return requireLongEnough(stored, file, fix);
  return existsSync(database.file) ? null : createSecretFile(file);
}

function localUrl(host: string, port: number): string {
  const name = ["0.0.0.0", "::"].includes(host) ? "localhost" : host;
  return `http://${name.includes(":") ? `[${name}]` : name}:${port}`;
}

export function readAddress(environment: Environment): Pick<Config, "host" | "port"> {
  const { SAYSO_HOST: host, PORT: port } = readSettings(environment);
  return { host, port };
}

export function readPublicUrl(environment: Environment): string {
  const { SAYSO_PUBLIC_URL: given, SAYSO_HOST: host, PORT: port } = readSettings(environment);
  return new URL(given ?? localUrl(host, port)).origin;
}

/** Sayso does not speak TLS itself, and on loopback no other machine can reach it directly. */
function needsProxy(publicUrl: string, host: string): boolean {
  const { protocol, hostname } = new URL(publicUrl);
  return protocol === "https:" || (LOOPBACK.test(host) && !LOOPBACK.test(hostname));
}

function readSignOn(settings: Settings): SignOnSettings | undefined {
  const {
    SAYSO_OIDC_ISSUER: issuer,
    SAYSO_OIDC_CLIENT_ID: clientId,
    SAYSO_OIDC_CLIENT_SECRET: clientSecret,
  } = settings;
  if (issuer && clientId && clientSecret) return { issuer, clientId, clientSecret };
  const names = ["SAYSO_OIDC_ISSUER", "SAYSO_OIDC_CLIENT_ID", "SAYSO_OIDC_CLIENT_SECRET"] as const;
  const missing = names.filter((name) => !settings[name]);
  if (missing.length === names.length) return undefined;
  throw new Error(`Single sign-on also needs ${missing.join(" and ")}. Set all three of its settings, or none.`);
}

export function readConfig(environment: Environment): GivenConfig {
  const settings = readSettings(environment);
  const storage = readStorage(environment);
  const publicUrl = readPublicUrl(environment);
  return {
    ...storage,
    ...readAddress(environment),
    publicUrl,
    proxies: settings.SAYSO_PROXIES ?? (needsProxy(publicUrl, settings.SAYSO_HOST) ? 1 : 0),
    secret: readSecret(settings.SAYSO_SECRET, storage),
    rateLimit: settings.SAYSO_RATE_LIMIT,
    maxPending: settings.SAYSO_MAX_PENDING,
    allowPrivateDestinations: settings.SAYSO_ALLOW_PRIVATE_DESTINATIONS,
    signOn: readSignOn(settings),
    logLevel: settings.SAYSO_LOG_LEVEL,
  };
}
