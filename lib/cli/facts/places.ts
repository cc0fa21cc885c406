// What is at a path, and where it really is. Every call of a hook loads this, so it imports nothing of the judge.
import { existsSync, lstatSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { FactAbout } from "@/lib/contract/facts";

export interface Surroundings {
  cwd: string;
  /** The workspace, as the request spells it. */
  folders: string[];
}

export type Place = Pick<FactAbout<"path">, "is" | "leadsTo">;

const MOST_LINKS = 8;

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** It throws where it cannot tell, as for a folder that may not be entered. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Quicker than `placeOf` in a process that has just started. */
export function passesNoLink(path: string): boolean {
  if (existsSync(path)) return realpathSync.native(path) === path;
  return statOf(path) === undefined && passesNoLink(dirname(path));
}

/** Also of what is not there yet, since writing through a link makes what it leads to. */
export function realPathOf(path: string, links = 0): string {
  if (links > MOST_LINKS) throw new Error("Too many links");
  const stats = statOf(path);
  if (stats && !stats.isSymbolicLink()) return realpathSync.native(path);
  const folder = realPathOf(dirname(path), links);
  if (!stats) return join(folder, basename(path));
  try {
    return realpathSync.native(path);
  } catch {
    return realPathOf(resolve(folder, readlinkSync(path)), links + 1);
  }
}

/** The workspace or `/tmp` may itself lie behind a link, which makes no file in it lead elsewhere. */
function asSpelled(real: string, path: string, { cwd, folders }: Surroundings): string {
  const known = [...folders, "/tmp", resolve("/", process.env.TMPDIR ?? "tmp")];
  const anchors = folders.some((folder) => isWithin(cwd, folder)) ? known : [cwd, ...known];
  const spellings = anchors.flatMap((anchor) => {
    const realAnchor = realPathOf(anchor);
    return isWithin(real, realAnchor) ? [anchor + real.slice(realAnchor.length)] : [];
  });
  return spellings.includes(path) ? path : (spellings[0] ?? real);
}

export function kindOf(stats: Stats | undefined): NonNullable<Place["is"]> {
  if (!stats) return "missing";
  return stats.isFile() ? "file" : stats.isDirectory() ? "folder" : stats.isSymbolicLink() ? "link" : "other";
}

export function placeOf(path: string, surroundings: Surroundings): Place {
  const is = kindOf(statOf(path));
  const real = realPathOf(path);
  const leadsTo = real === path ? path : asSpelled(real, path, surroundings);
  return leadsTo === path ? { is } : { is, leadsTo };
}
