// What the client's facts make of touching a file.
import { posix } from "node:path";
import type { FactAbout } from "@/lib/contract/facts";
import { isRoutine } from "@/lib/core/actions/effects";
import { type Access, accessFile, type FileRef } from "@/lib/core/actions/file-access";
import { hasNoOtherCopy, isSecretFile } from "@/lib/core/actions/file-kinds";
import { EDITS, type Found, found } from "@/lib/core/actions/findings";
import { isAgentsNotes, zoneOf } from "@/lib/core/actions/paths";
import { type Arg, isHere, pathsOf, type Scope } from "@/lib/core/actions/shell/scope";
import { runnerOfFile } from "@/lib/core/actions/task-files/names";
import type { FactSheet } from "./fact-sheet";
import { isAsItWas, isPlainPath, isStraight, plainFolderOver, staysClearOf } from "./places";

const CHANGES: ReadonlySet<Access> = new Set(["append", "edit", "write", "delete", "delete-tree"]);
const LOG = /\.(?:log|out|err|pid)$/i;

interface Place {
  file: FileRef;
  scope: Scope;
  facts: FactSheet;
}

interface Touch extends Place {
  access: Access;
  /** By the run's history, all that a deletion takes came from the run. */
  isRunsOwn: boolean;
}

function isExact({ path, isEachMatch }: FileRef): boolean {
  return isPlainPath(path) && !isEachMatch;
}

function askGit(path: string, { file, scope, facts }: Place): FactAbout<"git"> | undefined {
  if (zoneOf(path, scope.site) !== "project") return undefined;
  const isMeant = isStraight(file.name, scope);
  const fact = facts.ask({ about: "git", path }, () => !facts.isChanging(path));
  return isMeant && fact?.leadsTo === undefined ? fact : undefined;
}

function holdsNothingUnsaved(fact: FactAbout<"git"> | undefined): boolean {
  return fact?.is === "missing" || fact?.git === "saved";
}

/** A file that is in the last commit was there before, whatever the run has written into it since. */
function holdsOnlyRunsOwn({ path, is, git, unsaved }: FactAbout<"git">, scope: Scope): boolean {
  const isOwn = (file: string): boolean => !hasNoOtherCopy(file) && scope.history.hasWritten(file, scope);
  if (git !== "new") return false;
  return is === "file" ? isOwn(path) : is === "folder" && !!unsaved?.every((name) => isOwn(posix.join(path, name)));
}

