// Files whose tasks are not followed, and that are mostly edited to change what the project depends on.
import type { FileFact, Replacement } from "@/lib/contract/events/runs";
import { runnerOfFile, type TaskRunner } from "./names";

const MIX_VERSION = /"[~>=< ]*\d[\w.-]*"/g;
/** An alias is made of strings and functions, and an edit may hold only a piece of one. */
const SIGN_OF_A_MIX_TASK = /["'~&(@#/]|\w\.\w| -|\b(?:aliases|cmd|run|fn|do|end|prod)\b/;

const DEFINES_NO_TASK: Partial<Record<TaskRunner, (line: string) => boolean>> = {
  mix: (line) => !SIGN_OF_A_MIX_TASK.test(line.replace(MIX_VERSION, "")),
  composer: (line) => /^(?:"[\w./-]+": "[\^~>=<]*[\d*][\d.*|^~ ]*")?,?$/.test(line),
};

function linesOf(text: string): string[] {
  return text.split("\n").map((line) => line.trim());
}

function changesOnly(isHarmless: (line: string) => boolean, edit: Replacement): boolean {
  const others = (text: string): string =>
    JSON.stringify(linesOf(text).filter((one) => one.length > 300 || !isHarmless(one)));
  return others(edit.old) === others(edit.new) && edit.old.trim().length > 1;
}

export function keepsEdits(path: string): boolean {
  const runner = runnerOfFile(path);
  return runner !== undefined && (runner === "npm" || runner in DEFINES_NO_TASK);
}

export function hasSameTasks(runner: TaskRunner, file: FileFact | undefined): boolean {
  const isHarmless = DEFINES_NO_TASK[runner];
  if (!isHarmless || !file?.edits || file.changed || file.maybe) return false;
  return file.edits.every((edit) => changesOnly(isHarmless, edit));
}
