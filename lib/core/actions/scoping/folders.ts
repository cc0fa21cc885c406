// Which findings would be gone if another folder were part of the workspace. The action is read again to be sure.
import { posix } from "node:path";
import type { RecordedFinding } from "@/lib/contract/events/judging";
import { isRoutine } from "@/lib/core/actions/effects";
import { canBeProject, type Site, UNNAMED_PROJECT } from "@/lib/core/actions/paths";
import { anyRow } from "@/lib/core/actions/pattern-table";
import { HOMES } from "@/lib/core/actions/places";
import type { Part } from "@/lib/core/actions/types";
import { isStorable } from "./keys";

const MOST_FOLDERS = 3;
const OUTSIDE = /^(?:changes|overwrites|deletes|runs)-outside-workspace$/;
const HOME = anyRow(HOMES, "i");
/** Folders of a home that hold all of a person's things, or what their shell runs. */
const SHARED_IN_A_HOME =
  /^\/(?:(?:bin|sbin|library|appdata|applications|snap)(?:\/|$)|(?:(?:desktop|documents|downloads|pictures|music|movies|videos|public|dropbox|onedrive[^/]*|code|src|source|dev|git|github|go|repos|repositories|projects|work|workspaces?)(?:\/|$))+$)/i;
const OF_THE_SYSTEM =
  /^(?:\/private)?\/(?:var|opt|nix|snap|mnt\/[a-z]\/(?:windows|program[^/]*))(?:\/|$)|^\/(?:mnt|media|volumes)\/[^/]+$|\/s?bin$/i;
const INSIDE_A_PROJECT = /\/(?:src|lib|apps?|packages|cmd|internal|tests?|spec|docs|scripts|\.github)(?:\/.*)?$/;

function holds(folder: string, path: string, { isWindows }: Pick<Site, "isWindows">): boolean {
  const [outer, inner] = isWindows ? [folder.toLowerCase(), path.toLowerCase()] : [folder, path];
  return inner === outer || inner.startsWith(`${outer}/`);
}

export function pathOutside({ code, details }: RecordedFinding): string | undefined {
  return OUTSIDE.test(code ?? "") && details?.machine === undefined ? details?.resolved : undefined;
}

/** Never a home, dot or system folder. Coding agents keep their worktrees under a dot. */
function mayBeOffered(folder: string): boolean {
  const home = HOME.exec(folder)?.[0];
  const belowWorktrees = folder.replace(/^.*worktrees(?=\/.)/, "");
  return (
    canBeProject(folder) &&
    folder.lastIndexOf("/") > 0 &&
    !/\/\./.test(belowWorktrees) &&
    !/[*?[\]$]|\(lost\)/.test(folder) &&
    !folder.startsWith(posix.dirname(UNNAMED_PROJECT)) &&
    !OF_THE_SYSTEM.test(folder) &&
    (home === undefined || !SHARED_IN_A_HOME.test(folder.slice(home.length)))
  );
}

/** The narrowest that is likely to hold the rest of the work too: where the agent stands, or the root of a project. */
function folderAround(finding: RecordedFinding, path: string, site: Site, cwd: string): string | undefined {
  const { project } = site;
  const fixed = path.replace(/\/[^/]*[*?[][^]*$/, "/*");
  const nearest = finding.code === "runs-outside-workspace" ? fixed : posix.dirname(fixed);
  const parent = posix.dirname(project ?? "/");
  const [name] = holds(parent, nearest, site) ? nearest.slice(parent.length + 1).split("/") : [];
  const sibling = name ? posix.join(parent, name) : undefined;
  const guesses = [sibling, nearest.replace(INSIDE_A_PROJECT, ""), nearest].filter(
    // A folder above the project holds other projects too.
    (folder) => folder !== undefined && (project === null || !holds(folder, project, site)),
  );
  // A guess that leaves a dot folder out would bring it in with the rest.
  const isBelowADot = /\/\.(?!github(?:\/|$))/.test(nearest.replace(/^.*worktrees(?=\/.)/, ""));
  return isBelowADot
    ? undefined
    : [cwd, ...guesses].find((folder) => folder !== undefined && holds(folder, path, site) && mayBeOffered(folder));
}

function identityOf({ code, effect, sentence }: RecordedFinding): string {
  return `${code} ${effect} ${sentence}`;
}

function risksIn(parts: Part[]): RecordedFinding[] {
  return parts.flatMap(({ findings }) => findings.filter(({ effect }) => !isRoutine(effect)));
}

export interface FolderTrial {
  site: Site;
  cwd: string;
  /** The folders that its run has scopes for. */
  scoped: string[];
  readWith(folders: string[]): Part[];
}

/** Gives each finding whose only cause is to lie outside the workspace the folder that would cover it. */
export function withOtherFolders(parts: Part[], trial: () => FolderTrial): Part[] {
  if (!parts.some(({ findings }) => findings.some(pathOutside))) return parts;
  const { site, cwd, scoped, readWith } = trial();
  const risks = risksIn(parts);
  const outside = risks.flatMap((finding) => {
    const path = pathOutside(finding);
    return path === undefined ? [] : [{ finding, path }];
  });
  const widestFirst = (folders: (string | undefined)[]): string[] =>
    [...new Set(folders.filter((folder) => folder !== undefined))].sort(
      (a, b) => a.length - b.length || (a < b ? -1 : 1),
    );
  const around = (path: string, folders: string[]): string | undefined =>
    folders.find((folder) => holds(folder, path, site));
  const given = widestFirst(scoped);
  const guessed = widestFirst(
    outside.map(({ finding, path }) => (around(path, given) ? undefined : folderAround(finding, path, site, cwd))),
  );
  const chosen = new Map(outside.map(({ finding, path }) => [finding, around(path, [...given, ...guessed])]));
  const folders = widestFirst([...chosen.values()]);
  if (folders.length === 0 || folders.length > MOST_FOLDERS) return parts;

  const known = new Set(risks.map(identityOf));
  const left = new Set(risksIn(readWith(folders)).map(identityOf));
  if ([...left].some((identity) => !known.has(identity))) return parts;
  const marked = (finding: RecordedFinding): RecordedFinding => {
    const place = `folder ${chosen.get(finding)}`;
    return chosen.get(finding) && !left.has(identityOf(finding)) && isStorable(place) ? { ...finding, place } : finding;
  };
  return parts.map((part) => ({ ...part, findings: part.findings.map(marked) }));
}
