import { randomUUID } from "node:crypto";
import { mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { Script } from "node:vm";
import { shellLine } from "@/lib/cli/shell-quote";
import { compileHook } from "./bytecode";
import { DAMAGED } from "./damaged";
import { installedLauncher, installFolder } from "./places";

/** Gives one of the client's files, from wherever this copy of Sayso keeps them. */
export type ReadClientFile = (name: string) => string;

/** The launcher comes last, so that a first install that is interrupted leaves nothing to start. */
const CLIENT_FILES = ["LICENSES.txt", "cli.cjs", "facts.cjs", "hook.cjs", "sayso.cjs"];

/** The installed client installs itself from its own files, and must not pass their damage off as mended. */
function readWhole(read: ReadClientFile, name: string): string {
  try {
    const text = read(name);
    if (text === "") throw new Error("It is empty.");
    // No part of one of these scripts parses.
    if (name.endsWith(".cjs")) new Script(text);
    return text;
  } catch (error) {
    throw new Error(`${DAMAGED} (${name} is missing or cut short)`, { cause: error });
  }
}

/**
 * They use the Node on the PATH, so they outlast the one that installed them. Node runs an empty file and exits 0, and
 * 0 means approved.
 */
function commandFiles(): [name: string, text: string][] {
  const launcher = shellLine([installedLauncher()]);
  // In braces, so that a shell runs all of it or none.
  const posix = `#!/bin/sh
{ [ -s ${launcher} ] || { echo '${DAMAGED}' >&2; exit 1; }
exec node ${launcher} "$@"; }
`;
  const windows = [
    `@for %%f in ("%~dp0sayso.cjs") do @if "%%~zf"=="0" (echo ${DAMAGED} 1>&2 & exit /b 1)\r\n`,
    '@node "%~dp0sayso.cjs" %*\r\n',
  ].join("");
  return Object.entries({ sayso: posix, ...(process.platform === "win32" && { "sayso.cmd": windows }) });
}

/** Hooks may be running meanwhile, so each file is whole and on the disk before any takes its place. */
export async function installClient(read: ReadClientFile): Promise<void> {
  const folder = installFolder();
  const client = CLIENT_FILES.map((name) => [name, readWhole(read, name)] as const);
  const { name: bytecode, bytes } = compileHook(read("hook.cjs"));
  const files = [
    [bytecode, bytes] as const,
    ...client,
    ...commandFiles(),
    // Some people keep their whole home folder in Git.
    [".gitignore", "*\n"] as const,
  ];
  // Not the process's id, which containers that share a home folder have in common.
  const draft = randomUUID();
  const draftOf = (name: string): string => path.join(folder, `${name}.${draft}.tmp`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  try {
    for (const [name, content] of files)
      await writeFile(draftOf(name), content, { mode: name === "sayso" ? 0o755 : 0o644, flush: true });
    for (const [name] of files) await rename(draftOf(name), path.join(folder, name));
  } finally {
    for (const [name] of files) await rm(draftOf(name), { force: true });
  }
  for (const name of await readdir(folder))
    if (/^hook-.+\.bin$/.test(name) && name !== bytecode) await rm(path.join(folder, name), { force: true });
}
