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
import { hasEffect, isRoutine } from "@/lib/core/actions/effects";
import type { RecordedFinding } from "@/lib/contract/events/judging";
import { hasOwnEnvironment } from "@/lib/core/actions/shell/environment";
import { isFed } from "@/lib/core/actions/shell/output";

const MOST_FILES = 20;
const DIGEST_LENGTH = 40;
const STAMP_LENGTH = 20;
const NEVER_BY_DIGEST = /^(?:runs-changed-task|runs-changing-file|runs-as-another-user|runs-outside-workspace)$/;
const RUNS_A_FILE = /^(?:runs-unread-script|runs-from-unknown-place|runs-unfollowed-code|program-chosen-later)$/;

/** `version` is whatever else must stay the same. */
export function pathKey(path: string, version?: string): string {
  const stamp = version === undefined ? "" : ` #${sha256(version).slice(0, STAMP_LENGTH)}`;
  return `script ${path.replace(UNNAMED_PROJECT, ".")}${stamp}`;
}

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
  // To work on the project is noted as arriving in its folder, which a copy into that folder is too: see `lapses`.
  const namesIt = ({ change }: Step): boolean => change.path !== undefined && !scope.folders.includes(change.path);
  if (earlier.some(namesIt)) return { keys: [], ofText: [], names };
  // Writing to a file that it loads makes it another script.
  // So does any change to a text that the client has shown, though some of it be masked.
  const isShown = history.known.facts !== undefined && possibleTexts(own).length > 0;
  const loaded = files.slice(isShown ? 0 : 1).map((file) => [file.path, file.from?.at(-1), possibleTexts(file)[0]]);
  const isAsItWas =
    !hasForgotten &&
    !history.known.facts &&
    earlier.length === 0 &&
    files.every(({ changed, maybe, text }) => !changed && (text ?? maybe));
  const ofText = isAsItWas ? [`presumed ${digest}`] : [];
  return { keys: [pathKey(path, loaded.length > 0 ? JSON.stringify(loaded) : undefined), ...ofText], ofText, names };
}

/** A file that a compiler writes is the project's own program, and is covered with its subcommand, as under `go run`. */
function asBuiltProgram({ program, rest: [first] }: ProgramCall, script: Arg, path: string): string[] {
  const isProgram = /\/[\w-]+(?:\.exe)?$/.test(path) && posix.basename(script.text, ".exe").toLowerCase() === program;
  const subcommand = first && first.after === undefined && isPlainWord(first) ? first.text : "-";
  return isProgram && (subcommand !== "-" || !first) ? [`built ${subcommand} ${path}`] : [];
}

/** Whether what is unknown in a part comes from this script's text alone, and not from a script or a task that it runs. */
function isOwnCommand(part: Part, script: Arg): boolean {
  const unknown = part.findings.filter(({ effect }) => effect === "unknown");
  const isOwn = ({ code, details }: RecordedFinding): boolean =>
    details?.script === script.text && details.machine === undefined && !NEVER_BY_DIGEST.test(code ?? "");
  const runsNamedScript = [part.grantKey ?? "", ...scopeKeysOf(part)].some((key) => kindOf(key) !== "program");
  const isHidden = part.unread || part.opensShell || part.command?.startsWith("sudo ");
  return unknown.length > 0 && unknown.every(isOwn) && !runsNamedScript && !isHidden;
}

/**
 * A script with a command such as `"$@"` does what it is told, so its digest goes with its arguments. One that runs a
 * file whose name is worked out may run any text, and is good for the run alone, as if it were unread.
 */
function forLooseCommands(
  digest: string,
  path: string,
  loose: Part[],
  { args, scope, stdin }: ProgramCall,
  script: Arg,
): string[] {
  if (!args.every(({ known }) => known) || isFed(stdin) || hasOwnEnvironment(scope)) return [];
  const own = args.map(({ text }) => text).filter((text) => text !== script.text);
  const key = [digest, ...own.map((text) => (/^[\w./:=@-]+$/.test(text) ? text : JSON.stringify(text)))].join(" ");
  const runsUnnamedFile = loose.some(({ findings }) => findings.some(({ code }) => RUNS_A_FILE.test(code ?? "")));
  return runsUnnamedFile ? [pathKey(path, key)] : [key];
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
  const inner = run.parts.slice(firstPart).filter((part) => isOwnCommand(part, script));
  if (inner.length === 0 && !hasEffect(findings, "unknown")) return findings;
  const { keys: own, ofText, names } = identify(script, path, used, steps, scope);
  const [digest] = own.filter((key) => kindOf(key) === "digest");
  const loose = inner.filter(({ grantKey }) => grantKey === undefined);
  const ofLoose =
    digest !== undefined && loose.length > 0 ? forLooseCommands(digest, path, loose, call, script) : undefined;
  for (const part of inner) {
    const ofScript = ofLoose ?? (loose.includes(part) ? [] : ofText);
    const keys = digest === undefined ? [...scopeKeysOf(part), ...ofScript] : [...ofScript, ...scopeKeysOf(part)];
    if (ofScript.length > 0) part.scopeKeys = keys.filter(isStorable);
  }
  const keys = ofLoose ?? (ofText.length > 0 ? own : [...own, ...asBuiltProgram(call, script, path)]);
  const isOfScript = ({ code, details }: Found): boolean =>
    code === "runs-inline-code" || (code === "runs-unread-script" && names.includes(details.path ?? ""));
  return findings.map((finding) => (isOfScript(finding) ? { ...finding, scopeKeys: keys } : finding));
}

/**
 * A task whose body cannot be told is a script with an unknown text, which its file holds. Those that would have been
 * routine by their names share one key.
 */
export function taskKeys({ program, options, args, scope }: ProgramCall, files: FileFact[], byName: Found[]): string[] {
  const [file] = files;
  const isRewritten = files.some(({ path }) => scope.history.hasRewritten(path, 0));
  if (!file || isRewritten || !isHere(scope) || !args.every(({ known }) => known)) return [];
  const picked = [...options.allValues(), ...options.operands].map(({ text }) => text);
  const versions = files.map(({ path, from }) => [path, from?.at(-1)]);
  const isRoutineByName = byName.every(({ effect }) => isRoutine(effect)) && !hasOwnEnvironment(scope);
  return isRoutineByName
    ? [pathKey(file.path, JSON.stringify(versions)).replace(/^script/, "tasks")]
    : [pathKey(file.path, JSON.stringify([program, picked, scope.folders, versions]))];
}
