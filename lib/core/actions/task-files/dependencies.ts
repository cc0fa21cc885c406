// Files whose tasks are not followed, and that are mostly edited to change what the project depends on.
import type { FileFact, Replacement } from "@/lib/contract/events/runs";
import { runnerOfFile, type TaskRunner } from "./names";

const DEPENDENCY_LINES: Partial<Record<TaskRunner, RegExp>> = {
  // An alias is a string or a function, so a list of bare words is none.
  mix: /^(?:(?:extra_applications: )?\[(?::?\w+(?:,? |(?=\])))*\]|\{:\w+, "[~>=< ]*\d[\w.-]*"(?:, \w+: (?::\w+|true|false|\[[:\w, ]*\]))*\}|version: "[\d.]+")?,?$/,
  composer: /^(?:"[\w./-]+": "[\^~>=<]*[\d*][\d.*|^~ ]*")?,?$/,
};

function linesOf(text: string): string[] {
  return text.split("\n").map((line) => line.trim());
}

function changesOnly(line: RegExp, edit: Replacement): boolean {
  const others = (text: string): string =>
    JSON.stringify(linesOf(text).filter((one) => one.length > 300 || !line.test(one)));
  return others(edit.old) === others(edit.new) && edit.old.trim().length > 1;
}

export function keepsEdits(path: string): boolean {
  const runner = runnerOfFile(path);
  return runner !== undefined && (runner === "npm" || runner in DEPENDENCY_LINES);
}

export function hasOnlyNewDependencies(runner: TaskRunner, file: FileFact | undefined): boolean {
  const line = DEPENDENCY_LINES[runner];
  if (!line || !file?.edits || file.changed || file.maybe) return false;
  return file.edits.every((edit) => changesOnly(line, edit));
}
