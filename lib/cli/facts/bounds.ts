// What may be looked at, whatever a server asks for.
import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { tmpdir } from "node:os";
import { canBeProject, locate, zoneOf } from "@/lib/core/actions/paths";
import { isWithin, realPathOf, type Surroundings } from "./places";

const { site: NO_PROJECT } = locate("/", []);

/** The folder of the workspace that holds a real path, itself with its links followed. */
export function workspaceOver(real: string, { cwd, folders }: Surroundings): string | undefined {
  // An agent that was started in a home folder has its project wherever it has gone.
  return (folders.some(canBeProject) ? folders : [cwd])
    .filter(canBeProject)
    .map((folder) => realPathOf(folder))
    .find((folder) => canBeProject(folder) && isWithin(real, folder));
}

export function isTemporary(real: string): boolean {
  const own = realPathOf(tmpdir());
  return zoneOf(real, NO_PROJECT) === "temporary" || (/\/te?mp$/i.test(own) && isWithin(real, own));
}

/** Undefined for all but a regular file of at most that size. Opening a pipe this way does not wait for its writer. */
export function bytesOf(real: string, most: number): Buffer | undefined {
  const file = openSync(real, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  try {
    const stats = fstatSync(file);
    if (!stats.isFile() || stats.size > most) return undefined;
    const bytes = Buffer.alloc(stats.size + 1);
    return readSync(file, bytes) === stats.size ? bytes.subarray(0, stats.size) : undefined;
  } finally {
    closeSync(file);
  }
}
