import { exec } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { cliClient } from "@/lib/cli/client";
import { readSavedConnection, type SavedConnection } from "@/lib/cli/saved-connection";
import { shellLine } from "@/lib/cli/shell-quote";
import type { CodingAgent } from "@/lib/contract/coding-agents";
import type { JsonObject } from "@/lib/contract/json";
import type { Client } from "@/lib/sdk/client";
import { serverUrl } from "@/lib/sdk/connection";
import { messageOf } from "@/lib/sdk/errors";
import { isObject } from "@/lib/sdk/is-object";
import { CLIENT_SETTINGS } from "./clients";
import { addHooks, isPlainJson, parseSettings, removeHooks } from "./edit-settings";
import { filesOf, readSettings, saveConnection, writeSettings, type Files } from "./files";

const LOOKUP_TIMEOUT_SECONDS = 30;
const CHECK_TIMEOUT_SECONDS = 20;
/** Beside this file, once both are bundled. */
const LAUNCHER = fileURLToPath(new URL("sayso.cjs", import.meta.url));
const IS_WINDOWS = process.platform === "win32";

/** If Node or Sayso is removed, the shell's own exit code would let the tool run. */
const OR_BLOCK = ` || { echo 'Sayso: Not approved. Its hook failed; if this goes on, run "sayso connect" again.' >&2; exit 2; }`;

const NOT_PLAIN_JSON =
  "These settings hold a comment or a trailing comma. A client that reads only plain JSON skips the file, hook included, so try a gated command once.";

export interface ConnectOptions {
  url?: string;
  here?: boolean;
  timeout: number;
  keepLocalPrompts?: boolean;
}

export interface Connected extends Files {
  url: string;
  agent: string;
  warnings: string[];
}

/** The settings are written last, so that a hook that does not work is never installed. */
export async function connect(client: CodingAgent, options: ConnectOptions): Promise<Connected> {
  const files = filesOf(client, options.here ?? false);
  const connection = chooseConnection(client, files.connection, options.url);
  const sayso = cliClient(connection);
  const me = await sayso.me();
  if (me.kind !== "agent") {
    throw new Error(`That key is ${me.name}'s own, and would let the agent answer for them. ${keyAdvice(client)}`);
  }

  const { gateEvent, otherEvents, entry, required, warnings } = CLIENT_SETTINGS[client];
  const command = (seconds: number): string => hookCommand(client, files, seconds, options);
  const gate = entry({
    command: command(options.timeout) + (IS_WINDOWS ? "" : OR_BLOCK),
    timeoutSeconds: options.timeout,
    isGate: true,
  });
  const lookup = entry({
    command: command(LOOKUP_TIMEOUT_SECONDS),
    timeoutSeconds: LOOKUP_TIMEOUT_SECONDS,
    isGate: false,
  });
  const entries = [gateEvent, ...otherEvents].map((event): [string, JsonObject] => [
    event,
    event === gateEvent ? gate : lookup,
  ]);
  const text = await editSettings(files.settings, (before) => addHooks(before, entries, required));

  await saveConnection(files.connection, connection);
  await checkHook(client, command(CHECK_TIMEOUT_SECONDS), sayso);
  await writeSettings(files.settings, text);
  const situation = [...settingsWarnings(text, options), ...addressWarnings(connection.url)];
  return { ...files, url: connection.url, agent: me.name, warnings: [...situation, ...warnings] };
}

export async function disconnect(client: CodingAgent, here: boolean): Promise<{ settings: string; removed: boolean }> {
  const { settings, connection } = filesOf(client, here);
  const text = await editSettings(settings, removeHooks);
  const removed = text !== (await readSettings(settings));
  if (removed) await writeSettings(settings, text);
  await rm(connection, { force: true });
  return { settings, removed };
}

/** A saved key is only ever sent to the server that it was saved for. */
function chooseConnection(client: CodingAgent, file: string, typedUrl: string | undefined): SavedConnection {
  const { SAYSO_URL, SAYSO_KEY } = process.env;
  const givenUrl = typedUrl || SAYSO_URL;
  const givenKey = SAYSO_KEY?.trim();
  const saved = existsSync(file) && !(givenUrl && givenKey) ? readSavedConnection(file) : undefined;
  const url = serverUrl(givenUrl || saved?.url);
  const key = givenKey || (saved?.url === url ? saved.key : undefined);
  if (!key) throw new Error(`No key. ${keyAdvice(client)}`);
  return { url, key };
}

function keyAdvice(client: CodingAgent): string {
  return `Make one for the agent on the Agents page, or on the server's machine run:\n  SAYSO_KEY=$(sayso key create --agent ${client}) sayso connect ${client}`;
}

/** Full paths, since a client started from a desktop does not have the terminal's PATH. */
function hookCommand(client: CodingAgent, files: Files, seconds: number, { keepLocalPrompts }: ConnectOptions): string {
  const words = [process.execPath, LAUNCHER, "hook", client];
  words.push("--connection", files.connection, "--timeout", String(seconds));
  if (keepLocalPrompts) words.push("--keep-local-prompts");
  if (!IS_WINDOWS) return shellLine(words);
  return words
    .map((word) => word.replaceAll("\\", "/"))
    .map((word) => (word.includes(" ") ? `"${word}"` : word))
    .join(" ");
}

async function editSettings(file: string, edit: (text: string) => string): Promise<string> {
  try {
    return edit(await readSettings(file));
  } catch (error) {
    throw new Error(`${file} was left as it is, because it cannot be edited: ${messageOf(error)}.`, { cause: error });
  }
}

/** Runs the command as the client will, on a harmless call, and looks for that call in the record. */
async function checkHook(client: CodingAgent, command: string, sayso: Client): Promise<void> {
  const runId = `connect-${randomUUID()}`;
  const running = promisify(exec)(command);
  running.child.stdin?.end(JSON.stringify(CLIENT_SETTINGS[client].sample(runId, process.cwd())));
  const { stdout } = await running;
  const { items } = await sayso.list({ runId });
  if (items.length === 0) throw new Error(`The hook did not reach Sayso, so it was not installed. It said: ${stdout}`);
}

function settingsWarnings(text: string, { here }: ConnectOptions): string[] {
  const { disableAllHooks, hooksConfig } = parseSettings(text);
  const isOff = disableAllHooks === true || (isObject(hooksConfig) && hooksConfig.enabled === false);
  return [
    ...(isOff ? ["These settings turn all hooks off. Nothing is gated until you turn them on."] : []),
    ...(isPlainJson(text) ? [] : [NOT_PLAIN_JSON]),
    ...(here ? ["The settings hold no key, but they name paths on this machine, so leave them out of commits."] : []),
  ];
}

function addressWarnings(url: string): string[] {
  const { protocol, hostname } = new URL(url);
  const isExposed = protocol === "http:" && !["localhost", "127.0.0.1", "[::1]"].includes(hostname);
  return isExposed ? ["The address is plain HTTP, so the key and every tool call cross the network unencrypted."] : [];
}
