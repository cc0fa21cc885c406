import { posix } from "node:path";
import { isRoutine } from "@/lib/core/actions/effects";
import { withFacts } from "@/lib/core/actions/facts/files";
import { type Access, accessFile } from "@/lib/core/actions/file-access";
import { hasNoOtherCopy } from "@/lib/core/actions/file-kinds";
import { EDITS, type Found } from "@/lib/core/actions/findings";
import { flatMap } from "@/lib/core/actions/flat-map";
import { READ_LIMITS } from "@/lib/core/actions/limits";
import { isAbsolute, resolvePath, zoneOf } from "@/lib/core/actions/paths";
import { type Arg, isHere, LOST, type Scope } from "./scope";

/** Someone may have put their secrets or their data into a file that the run began. */
function isRunsOwn(path: string, access: Access, scope: Scope): boolean {
  if (!isHere(scope) || zoneOf(path, scope.site) !== "project" || hasNoOtherCopy(path)) return false;
  const made = scope.history.madeAt(path, scope);
  // A redirection onto a folder fails without ending the line, and a folder may be called `three.js`.
  return made === "folder" || (made === "file" && access === "delete");
}

/** What it means to touch a file, from any of the folders that the shell may be in. */
export function touch(access: Access, file: Arg, scope: Scope): Found[] {
  const { folders, site, absent, history } = scope;
  if (file.text.length > READ_LIMITS.path) throw new RangeError("Not a path");
  const starts = isAbsolute(file.text) ? ["/"] : folders;
  return flatMap(starts, (folder) => {
    const path = resolvePath(file.text, folder ?? "/(lost)", site);
    const isCertain = file.known && folder !== LOST;
    const way = access === "write" && absent?.includes(path) ? "append" : access;
    const named = { name: file.text, path, isCertain, isEachMatch: file.varies === "match" };
    const byName = accessFile(way, named, site);
    // A pattern can match `..`, and a bracket is a pattern only to a shell.
    const deletesOwn =
      byName[0]?.code === "deletes-in-workspace" &&
      !/[?[]|(?:^|\/)\.[.*]/.test(file.text) &&
      isRunsOwn(path, access, scope) &&
      // `find -name a.txt` matches those in every folder.
      (!named.isEachMatch || isRunsOwn(posix.dirname(path), "delete-tree", scope));
    const { facts } = history.known;
    let findings = deletesOwn && !facts ? EDITS : byName;
    if (facts && isCertain && isHere(scope) && !site.isWindows)
      findings = withFacts({ access: way, file: named, scope, facts, isRunsOwn: deletesOwn }, byName);
    if (access === "read" || access === "edit" || (access === "write" && history.manner === "brings"))
      history.saw(path);
    if (byName.length > 0)
      history.touched(
        access,
        path,
        isCertain && (scope.host ?? scope.prefix) === undefined,
        starts.length > 1 ? folders : undefined,
      );
    return findings.map((finding) => (isRoutine(finding.effect) ? finding : { ...finding, excerpt: file.text }));
  });
}
