// What a change does to what is known of a file. One command line and a whole run are both followed with this.
import { posix } from "node:path";
import type { FileChange, FileFact, Replacement } from "@/lib/contract/events/runs";
import { LIMITS } from "@/lib/contract/limits";
import { MASK } from "@/lib/contract/mask";
import { maskSecrets } from "@/lib/core/secrets";
import { matchesGlob } from "./glob";
import { keepsEdits } from "./task-files/dependencies";
import { runnerOfFile, TASK_FILE_NAMES } from "./task-files/names";

export interface Change extends FileChange {
  edits?: Replacement[];
}

const MOST_GUESSES = 4;
const MOST_EDITS = 50;
const CODE = /(?:\.(?:py|sh|bash|zsh|[cm]?[jt]s)|\/[^/.]+)$/i;

/** The same for all spellings that some file system takes for one file. */
export function keyOf(path: string): string {
  return path
    .normalize("NFC")
    .toLowerCase()
    .replace(/^\/private(?=\/(?:tmp|var)\/)/, "");
}

export function isCode(path: string, text = ""): boolean {
  return CODE.test(path) || text.startsWith("#!");
}

export function isAtOrUnder(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/" || folder === "/");
}

/** How a change bears on a file: by its name, through a folder or a link, or by putting something inside it. */
export type Reach = "named" | "around" | "inside";

/** Gives a test of keys, so that the change's own path is prepared once. */
export function reachOf({ does, path }: Change, hasLinks = false): (key: string) => Reach | undefined {
  if (path === undefined) return () => "around";
  const own = keyOf(path);
  const otherwise = hasLinks && does !== "mkdir" ? "around" : undefined;
  const [fixed = own] = own.split("*", 1);
  const isPattern = fixed !== own;
  // Going by a pattern's two ends alone matches more, and in linear time.
  const ending = own.slice(own.lastIndexOf("*") + 1);
  return (key) => {
    const rest = isPattern && key.startsWith(fixed) ? key.slice(fixed.length) : undefined;
    if (isPattern ? rest?.endsWith(ending) : key === own) return "named";
    if (isPattern ? rest?.includes(`${ending}/`) : isAtOrUnder(key, own)) return "around";
    const holdsIt = isAtOrUnder(fixed, key) || rest !== undefined;
    return does === "arrive" && holdsIt ? "inside" : otherwise;
  };
}

/** The files that a change makes worth knowing of. A pattern names only the task files that it singles out. */
export function filesNamedBy({ does, path }: Change): string[] {
  if (path === undefined || does === "delete") return [];
  if (!path.includes("*")) return [path];
  const name = posix.basename(path).toLowerCase();
  const folder = posix.dirname(path).replace(/\/[^/]*\*[^]*$/, "");
  const names = /^\*+$/.test(name) ? [] : TASK_FILE_NAMES.filter((one) => matchesGlob(name, one));
  return names.map((one) => `${folder}/${one}`);
}

/** The text, if a run's history is to keep it. */
export function keepable(path: string, text: string | undefined): string | undefined {
  if (text === undefined || text.length > LIMITS.knownTextLength) return undefined;
  return isCode(path, text) || runnerOfFile(path) ? text : undefined;
}

function doubted(fact: FileFact, guesses: (string | undefined)[] = []): FileFact {
  const { text, maybe = [], ...rest } = fact;
  const all = [...new Set([...guesses, text, ...maybe])].filter((guess) => guess !== undefined);
  if (all.length === 0) return rest;
  return { ...rest, maybe: all.slice(0, MOST_GUESSES), ...(all.length > MOST_GUESSES && { changed: true }) };
}

/** For a file that something else may have changed or replaced. */
export function withoutCertainty(fact: FileFact): FileFact {
  const { made: _made, ...rest } = doubted(fact);
  return rest;
}

/** Its text if that is certain, and else those that it may hold. */
export function possibleTexts({ text, maybe = [] }: FileFact): string[] {
  return text === undefined ? maybe : [text];
}

