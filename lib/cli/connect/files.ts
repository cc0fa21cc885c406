import { createHash, randomUUID } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { mkdir, readFile, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";
import { readSavedConnection, type SavedConnection } from "@/lib/cli/saved-connection";
import { CODING_AGENTS, type CodingAgent } from "@/lib/contract/coding-agents";
import { CLIENT_SETTINGS } from "./clients";

export interface Files {
  settings: string;
  /** Holds the key, so it is under the home folder even when the settings are in a repository. */
  connection: string;
}

function connectionsFolder(): string {
  return path.join(homedir(), ".sayso", "connections");
}

export function filesOf(client: CodingAgent, here: boolean): Files {
  const { folderFile, userFile } = CLIENT_SETTINGS[client];
  const settings = here ? path.resolve(folderFile) : path.resolve(...userFile(homedir(), process.env));
  const name = `${client}-${createHash("sha256").update(settings).digest("hex").slice(0, 8)}.json`;
  return { settings, connection: path.join(connectionsFolder(), name) };
}

export function savedServers(): string[] {
  const folder = connectionsFolder();
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  return [...new Set(names.map((name) => readSavedConnection(path.join(folder, name)).url))];
}

export async function readSettings(file: string): Promise<string> {
  return existsSync(file) ? new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file)) : "";
}

/** Running clients and hooks read these files at any time, so they must never see half of one. A link is kept. */
async function replaceFile(file: string, text: string, mode: number | undefined): Promise<void> {
  const target = existsSync(file) ? await realpath(file) : file;
  const draft = `${target}.${randomUUID()}.tmp`;
  try {
    await writeFile(draft, text, { mode, flush: true });
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}

export async function writeSettings(file: string, text: string): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true });
  await replaceFile(file, text, existsSync(file) ? (await stat(file)).mode : undefined);
}

export function saveConnection(file: string, connection: SavedConnection): Promise<void> {
  return savePrivately(file, JSON.stringify(connection, null, 2));
}

async function savePrivately(file: string, text: string): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
  // Some people keep their whole home folder in Git.
  await writeFile(path.join(path.dirname(file), ".gitignore"), "*\n");
  await replaceFile(file, `${text}\n`, 0o600);
}

/** Those that have left their own folder in the home folder. With none, the commonest. */
export function installedClients(): CodingAgent[] {
  const found = (Object.keys(CODING_AGENTS) as CodingAgent[]).filter((client) => {
    const folder = path.dirname(filesOf(client, false).settings);
    return existsSync(path.basename(folder) === "hooks" ? path.dirname(folder) : folder);
  });
  return found.length > 0 ? found : ["claude-code"];
}

/** By this the server knows which key a new one replaces. A host name would not do: laptops share them, and change them. */
export async function installationId({ settings }: Files): Promise<string> {
  const file = path.join(connectionsFolder(), "machine");
  if (!existsSync(file)) await savePrivately(file, randomUUID());
  return createHash("sha256")
    .update(await readFile(file))
    .update(settings)
    .digest("hex");
}
