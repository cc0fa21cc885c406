import { READ_LIMITS } from "@/lib/core/actions/limits";
import { isAbsolute, resolvePath, type Site } from "@/lib/core/actions/paths";
import type { ChangeLog, Done } from "./change-log";

/** One word of a command, after quotes and known variables are taken out. */
export interface Arg {
  /** What could not be expanded stays as it was written. */
  text: string;
  /** False if any of it is decided only when the command runs. */
  known: boolean;
  /** It starts with the output of another command, so it could even be a flag. */
  computed?: boolean;
  /** It names a package or a module, which anyone could have published under the name of a system program. */
  isPackage?: boolean;
  /** For a variable's value: programs are sure to be given it. */
  isExported?: boolean;
  /** For a variable's value: it is no secret, whatever the variable is called. */
  isThrowaway?: boolean;
  /** It differs in each round of a loop: as each file that a pattern matches, or in some other way. */
  varies?: "match" | "otherwise";
  /** For a command's output whose text is not known: what it was made from. */
  origin?: Origin;
}

export interface Origin {
  /** The contents of the named files, their names, their committed versions, git's diff either way round, what is typed later, or the processes on the named port. */
  kind: "contents" | "names" | "processes" | "committed" | "diff" | "reverse-diff" | "keyboard";
  names: string[];
  /** For a list of names: the folders that are sure to hold them all. */
  within?: string[];
  /** The files that the command names itself, and may read in place of what was piped to it. */
  ownFiles?: string[];
}

export function literal(text: string): Arg {
  return { text, known: true };
}

/** A folder that Sayso cannot name. */
export const LOST = null;

/** What the shell knows at one point of a script. Commands such as `cd` change it in place. */
export interface Scope {
  site: Site;
  /** Every folder the shell may be in: after `cd a; …` it is in `a` only if the `cd` worked. */
  folders: (string | typeof LOST)[];
  variables: Map<string, Arg>;
  /** The machine that runs it, when that is not the agent's own. */
  host?: string;
  /** The wrapper that changes where or as whom it runs, such as `sudo` or `ssh db1`. */
  prefix?: string;
  /** A wrapper may have moved to another package's folder. */
  mayHaveMoved?: boolean;
  history: ChangeLog;
  /** The steps of the history that have surely happened by now. */
  done?: Done;
  /** Paths that a test has just found to be missing, so that writing one replaces nothing. */
  absent?: string[];
  /** After `set -x`, each command is printed with its variables filled in. */
  isTraced?: boolean;
}

const MAX_FOLDERS = 4;

export function fork(scope: Scope, changes?: Partial<Scope>): Scope {
  const { site, folders, variables, host, prefix, mayHaveMoved, history, done, absent, isTraced } = scope;
  const copy: Scope = {
    site,
    folders,
    variables: new Map(variables.size > 0 ? variables : null),
    host,
    prefix,
    mayHaveMoved,
    history,
    done,
    absent,
    isTraced,
  };
  return Object.assign(copy, changes);
}

/** Makes `scope` hold whether or not `branch` ran. Returns whether that took anything away from what was known. */
export function merge(scope: Scope, branch: Scope): boolean {
  const folders =
    scope.folders === branch.folders ? scope.folders : [...new Set([...scope.folders, ...branch.folders])];
  scope.isTraced ||= branch.isTraced;
  let changed = folders.length > scope.folders.length;
  scope.folders = folders.length > MAX_FOLDERS ? [LOST] : folders;
  for (const [name, value] of branch.variables) {
    const before = scope.variables.get(name);
    if (before?.isThrowaway && !value.isThrowaway) scope.variables.set(name, { ...before, isThrowaway: false });
    if (before === value || (before?.text === value.text && (value.known || !before.known))) continue;
    changed ||= before?.known !== false;
    scope.variables.set(name, { ...value, known: false, isThrowaway: false });
  }
  return changed;
}

export function foldersAfter(target: Arg, { folders, site }: Scope): Scope["folders"] {
  const longest = Math.max(...folders.map((folder) => folder?.length ?? 0));
  if (!target.known || longest + target.text.length > READ_LIMITS.path || /[*?]|^[-+]/.test(target.text)) return [LOST];
  if (isAbsolute(target.text)) return [resolvePath(target.text, "/", site)];
  return [...new Set(folders.map((folder) => folder && resolvePath(target.text, folder, site)))];
}

/** The paths that a name may stand for, one for each folder that the shell may be in. */
export function pathsOf(name: string, { folders, site }: Scope): string[] {
  return folders.map((folder) => resolvePath(name, folder ?? "/(lost)", site));
}

/** Whether its paths are those of the agent's own machine and user, from a folder that can be named. */
export function isHere({ host, prefix, mayHaveMoved, folders }: Scope): boolean {
  return host === undefined && prefix === undefined && !mayHaveMoved && !folders.includes(LOST);
}