/** Undefined where the edit does not fit, as the tool may then have found a looser match. */
function edited(text: string, edits: Replacement[]): string | undefined {
  let result = text;
  for (const edit of edits) {
    const pieces: string[] = edit.old === "" ? [] : result.split(edit.old);
    const fits = pieces.length === 2 || (pieces.length > 2 && edit.everywhere);
    if (!fits || pieces.length * edit.new.length > 2 * LIMITS.knownTextLength) return undefined;
    result = pieces.join(edit.new);
    if (result.length > LIMITS.knownTextLength) return undefined;
  }
  // An edit can make a secret of what looked like none by itself.
  return maskSecrets(result);
}

function afterEdit(fact: FileFact, edits: Replacement[] | undefined, isSure: boolean): FileFact {
  if (!edits || edits.length > MOST_EDITS) return { ...doubted(fact), changed: true };
  const isMasked = edits.some((edit) => edit.old.includes(MASK) || edit.new.includes(MASK));
  if (fact.text !== undefined) {
    const text = edited(fact.text, edits);
    if (text === undefined || isMasked || text.includes(MASK)) return { ...doubted(fact, [text]), changed: true };
    // Some tools take the line's end away with a text that is replaced by nothing.
    const mayJoinLines = edits.some((edit) => edit.new === "" && !edit.old.endsWith("\n"));
    return isSure && !mayJoinLines ? { ...fact, text } : doubted(fact, [text]);
  }
  const guesses = (fact.maybe ?? []).map((text) => edited(text, edits));
  const all = [...(fact.edits ?? []), ...edits];
  const length = all.reduce((total, edit) => total + edit.old.length + edit.new.length, 0);
  const canKeep = keepsEdits(fact.path) && all.length <= MOST_EDITS && length <= LIMITS.knownTextLength;
  // Once an edit has been made, the texts before it are no guess worth keeping.
  const base = isSure && guesses.length > 0 && !guesses.includes(undefined) ? { ...fact, maybe: [] } : fact;
  return { ...doubted(base, guesses), ...(canKeep && !isMasked ? { edits: all } : { changed: true }) };
}

function afterAppending(fact: FileFact, added: string, isSure: boolean): FileFact {
  // A text that `echo` wrote is known without its last line's end.
  const whole = fact.text?.endsWith("\n") ? keepable(fact.path, fact.text + added) : undefined;
  // Two harmless halves can make a secret.
  const text = whole && maskSecrets(whole);
  if (text === undefined || text.includes(MASK)) return { ...doubted(fact, [text ?? added]), changed: true };
  return isSure ? { ...fact, text } : doubted(fact, [text]);
}

function afterWrite(fact: FileFact, { path = fact.path, text }: Change, isSure: boolean): FileFact {
  const isWhole = text !== undefined && !text.includes(MASK);
  if (isSure && isWhole) return { path, text, made: "file" };
  const unsure = isSure ? doubted({ path, made: "file" }, [text]) : doubted(fact, [text]);
  return isWhole ? unsure : { ...unsure, changed: true };
}

/** `isSure` says that the change has happened. Otherwise it may have, in whole or in part. */
export function afterChange(fact: FileFact, change: Change, reach: Reach, isSure: boolean): FileFact {
  const { does, path = "" } = change;
  // Another spelling may be another file.
  const isThisFile = path === fact.path;
  if (does === "mkdir") return isSure && isThisFile ? { path, made: "folder" } : fact;
  if (reach !== "named") {
    const fillsOnlyFolders = does === "arrive" && change.path === undefined && fact.made === "file";
    return does === "rewrite" || does === "write" || does === "edit" || fillsOnlyFolders
      ? doubted(fact)
      : withoutCertainty(fact);
  }
  if (does === "delete") return withoutCertainty(fact);
  if (does === "write") return afterWrite(fact, change, isSure && isThisFile);
  if (does === "edit" && change.text !== undefined) return afterAppending(fact, change.text, isSure && isThisFile);
  if (does === "edit") return afterEdit(fact, change.edits, isSure && isThisFile);
  return { ...withoutCertainty(fact), changed: true };
}
