// Finds, on the client's disk, the file that defines the task of a call.
import { posix } from "node:path";
import type { FileFact } from "@/lib/contract/events/runs";
import { isAtOrUnder } from "@/lib/core/actions/file-changes";
import { workspaceFolderOf } from "@/lib/core/actions/paths";
import type { Scope } from "@/lib/core/actions/shell/scope";
import type { TaskRunner } from "@/lib/core/actions/task-files/names";
import { isAsItWas, isPlainPath } from "./places";
import { fileToRun } from "./texts";

/** In the order that each runner tries them. mise reads all of its own, so there only one may exist. */
const NAMES: Partial<Record<TaskRunner, string[]>> = {
  npm: ["package.json"],
  make: ["GNUmakefile", "makefile", "Makefile"],
  just: ["justfile", "Justfile", ".justfile"],
  mise: ["mise.toml", ".mise.toml", "mise.local.toml", ".mise.local.toml"],
};
const MOST_FOLDERS = 8;

/** Only make stays in its own folder. */
function foldersSearched(runner: TaskRunner, start: string, top: string): string[] {
  const folders = [start];
  for (let at = start; runner !== "make" && at.length > top.length;) folders.push((at = posix.dirname(at)));
  return folders.slice(0, MOST_FOLDERS);
}

function packageFolder(name: string, folder: string, top: string, scope: Scope): string | undefined {
  const found = scope.history.known.facts?.ask({ about: "package", path: folder, name })?.folder;
  // The line may have given another package that name.
  const isSettled = isAsItWas(`${top}/package.json`, scope) && scope.history.ownTaskFiles().length === 0;
  return found !== undefined && isSettled && isAtOrUnder(posix.normalize(found), top) ? found : undefined;
}

/** `packageName` picks one of a monorepo's packages. */
export function taskFileOnDisk(
  runner: TaskRunner,
  packageName: string | undefined,
  scope: Scope,
): FileFact | undefined {
  const [folder] = scope.folders;
  const top = folder && isPlainPath(folder) ? workspaceFolderOf(folder, scope.site) : undefined;
  if (!folder || top === undefined) return undefined;
  const start = packageName === undefined ? folder : packageFolder(packageName, folder, top, scope);
  if (start === undefined) return undefined;
  const paths = foldersSearched(runner, start, top).map((at) => (NAMES[runner] ?? []).map((name) => `${at}/${name}`));
  for (const together of paths) {
    const files = together.flatMap((path) => fileToRun(path, scope) ?? []);
    if (files.length === 0) continue;
    // This may only be a file that the client has not yet been asked about.
    if (files[0]?.text === undefined)
      for (const path of paths.flat()) scope.history.known.facts?.want({ about: "text", path });
    return runner === "mise" && files.length > 1 ? undefined : files[0];
  }
  return undefined;
}
