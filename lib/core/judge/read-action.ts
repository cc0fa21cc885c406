import type { JsonObject } from "@/lib/contract/json";
import type { Action } from "@/lib/contract/request";
import { effectsOf, isRoutine } from "./effects";
import { found, partOf, TOO_LARGE, unreadPart } from "./findings";
import { locate } from "./paths";
import { holdsSecret, MASK, maskJson } from "./secrets";
import { readShell } from "./shell/read-shell";
import { foldersAfter, literal, type Scope } from "./shell/scope";
import { stringsAt } from "./tools/arguments";
import { readBuiltIn } from "./tools/built-in";
import { readSqlParts, readTool } from "./tools/read-tool";
import { splitServer } from "./tools/tool-name";
import type { Part, ReadContext, Reading } from "./types";
import { wordSet } from "./word-set";
import { EFFECT_SENTENCES } from "./wording";

const SHELL_TOOLS = wordSet(
  "shell bash sh monitor runshellcommand runterminalcmd runinterminal localshell execcommand shellcommand powershell",
);

function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** A command line, or a list of arguments that no shell will split again. */
function commandOf({ command, cmd }: JsonObject): string | undefined {
  const given = command ?? cmd;
  if (Array.isArray(given) && given.every((word) => typeof word === "string")) return given.map(quote).join(" ");
  return typeof given === "string" ? given : undefined;
}

function readShellTool(name: string, input: JsonObject, scope: Scope): Part[] {
  const command = commandOf(input);
  if (!command?.trim()) return [unreadPart("There is no command here for Sayso to read.")];
  for (const folder of stringsAt(input, "dir_path", "directory", "workdir", "working_directory", "cwd")) {
    scope.folders = foldersAfter(literal(folder), scope);
  }
  const leavesSandbox =
    input.dangerouslyDisableSandbox === true ? [partOf(found("unknown", "Runs outside the agent's sandbox."))] : [];
  if (name !== "powershell") return [...readShell(command, scope), ...leavesSandbox];
  // Only where PowerShell and a POSIX shell would split the line in the same way.
  if (/[$(){}`@#<,\u2013-\u201e]/.test(command)) return [unreadPart("Sayso can't read this much PowerShell.")];
  return [...readShell(command.replaceAll("\\", "/"), scope), ...leavesSandbox];
}

function readAsSent(action: Action, { protectedPaths, trustedServers }: ReadContext): Reading {
  const { site, folder } = locate(action.cwd, protectedPaths);
  const scope: Scope = { site, folders: [folder], variables: new Map() };
  const { name: plainTool } = splitServer(action.tool);
  if (action.server === undefined && plainTool === action.tool) {
    const name = action.tool.toLowerCase().replace(/[_-]/g, "");
    if (SHELL_TOOLS.has(name)) return { parts: readShellTool(name, action.input, scope), plainTool: "shell" };
    if (name === "sql") return { parts: readSqlParts(stringsAt(action.input, "query").join(";\n")), plainTool: "sql" };
    const findings = readBuiltIn(name, action.input, scope);
    if (findings) return { parts: [partOf(findings)] };
  }
  const parts = readTool(action, scope, trustedServers);
  // An `allow` rule for `shell` or `sql` must not reach a server's tool that merely has that name.
  return plainTool === action.tool || /^(?:shell|sql)$/.test(plainTool) ? { parts } : { parts, plainTool };
}

function readOrGiveUp(action: Action, context: ReadContext): Reading {
  try {
    const reading = readAsSent(action, context);
    return reading.parts.length > 0 ? reading : { ...reading, parts: [{ findings: [] }] };
  } catch (error) {
    return { parts: [unreadPart(error instanceof RangeError ? TOO_LARGE : "Sayso could not read this action.")] };
  }
}

function findingsOf({ parts }: Reading): Part["findings"] {
  return parts.flatMap((part) => part.findings);
}

/** Reads the original action. What it returns has its secrets masked, and is safe to record. It never throws. */
export function readAction(action: Action, context: ReadContext): Reading {
  const original = readOrGiveUp(action, context);
  if (!holdsSecret(action)) return original;
  // Sentences quote pieces of the action, and a piece of a token would escape the mask. So the words come from the
  // masked action, and the original adds any effect that the mask hid.
  const masked = readOrGiveUp(maskJson(action), context);
  const shown = effectsOf(findingsOf(masked));
  const hidden = effectsOf(findingsOf(original)).filter((effect) => !isRoutine(effect) && !shown.includes(effect));
  const hidesProgram = masked.parts.some(({ command }) => command?.split(" ", 1)[0]?.includes(MASK));
  const findings = [
    ...(hidesProgram
      ? found("irreversible", "Runs a program whose name looks like a secret, and is hidden here.", { excerpt: MASK })
      : []),
    ...found("secrets", "Contains a secret, which is hidden here.", { excerpt: MASK }),
    ...hidden.flatMap((effect) => found(effect, EFFECT_SENTENCES[effect])),
  ];
  return { ...masked, parts: [...masked.parts, { findings }] };
}
