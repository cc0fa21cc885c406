// A fact tells how the disk was before the action began. These say when it still holds at a later point of a line.
import { posix } from "node:path";
import { keyOf, reachOf } from "@/lib/core/actions/file-changes";
import type { Step } from "@/lib/core/actions/shell/change-log";
import type { Scope } from "@/lib/core/actions/shell/scope";

const MOST_STEPS_CHECKED = 20;

/** Any other may be a pattern, or one of the judge's own stand-ins for files that it cannot name. */
export function isPlainPath(path: string): boolean {
  return !/[*?[\]{}()!$%\\\p{Cc}]/u.test(path);
}

/** The nearest folder that is sure to hold all that a pattern matches. */
export function plainFolderOver(path: string): string {
  let folder = posix.dirname(path);
  while (!isPlainPath(folder)) folder = posix.dirname(folder);
  return folder;
}

function putsSomething({ change }: Step): boolean {
  return change.path !== undefined && change.does !== "delete" && change.does !== "mkdir";
}

/** Whether none of the line's earlier writes gets at a path by way of a link. */
export function staysClearOf(path: string, { history }: Scope): boolean {
  const { facts } = history.known;
  const writes = history.steps.filter(putsSomething);
  if (!facts || writes.length > MOST_STEPS_CHECKED || history.steps.some(({ change }) => change.does === "link"))
    return false;
  // Each is asked about, so that they take one request between them.
  const areClear = writes.map(({ change }) => {
    const place = isPlainPath(change.path ?? "") ? facts.ask({ about: "path", path: change.path ?? "" }) : undefined;
    return place && (place.leadsTo === undefined || !reachOf({ ...change, path: place.leadsTo })(keyOf(path)));
  });
  return areClear.every(Boolean);
}

/** Whether the line has so far put nothing at or into a path that may have no other copy. A build does not. */
export function isAsItWas(path: string, scope: Scope): boolean {
  const key = keyOf(path);
  const disturbs = ({ change, reach }: Step): boolean =>
    !/^(?:delete|mkdir|rewrite)$/.test(change.does) && reach(key) !== undefined;
  return !scope.history.steps.some(disturbs) && staysClearOf(path, scope);
}

/** After a link, `..` leads to the folder above where the link leads, and not to where the name says. */
export function isStraight(name: string, scope: Scope): boolean {
  if (!name.includes("..")) return true;
  if (/\.\.(?:[/,}]|$)/.test(name.replace(/^(?:\.\.?\/)*/, ""))) return false;
  return scope.folders.every((path) => {
    const place = path === null ? undefined : scope.history.known.facts?.ask({ about: "path", path });
    return place?.is === "folder" && place.leadsTo === undefined;
  });
}
