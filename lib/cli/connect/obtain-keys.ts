import { existsSync } from "node:fs";
import { cliClient } from "@/lib/cli/client";
import { readSavedConnection, type SavedConnection } from "@/lib/cli/saved-connection";
import type { CodingAgent } from "@/lib/contract/coding-agents";
import { serverUrl } from "@/lib/sdk/connection";
import { SaysoError } from "@/lib/sdk/errors";
import { keyAdvice } from "./advice";
import { keysByCode } from "./by-code";
import { filesOf, installationId, saveConnection } from "./files";

export interface KeyOptions {
  url?: string;
  here?: boolean;
  newKey?: boolean;
  /** Seconds. */
  expires?: number;
  json?: boolean;
}

/** A saved key is only ever sent to the server that it was saved for. */
function knownConnection(file: string, typedUrl: string | undefined): { url: string; key?: string } {
  const { SAYSO_URL, SAYSO_KEY } = process.env;
  const givenUrl = typedUrl || SAYSO_URL;
  const givenKey = SAYSO_KEY?.trim();
  const saved = existsSync(file) && !(givenUrl && givenKey) ? readSavedConnection(file) : undefined;
  const url = serverUrl(givenUrl || saved?.url);
  return { url, key: givenKey || (saved && serverUrl(saved.url) === url ? saved.key : undefined) };
}

async function hasEnded(connection: SavedConnection): Promise<boolean> {
  try {
    await cliClient(connection).me();
    return false;
  } catch (error) {
    if (error instanceof SaysoError && error.code === "unauthenticated") return true;
    throw error;
  }
}

/** For each client: SAYSO_KEY, else its saved key while that works, else a new one by a code. Several share one server. */
export async function obtainKeys(
  clients: CodingAgent[],
  options: KeyOptions,
): Promise<Map<CodingAgent, SavedConnection>> {
  const { here = false, expires, json = false } = options;
  const wantsNew = options.newKey === true || expires !== undefined;
  // An empty one is most likely from a command that failed, in a script that nobody is watching.
  const isKeyGiven = process.env.SAYSO_KEY !== undefined && !wantsNew;
  const connections = new Map<CodingAgent, SavedConnection>();
  let lackingAt: string | undefined;
  for (const client of clients) {
    const { url, key } = knownConnection(filesOf(client, here).connection, options.url);
    if (isKeyGiven && !key) throw new Error(`No key. ${keyAdvice(client)}`);
    if (key && !wantsNew && (isKeyGiven || !(await hasEnded({ url, key })))) connections.set(client, { url, key });
    else lackingAt = url;
  }
  if (lackingAt === undefined) return connections;

  const wanted = [];
  for (const name of clients.filter((client) => !connections.has(client)))
    wanted.push({ name, installation: await installationId(filesOf(name, here)) });
  const request = { clients: wanted, expiresInSeconds: expires };
  for (const { client, key } of await keysByCode(lackingAt, request, json)) {
    const connection = { url: lackingAt, key };
    // At once, since the key that it replaces has ended.
    await saveConnection(filesOf(client, here).connection, connection);
    connections.set(client, connection);
  }
  return connections;
}