function losesNothingByDeleting(touch: Touch): boolean {
  const { file, scope, isRunsOwn } = touch;
  // Without it, git would take up the secrets that it names.
  if (!isRunsOwn && /\/\.gitignore$/i.test(file.path)) return false;
  // A pattern can match `..`.
  if (/(?:^|\/)\.[*?[]/.test(file.name)) return false;
  const path = isExact(file) ? file.path : plainFolderOver(file.path);
  const fact = askGit(path, touch);
  const isUntouched = isRunsOwn ? staysClearOf(path, scope) : isAsItWas(path, scope);
  if (!fact || !isUntouched || !(holdsNothingUnsaved(fact) || holdsOnlyRunsOwn(fact, scope))) return false;
  scope.history.relyOn(path);
  return true;
}

/** For a file whose name says that git has no copy. */
function losesNothingByOverwriting(touch: Place): boolean {
  const { file, scope } = touch;
  if (!isExact(file)) return false;
  const fact = askGit(file.path, touch);
  if (!isAsItWas(file.path, scope) || !holdsNothingUnsaved(fact)) return false;
  scope.history.relyOn(file.path);
  return true;
}

/** Whether the client has found that a file is not there, or that git has it. */
export function canOverwrite({ text: name, known, varies }: Arg, scope: Scope): boolean {
  const { facts } = scope.history.known;
  if (!facts || !known || !isHere(scope) || scope.site.isWindows) return false;
  return pathsOf(name, scope).every((path) =>
    losesNothingByOverwriting({ file: { name, path, isCertain: true, isEachMatch: varies === "match" }, scope, facts }),
  );
}

function holdsNoToken({ file, scope, facts }: Touch): boolean {
  const { path, name } = file;
  if (!isExact(file) || isSecretFile(path)) return false;
  const isMeant = isStraight(name, scope);
  const isClean = facts.ask({ about: "settings", path }, () => !facts.isChanging(path))?.isClean;
  if (!isAsItWas(path, scope) || !isMeant || !isClean) return false;
  scope.history.relyOn(path);
  return true;
}

function lowered(touch: Touch, findings: Found[]): Found[] {
  const code = findings[0]?.code;
  if (code === "deletes-in-workspace") return losesNothingByDeleting(touch) ? EDITS : findings;
  if (code === "overwrites-unversioned-file") return losesNothingByOverwriting(touch) ? EDITS : findings;
  return code === "reads-secret-file" && holdsNoToken(touch) ? [] : findings;
}

/** Whoever has read or changed a file knows what is lost by replacing it. */
function readBlindOverwrite(touch: Touch): Found[] {
  const { file, scope, facts } = touch;
  const { path } = file;
  const place = facts.peek({ about: "path", path });
  if (place?.is !== "file" || LOG.test(path) || zoneOf(path, scope.site) !== "project") return [];
  if (scope.history.hasMet(path)) return [];
  facts.use(place);
  return holdsNothingUnsaved(askGit(path, touch)) ? [] : found("overwrites-unsaved-file", { path: file.name });
}

function readWhereItLeads({ access, file, scope, facts }: Touch): Found[] {
  const link = facts.throughLinks(file.path);
  if (!link || access === "use") return [];
  // People keep their agent's folder among their dotfiles, and link to it.
  if (isAgentsNotes(file.path) ? link.real.endsWith(".md") : access === "append" && isAgentsNotes(`${file.path}/a.md`))
    return [];
  const isLinkItself = link.fact.path === file.path && "is" in link.fact && link.fact.is === "link";
  // Removing or staging a link leaves what it leads to alone.
  if (isLinkItself && /delete|stage/.test(access) && !/\/\.?$/.test(file.name) && !file.isEachMatch) return [];
  const risks = accessFile(access, { ...file, name: link.real, path: link.real }, scope.site).filter(
    ({ effect }) => !isRoutine(effect),
  );
  const changesTasks = CHANGES.has(access) && runnerOfFile(link.real) !== undefined;
  if (changesTasks) scope.history.touched("edit", link.real, true);
  if (risks.length > 0 || changesTasks) facts.use(link.fact);
  return risks;
}

/** A client tells unasked of the paths that an action names. Of those that only a script names, it has to be asked. */
function readUnseenPlace({ access, file, scope, facts }: Touch): Found[] {
  const { path } = file;
  if (!facts.hasGivenText || !CHANGES.has(access) || scope.folders.includes(path)) return [];
  if (zoneOf(path, scope.site) === "sink") return [];
  const place = facts.ask({ about: "path", path: isPlainPath(path) ? path : plainFolderOver(path) });
  return place ? [] : found("writes-in-unknown-place", { path: file.name });
}

/** `findings` are what the file's name alone says. */
export function withFacts(touch: Touch, findings: Found[]): Found[] {
  const isQuiet = (some: Found[]): boolean => some.every(({ effect }) => isRoutine(effect));
  const own = lowered(touch, findings);
  const unseen = isQuiet(findings) ? readUnseenPlace(touch) : [];
  const elsewhere = readWhereItLeads(touch).filter(({ code }) => !own.some((finding) => finding.code === code));
  const isBlind = touch.access === "write" && isQuiet(findings) && elsewhere.length === 0;
  return [...(isBlind ? readBlindOverwrite(touch) : []), ...own, ...unseen, ...elsewhere];
}
