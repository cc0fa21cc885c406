// A script is covered by its digest where its text is sure, and otherwise by its path.
import { posix } from "node:path";
import type { FileFact } from "@/lib/contract/events/runs";
import { keyOf, possibleTexts } from "@/lib/core/actions/file-changes";
import type { Found } from "@/lib/core/actions/findings";
import { UNNAMED_PROJECT, workspaceFolderOf } from "@/lib/core/actions/paths";
import type { Step } from "@/lib/core/actions/shell/change-log";
import type { ProgramCall } from "@/lib/core/actions/shell/program-call";
import { type Arg, isHere, pathsOf, type Scope } from "@/lib/core/actions/shell/scope";
import type { Part } from "@/lib/core/actions/types";
import { sha256 } from "@/lib/core/record/chain";
import { isStorable, kindOf, scopeKeysOf } from "./keys";
import { isPlainWord } from "@/lib/core/actions/shell/behaviours";
import { hasEffect } from "@/lib/core/actions/effects";

const MOST_FILES = 20;
const DIGEST_LENGTH = 40;
const STAMP_LENGTH = 12;

interface Script {
  /** The first is the one to offer. */
  keys: string[];
  /** Those that go by its text, and so cover the commands in it too. */
  ofText: string[];
  /** Its own name and those of the files that it loads, as findings have them. */
  names: string[];
}

/** `used` is what was known of it and of the files that it loads, and `steps` what the line had changed by then. */
function identify(script: Arg, path: string, used: FileFact[], steps: Step[], scope: Scope): Script {
  const { history, site } = scope;
  const [own = { path }, ...loads] = used;
  const telling = loads.filter((file) => file.path !== own.path && (file.changed || possibleTexts(file).length > 0));
  const files = [own, ...new Map(telling.map((file) => [file.path, file])).values()];
  const nameOf = (file: FileFact): string => posix.relative(posix.dirname(path), file.path);
  const names = [script.text, ...files.map(nameOf)];
  if (files.length > MOST_FILES) return { keys: [], ofText: [], names };
  const workspace = workspaceFolderOf(path, site);
  const texts = files.map((file) => [nameOf(file), possibleTexts(file)[0]]);
  const place = workspace === undefined ? path : posix.relative(workspace, path);
  const digest = `digest ${sha256(JSON.stringify(texts)).slice(0, DIGEST_LENGTH)} ${place}`;
  const hasForgotten = history.known.hasForgotten("code");
  if (!hasForgotten && files.every(({ text }) => text !== undefined))
    return { keys: [digest], ofText: [digest], names };

  const earlier = steps.filter(
    ({ change, reach }) => change.does !== "mkdir" && files.some((file) => reach(keyOf(file.path))),
  );
  if (earlier.some(({ change }) => change.path !== undefined)) return { keys: [], ofText: [], names };
  // Writing to a file that it loads makes it another script.
  const loaded = files.slice(1).map((file) => [file.path, file.from?.at(-1), possibleTexts(file)[0]]);
  const stamp = loaded.length > 0 ? ` #${sha256(JSON.stringify(loaded)).slice(0, STAMP_LENGTH)}` : "";
  const isAsItWas =
    !hasForgotten &&
    !history.known.facts &&
    earlier.length === 0 &&
    files.every(({ changed, maybe, text }) => !changed && (text ?? maybe));
  const ofText = isAsItWas ? [`presumed ${digest}`] : [];
  return { keys: [`script ${path.replace(UNNAMED_PROJECT, ".")}${stamp}`, ...ofText], ofText, names };
}

/** A file that a compiler writes is the project's own program, and is covered with its subcommand, as under `go run`. */
function asBuiltProgram({ program, rest: [first] }: ProgramCall, script: Arg, path: string): string[] {
  const isProgram = /\/[\w-]+(?:\.exe)?$/.test(path) && posix.basename(script.text, ".exe").toLowerCase() === program;
  const subcommand = first && first.after === undefined && isPlainWord(first) ? first.text : "-";
  return isProgram && (subcommand !== "-" || !first) ? [`built ${subcommand} ${path}`] : [];
}

/** A script that it runs in turn has a text of its own, and nothing is remembered under `sudo` or on another machine. */
function isSpelledOut(part: Part): boolean {
  const unknown = part.findings.filter(({ effect }) => effect === "unknown");
  const keys = scopeKeysOf(part);
  if (unknown.length === 0 || part.unread || part.opensShell || keys.some((key) => kindOf(key) !== "program"))
    return false;
  if (unknown.every(({ code }) => code === "unknown-program" || code === "unknown-task"))
    return part.grantKey !== undefined;
  const isInline = unknown.every(({ code, details }) => code === "runs-inline-code" && details?.machine === undefined);
  return (
    isInline &&
    /^(?:python[\d.]*|node|ruby|perl|php) (?:-[ce] |-$)/.test(part.command ?? "") &&
    !/[$`]/.test(part.command ?? "")
  );
}

/** `read` judges the script, and says which files it went by. */
export function withScriptKeys(call: ProgramCall, script: Arg, read: (used: FileFact[]) => Found[]): Found[] {
  const { scope, run } = call;
  // A script that is sourced may move the shell, and any may change files.
  const [path, ...others] = script.known && isHere(scope) ? pathsOf(script.text, scope) : [];
  const [firstPart, steps] = [run.parts.length, scope.history.steps.slice()];
  const used: FileFact[] = [];
  const findings = read(used);
  if (path === undefined || others.length > 0 || /^\/dev\/|[*?[]|:\/\//.test(script.text))
    return findings.map((finding) => (finding.grantKey ? { ...finding, scopeKeys: [] } : finding));
  const inner = run.parts.slice(firstPart).filter(isSpelledOut);
  if (inner.length === 0 && !hasEffect(findings, "unknown")) return findings;
  const { keys: own, ofText, names } = identify(script, path, used, steps, scope);
  const keys = ofText.length > 0 ? own : [...own, ...asBuiltProgram(call, script, path)];
  for (const part of ofText.length > 0 ? inner : []) {
    const own = scopeKeysOf(part);
    part.scopeKeys = (keys[0] === ofText[0] ? [...ofText, ...own] : [...own, ...ofText]).filter(isStorable);
  }
  const isOfScript = ({ code, details }: Found): boolean =>
    code === "runs-inline-code" || (code === "runs-unread-script" && names.includes(details.path ?? ""));
  return findings.map((finding) => (isOfScript(finding) ? { ...finding, scopeKeys: keys } : finding));
}
