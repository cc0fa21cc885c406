// `sayso policy import`.
import { existsSync, readdirSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { filesOf } from "@/lib/cli/connect/files";
import { managedSettingsFiles } from "@/lib/cli/connect/obstacles/claude-code";
import { MACHINE as CODEX_MACHINE } from "@/lib/cli/connect/obstacles/codex";
import { MACHINE as GEMINI_MACHINE } from "@/lib/cli/connect/obstacles/gemini";
import { repositoryRoot } from "@/lib/cli/connect/obstacles/surroundings";
import { readSource } from "@/lib/cli/policy/disk";
import { formatPolicyFile } from "@/lib/cli/policy/policy-file";
import { tell } from "@/lib/cli/terminal";
import { count } from "@/lib/core/questions/values";
import { type Client, importRules, READERS } from "./import-rules";

export interface ImportFlags {
  from?: string;
  agent?: string;
  project?: string;
  output?: string;
}

const CLIENTS = Object.keys(READERS) as Client[];
const ENDINGS: Record<Client, RegExp> = { "claude-code": /\.jsonc?$/i, codex: /\.rules$/i, gemini: /\.toml$/i };

/** The machine's, the user's and the repository's. Gemini CLI reads none from a repository. */
function usualFiles(client: Client): string[] {
  const home = path.dirname(filesOf(client, false).settings);
  const here = [repositoryRoot(process.cwd()) ?? [], process.cwd()].flat();
  const within = (folders: string[], name: string): string[] =>
    folders
      .map((folder) => path.join(folder, name))
      .filter(existsSync)
      .flatMap((folder) => readdirSync(folder).map((file) => path.join(folder, file)))
      .sort();
  const candidates: Record<Client, () => string[]> = {
    "claude-code": () => [
      ...managedSettingsFiles(),
      path.join(home, "settings.json"),
      ...here.flatMap((folder) =>
        ["settings.json", "settings.local.json"].map((name) => path.join(folder, ".claude", name)),
      ),
    ],
    codex: () => within([CODEX_MACHINE, home, ...here.map((folder) => path.join(folder, ".codex"))], "rules"),
    gemini: () => within([GEMINI_MACHINE, home], "policies"),
  };
  return [...new Set(candidates[client]())].filter((file) => ENDINGS[client].test(file) && existsSync(file));
}

function clientNamed(typed: string): Client {
  const client = CLIENTS.find((name) => name === typed.trim().toLowerCase());
  if (!client) throw new Error(`Cannot import from "${typed}". Choose from ${CLIENTS.join(", ")}.`);
  return client;
}

function clientOf(file: string): Client {
  const client = CLIENTS.find((name) => ENDINGS[name].test(file));
  if (!client) throw new Error(`Say whose rules ${file} holds, with --from ${CLIENTS.join(" or ")}.`);
  return client;
}

export async function runImport(named: string[], { from, agent, project, output }: ImportFlags): Promise<void> {
  const only = from === undefined ? undefined : clientNamed(from);
  const files =
    named.length > 0
      ? named.map((file) => ({ file, client: only ?? clientOf(file) }))
      : (only ? [only] : CLIENTS).flatMap((client) => usualFiles(client).map((file) => ({ file, client })));
  if (files.length === 0) throw new Error("Found no rules in the usual places. Name the files.");
  if (agent && new Set(files.map(({ client }) => client)).size > 1)
    throw new Error("With --agent, import from one client: one's allows must not reach another. Add --from.");
  if (output && existsSync(output)) throw new Error(`${output} exists. Name a new file, and copy the rules across.`);

  const sources = [];
  for (const { file, client } of files) sources.push({ client, source: await readSource(file) });
  const { rules, origins, remarks, read } = importRules(sources, agent);
  const text = formatPolicyFile({ project, rules }, output, origins);
  if (output) await writeFile(output, text, { flag: "wx" });
  else process.stdout.write(text);

  for (const { file } of files) tell(`Read ${file}`);
  for (const { about, fate, why } of remarks) tell(`${about}\n  ${fate}: ${why}`);
  const differing = remarks.filter(({ fate }) => fate !== "kept").length;
  tell(`Made ${count(rules.length, "rule")} from ${read}, of which ${differing} could not be carried over unchanged.`);
  tell(
    `Nothing was pushed. Once it is, the rules hold for everyone's agent of that name in ${project ?? "every project"}.`,
  );
}
