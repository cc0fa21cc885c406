import type { Json, JsonObject } from "@/lib/contract/json";
import type { Action } from "@/lib/contract/request";
import { found } from "@/lib/core/actions/findings";
import { partOf } from "@/lib/core/actions/parts";
import { readShell } from "@/lib/core/actions/shell/read-shell";
import { foldersAfter, fork, literal, type Scope } from "@/lib/core/actions/shell/scope";
import { quoted } from "@/lib/core/actions/shell/spellings";
import type { Part } from "@/lib/core/actions/types";
import { wordSet } from "@/lib/core/actions/word-set";
import { INPUT_KEYS, textsIn } from "@/lib/core/tool-inputs";
import { readShellOptions } from "./shell-options";
import { readCommandLine } from "./shell-readings";

export const SHELL_TOOLS = wordSet(
  "shell bash sh monitor runshellcommand runterminalcmd runinterminal localshell execcommand shellcommand powershell pwsh",
);

/** A command line, or a list of arguments that no shell will split again. */
function readCommand(given: Json | undefined, scope: Scope, isPowerShell: boolean): Part[] {
  const isSplit = Array.isArray(given) && given.every((word) => typeof word === "string");
  const command = isSplit ? given.map(quoted).join(" ") : given;
  if (typeof command !== "string" || !command.trim()) return [partOf(found("missing-command"))];
  return isSplit ? readShell(command, scope) : readCommandLine(command, scope, isPowerShell);
}

export function readShellTool(name: string, input: JsonObject, scope: Scope): Part[] {
  for (const folder of textsIn(input, "workingFolder")) {
    scope.folders = foldersAfter(literal(folder), scope);
  }
  // A client takes one of these and ignores the other, which could be a decoy.
  const [first, ...others] = INPUT_KEYS.command
    .map((key) => input[key])
    .filter((given) => given !== undefined && given !== null);
  const isPowerShell = /^(?:powershell|pwsh)$/.test(name);
  const parts = [first, ...others].flatMap((given) => readCommand(given, fork(scope), isPowerShell));
  return [...parts, ...readShellOptions(input)];
}

/** Its outcome says only that it has started. */
export function runsInBackground({ tool, input }: Action): boolean {
  const isAsync = input.mode === "async" || input.detach === true || tool.toLowerCase() === "monitor";
  return isAsync || ["run_in_background", "is_background", "isBackground", "background"].some((key) => input[key]);
}
