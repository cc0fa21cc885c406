// A script is covered by its digest where its text is sure, and otherwise by its path.
import { posix } from "node:path";
import type { FileFact } from "@/lib/contract/events/runs";
import { keyOf, possibleTexts } from "@/lib/core/actions/file-changes";
import type { Found } from "@/lib/core/actions/findings";
import { UNNAMED_PROJECT, workspaceFolderOf } from "@/lib/core/actions/paths";
import { loadedBy } from "@/lib/core/actions/shell/loaded-code";
import type { ProgramCall } from "@/lib/core/actions/shell/program-call";
import { type Arg, isHere, pathsOf, type Scope } from "@/lib/core/actions/shell/scope";
import type { Part } from "@/lib/core/actions/types";
import { sha256 } from "@/lib/core/record/chain";
import { isStorable, kindOf, scopeKeysOf } from "./keys";
import { isPlainWord } from "@/lib/core/actions/shell/behaviours";

const MOST_FILES = 20;
const DIGEST_LENGTH = 40;
const STAMP_LENGTH = 12;

function languageOf(path: string, text: string): "python" | "javascript" | undefined {
  const [first = ""] = text.split("\n", 1);
  if (/\.(?:ba|z)?sh$/.test(path) || /^#!.*sh\b/.test(first)) return undefined;
  return /\.[cm]?[jt]s$/.test(path) || /^#!.*node/.test(first) ? "javascript" : "python";
}

/** The script, and the local files that it loads, as far as anything is known of them. */
function filesOf(script: FileFact, scope: Scope): FileFact[] {
  const files = [script];
  for (const file of files) {
    const [text = ""] = possibleTexts(file);
    const language = languageOf(file.path, text);
    if (!language || files.length > MOST_FILES) continue;
    const folder = posix.dirname(language === "python" ? script.path : file.path);
    for (const path of loadedBy(language, text, folder).flatMap(({ paths }) => paths)) {
      const fact = files.some((one) => one.path === path) ? undefined : scope.history.fileAt(path, scope);
      if (fact && (fact.changed || possibleTexts(fact).length > 0)) files.push(fact);
    }
  }
  return files;
}

interface Script {
  /** The first is the one to offer. */
  keys: string[];
  /** Those that go by its text, and so cover the commands in it too. */
  ofText: string[];
  /** Its own name and those of the files that it loads, as findings have them. */
  names: string[];
}

function identify(script: Arg, path: string, scope: Scope): Script {
  const { history, site } = scope;
  const files = filesOf(history.fileAt(path, scope) ?? { path }, scope);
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

  const earlier = history.steps.filter(
    ({ change, reach }) => change.does !== "mkdir" && files.some((file) => reach(keyOf(file.path))),
  );
  if (earlier.some(({ change }) => change.path !== undefined)) return { keys: [], ofText: [], names };
  // Writing to a file that it loads makes it another script.
  const loaded = files.slice(1).map((file) => [file.path, file.from?.at(-1), possibleTexts(file)[0]]);
  const stamp = loaded.length > 0 ? ` #${sha256(JSON.stringify(loaded)).slice(0, STAMP_LENGTH)}` : "";
  const isAsItWas =
    !hasForgotten && earlier.length === 0 && files.every(({ changed, maybe, text }) => !changed && (text ?? maybe));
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

/** `read` judges the script. It comes second, since what a script changes says nothing about the text that it started with. */
export function withScriptKeys(call: ProgramCall, script: Arg, read: () => Found[]): Found[] {
  const { scope, run } = call;
  const [path, ...others] = script.known && isHere(scope) ? pathsOf(script.text, scope) : [];
  const isOneFile = path !== undefined && others.length === 0 && !/^\/dev\/|[*?[]|:\/\//.test(script.text);
  if (!isOneFile) return read().map((finding) => (finding.grantKey ? { ...finding, scopeKeys: [] } : finding));
  const { keys: own, ofText, names } = identify(script, path, scope);
  const keys = ofText.length > 0 ? own : [...own, ...asBuiltProgram(call, script, path)];
  const firstPart = run.parts.length;
  const findings = read();
  for (const part of ofText.length > 0 ? run.parts.slice(firstPart).filter(isSpelledOut) : []) {
    const own = scopeKeysOf(part);
    part.scopeKeys = (keys[0] === ofText[0] ? [...ofText, ...own] : [...own, ...ofText]).filter(isStorable);
  }
  const isOfScript = ({ code, details }: Found): boolean =>
    code === "runs-inline-code" || (code === "runs-unread-script" && names.includes(details.path ?? ""));
  return findings.map((finding) => (isOfScript(finding) ? { ...finding, scopeKeys: keys } : finding));
}
