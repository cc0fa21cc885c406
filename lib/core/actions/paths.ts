import { posix } from "node:path";
import { globReaches, isBuildOutput } from "./file-kinds";
import { anyRow } from "./pattern-table";
import { AGENTS_NOTES, DISKS, HOMES, NEVER_A_PROJECT, SINKS, TEMPORARY_FILES } from "./places";
import { DRIVE, fromWindows, isWindowsFolder } from "./windows/paths";

/** Stands for the working directory of an agent that did not say where it is. */
export const UNNAMED_PROJECT = "/(somewhere)/(project)";

const HOME = anyRow(HOMES, "i");
const TEMPORARY = anyRow(TEMPORARY_FILES, "i");
const NOTES = anyRow(AGENTS_NOTES);
const NO_PROJECT = anyRow(NEVER_A_PROJECT, "i");
const SINK = anyRow(SINKS);
const DISK = anyRow(DISKS);

/** Where an action runs. All paths are absolute and use forward slashes. */
export interface Site {
  /** The folder in which ordinary writes are routine, if there is one. */
  project: string | null;
  /** Picks among the further folders that count as the project, if there are any. */
  furtherFolder?: (matches: (folder: string) => boolean) => string | undefined;
  home: string;
  /** Only there is a backslash a separator, and letter case of no account. */
  isWindows: boolean;
  protectedPaths: string[];
  /** Where Sayso's own pages are. */
  ownAddresses?: string[];
}

export type Zone = "sink" | "disk" | "temporary" | "build" | "project" | "whole-project" | "git" | "vital" | "outside";

export function isAbsolute(path: string): boolean {
  return /^(?:[/~]|\\\\)/.test(path) || DRIVE.test(path);
}

function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** The same spelling for everyone's home, since the server's and the agent's may differ. */
function withTilde(path: string): string {
  return path.replace(HOME, "/~").toLowerCase();
}

export function canBeProject(folder: string): boolean {
  const isHomeOrItsSettings = /^\/~(?:$|\/(?:\.|library(?:\/|$))(?!(?:.*\/)?(?:\.?[\w-]*-|\.)?worktrees\/.))/.test(
    withTilde(folder),
  );
  return !isHomeOrItsSettings && !NO_PROJECT.test(folder);
}

export function resolvePath(path: string, from: string, { home, isWindows }: Pick<Site, "home" | "isWindows">): string {
  const slashed = isWindows || DRIVE.test(path) ? fromWindows(path, from) : path;
  const expanded = slashed.replace(/^~([\w.-]*)(?=\/|$)/, (_tilde, user: string) => (user ? `/home/${user}` : home));
  return posix.resolve("/", from, expanded);
}

function projectOf(folder: string, workspace: string | null | undefined): string | null {
  // In a temporary folder, more is routine with no project than with one.
  const standsAlone =
    workspace === undefined || folder === UNNAMED_PROJECT || (workspace === null && TEMPORARY.test(folder));
  return !standsAlone ? workspace : canBeProject(folder) ? folder : null;
}

/** A stated working directory, in one spelling. */
export function folderOf(cwd = ""): string {
  // Nearly every call has one that is in that spelling already.
  if (/^(?:\/[\w-][\w.-]*){2,}$/.test(cwd) && !isWindowsFolder(cwd)) return cwd;
  return resolvePath(cwd.trim(), UNNAMED_PROJECT, { home: "/home/~", isWindows: isWindowsFolder(cwd.trim()) });
}

/** The site and the starting folder for a stated working directory. Without a `workspace`, that folder is the project. */
export function locate(
  cwd: string | undefined,
  protectedPaths: string[],
  workspace?: string | null,
): { site: Site; folder: string } {
  const anyone = { home: "/home/~", isWindows: isWindowsFolder(cwd?.trim() ?? "") };
  const folder = folderOf(cwd);
  const site = {
    project: projectOf(folder, workspace),
    home: HOME.exec(folder)?.[0] ?? anyone.home,
    isWindows: anyone.isWindows,
    protectedPaths: protectedPaths.map((path) => withTilde(resolvePath(path, "/", anyone))),
  };
  return { site, folder };
}

function zoneInProject(relative: string): Zone {
  const names = relative.toLowerCase().split("/").filter(Boolean);
  if (names.every((name) => /^\.?\*+$/.test(name))) return "whole-project";
  if (names.includes(".git")) return "git";
  return isBuildOutput(names) ? "build" : "project";
}

function furtherFolderOf(path: string, { furtherFolder, isWindows }: Site): string | undefined {
  return furtherFolder?.((folder) =>
    isWindows ? isWithin(path.toLowerCase(), folder.toLowerCase()) : isWithin(path, folder),
  );
}

/** The project or the further folder that holds a path, whatever its letter case. */
export function workspaceFolderOf(path: string, site: Site): string | undefined {
  const { project } = site;
  return project !== null && isWithin(path.toLowerCase(), project.toLowerCase())
    ? project
    : furtherFolderOf(path, site);
}

export function zoneOf(written: string, site: Site): Zone {
  const path = site.isWindows ? written.toLowerCase() : written;
  const project = site.isWindows ? (site.project?.toLowerCase() ?? null) : site.project;
  if (SINK.test(path)) return "sink";
  if (DISK.test(path)) return "disk";
  if (project !== null && isWithin(path, project)) return zoneInProject(path.slice(project.length));
  const folder = path.replace(/(?:\/\.?\*+)+$/, "");
  const further = furtherFolderOf(path, site);
  // A repository may keep its other checkouts inside itself.
  if (project !== null && isWithin(project, folder) && further?.length !== folder.length) return "vital";
  if (further !== undefined) return zoneInProject(path.slice(further.length));
  if (TEMPORARY.test(folder) || NOTES.test(folder)) return "temporary";
  return /^(?:\/[^/]*)?$/.test(withTilde(folder)) ? "vital" : "outside";
}

export function isAgentsNotes(path: string): boolean {
  return NOTES.test(path);
}

export function isSaysoData(path: string, { protectedPaths }: Site): boolean {
  const spelled = withTilde(path);
  const hiddenNames = spelled.match(/(?<=\/)\.s[^/]*/g) ?? [];
  return (
    hiddenNames.some((name) => name === ".sayso" || globReaches(name, [".sayso"])) ||
    protectedPaths.some((folder) => isWithin(spelled, folder))
  );
}

export function holdsSaysoData(path: string, { protectedPaths }: Site): boolean {
  const spelled = withTilde(path);
  return protectedPaths.some((folder) => isWithin(folder, spelled));
}
