// Reads git's own files, since starting git would take longer than the rest of a hook.
import { LIMITS, MIB } from "@/lib/contract/limits";
import { attempt, readSmallFile, realPath } from "./files";
import { remoteIn, repoNameOf } from "./remote";

const { existsSync, readdirSync } = process.getBuiltinModule("fs");
const { homedir, tmpdir } = process.getBuiltinModule("os");
const { basename, dirname, isAbsolute, join, resolve, sep } = process.getBuiltinModule("path");

/** Some of those that are listed may be gone. */
const MOST_WORKTREES_READ = 4 * LIMITS.worktrees;

export interface Repository {
  root: string;
  worktrees: string[];
  repo?: string;
  branch?: string;
}

/** Both with links followed. `gitDir` holds its HEAD. */
interface Checkout {
  folder: string;
  gitDir: string;
}

function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** A repository of dotfiles would make a project of the whole home folder. */
function projectTest(): (folder: string) => boolean {
  const shared = [attempt(homedir), tmpdir()].flatMap((folder) => (folder && realPath(folder)) || []);
  return (folder) => dirname(folder) !== folder && !shared.some((other) => isWithin(other, folder));
}

/** In a linked worktree or a submodule, `.git` is a file that names the real one. */
function checkoutAt(folder: string): Checkout | undefined {
  const dotGit = join(folder, ".git");
  if (!existsSync(dotGit)) return undefined;
  const named = /^gitdir: (.+)$/.exec(readSmallFile(dotGit) ?? "")?.[1];
  const gitDir = realPath(named === undefined ? dotGit : resolve(folder, named));
  return gitDir !== undefined && existsSync(join(gitDir, "HEAD")) ? { folder, gitDir } : undefined;
}

/** Each is named by the repository, and names it in turn. So neither side alone can add a folder. */
function checkoutsOf(commonDir: string, config: string): Checkout[] {
  const hasMain = basename(commonDir) === ".git" && !/^[ \t]*bare[ \t]*=[ \t]*true/im.test(config);
  const list = join(commonDir, "worktrees");
  const names = existsSync(list) ? (attempt(() => readdirSync(list)) ?? []) : [];
  const linked = names
    .sort()
    .slice(0, MOST_WORKTREES_READ)
    .flatMap((name) => {
      const gitDir = join(list, name);
      const named = readSmallFile(join(gitDir, "gitdir"));
      const folder = named && realPath(dirname(resolve(gitDir, named)));
      return folder && checkoutAt(folder)?.gitDir === gitDir ? [{ folder, gitDir }] : [];
    });
  return hasMain ? [{ folder: dirname(commonDir), gitDir: commonDir }, ...linked] : linked;
}

function branchOf({ gitDir }: Checkout): string | undefined {
  const head = readSmallFile(join(gitDir, "HEAD")) ?? "";
  if (/^[\da-f]{40,64}$/.test(head)) return `detached at ${head.slice(0, 7)}`;
  // A repository that keeps its refs in a table has `.invalid` here.
  return /^ref: refs\/heads\/([^.].*)$/.exec(head)?.[1];
}

/** The agent's paths go through the same links as the folder where it started. One may lead into the repository's middle. */
function asSpelledFrom(start: string, realStart: string, root: string): string {
  let [spelled, real] = [start, realStart];
  while (real !== root && realPath(dirname(spelled)) === dirname(real))
    [spelled, real] = [dirname(spelled), dirname(real)];
  return spelled;
}

/** The repository around `start`. The branch is that of the checkout which holds `workFolder`, if one does. */
export function repositoryAround(start: string, workFolder = start): Repository | undefined {
  const realStart = isAbsolute(start) ? realPath(start) : undefined;
  if (realStart === undefined) return undefined;
  const canBeProject = projectTest();
  const nearest = (folder: string): Checkout | undefined =>
    canBeProject(folder) ? (checkoutAt(folder) ?? nearest(dirname(folder))) : undefined;
  const own = nearest(realStart);
  if (!own) return undefined;

  const commonFile = join(own.gitDir, "commondir");
  const commonDir =
    (existsSync(commonFile) && realPath(resolve(own.gitDir, readSmallFile(commonFile) ?? ""))) || own.gitDir;
  const config = readSmallFile(join(commonDir, "config"), MIB) ?? "";
  const all = checkoutsOf(commonDir, config);
  const isOwn = ({ folder }: Checkout): boolean => folder === own.folder;
  const others = all.some(isOwn) ? all.filter((other) => !isOwn(other) && canBeProject(other.folder)) : [];

  const foundWork = workFolder === start ? undefined : realPath(workFolder);
  const realWork = foundWork ?? realStart;
  const [current = own] = [own, ...others]
    .filter(({ folder }) => isWithin(realWork, folder))
    .sort((left, right) => right.folder.length - left.folder.length);
  const url = remoteIn(config);
  const root = asSpelledFrom(resolve(start), realStart, own.folder);
  // Where a link leads to the repository, the agent meets both of its names.
  const isInOwn = isAbsolute(workFolder) && foundWork !== undefined && isWithin(foundWork, own.folder);
  const otherName = isInOwn ? asSpelledFrom(resolve(workFolder), realWork, own.folder) : root;
  const otherNames = new Set([own.folder, otherName].filter((folder) => !isWithin(folder, root)));
  return {
    root,
    worktrees: [...otherNames, ...others.map(({ folder }) => folder)].slice(0, LIMITS.worktrees),
    repo: url && repoNameOf(url),
    branch: branchOf(current),
  };
}
