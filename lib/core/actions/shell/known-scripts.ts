// A script is judged by its text where that is known. A text that it only may hold adds its risks, and lowers nothing.
import { possibleTexts } from "@/lib/core/actions/file-changes";
import { posix } from "node:path";
import { gravestFirst, isRoutine } from "@/lib/core/actions/effects";
import { isStraight } from "@/lib/core/actions/facts/places";
import { fileToRun } from "@/lib/core/actions/facts/texts";
import { type Found, found, inScript, READS } from "@/lib/core/actions/findings";
import { ChangeLog } from "./change-log";
import { hasOwnEnvironment } from "./environment";
import { readInlineCode } from "./inline-code";
import { lineAtFault } from "./line-at-fault";
import { type Loaded, loadedBy, type ScriptLanguage, withoutLoading } from "./loaded-code";
import { isFed } from "./output";
import type { ProgramCall, Runner } from "./program-call";
import { isTestFile } from "./program-changes";
import { type Arg, fork, isHere, literal, pathsOf, type Scope } from "./scope";
import { readShadowedModules } from "./shadowed-modules";
import { withScriptKeys } from "@/lib/core/actions/scoping/scripts";
import type { FileFact } from "@/lib/contract/events/runs";

/** `shell` runs in a new shell, and `source` in this one. `itself` goes by its first line. */
export type RunAs = ScriptLanguage | "shell" | "source" | "itself";

const MOST_LOADED_FILES = 20;
const MOST_QUOTED = 3;
const SHEBANG = /^#! ?(?:\/usr)?(?:\/local)?\/bin\/(?:env )?(?:((?:ba|z|da)?sh)|(python[\d.]*)|(node))(?: -[eu]+)? *\n/;

function languageOf(text: string): ScriptLanguage | "shell" | undefined {
  if (!text.startsWith("#!")) return "shell";
  const [, shell, python, node] = SHEBANG.exec(text) ?? [];
  return shell ? "shell" : python ? "python" : node ? "javascript" : undefined;
}

/** A new shell has none of the variables that were not exported, so none can be relied on. */
export function inNewShell(scope: Scope, isTraced = false): Scope {
  const variables = new Map([...scope.variables].map(([name, value]) => [name, { ...value, known: false }]));
  return fork(scope, { variables, isTraced });
}

/** Reads one file. It names the script in each risk, and quotes the line at fault in the gravest. */
function readWithLines(
  call: ProgramCall,
  language: ScriptLanguage,
  name: string,
  text: string,
  ownModules: ReadonlySet<string>,
): Found[] {
  let findings: Found[] = [];
  call.run.inScript({ name, text }, () => (findings = readInlineCode(call, language, literal(text), ownModules)));
  const risks = gravestFirst(findings.filter(({ effect }) => !isRoutine(effect)));
  // Reading a part of the text must not use up what may be read, or count as a change.
  const run = Object.assign(Object.create(call.run) as Runner, { spend() {}, command() {} });
  const trial = (): ProgramCall => ({
    ...call,
    run,
    scope: fork(call.scope, { history: new ChangeLog(call.scope.history.known) }),
  });
  const lineOf = ({ code, details }: Found): string | undefined => {
    const shows = (start: string): boolean =>
      readInlineCode(trial(), language, literal(start), ownModules).some(
        (one) => one.code === code && one.details.path === details.path,
      );
    call.run.spend(text.length);
    return shows(text) ? lineAtFault(text, language, shows) : undefined;
  };
  return [
    ...findings.filter(({ effect }) => isRoutine(effect)),
    ...risks.map((risk, place) => inScript(risk, name, place < MOST_QUOTED ? lineOf(risk) : undefined)),
  ];
}

/** Whether the client is asked for it. `located` are the modules that have led to a file. */
function isLookedFor({ module, paths: [path = ""], lookUp }: Loaded, located: Set<string>, scope: Scope): boolean {
  const { facts } = scope.history.known;
  if (lookUp === "on-disk" || lookUp === "in-history" || !facts) return lookUp === "on-disk";
  if (lookUp === "if-no-other") return !located.has(module);
  const folder = posix.dirname(path.replace(/\/__init__\.py$/, ""));
  return /^(?:folder|link)$/.test(facts.ask({ about: "path", path: folder })?.is ?? "");
}

/** Local code that a script loads counts as part of it. */
function readCode(
  call: ProgramCall,
  language: ScriptLanguage,
  script: { name: string; path: string; text: string },
  used: FileFact[],
): Found[] {
  const { history } = call.scope;
  const files = [script];
  const seen = new Set([script.path]);
  const unseen: Found[] = [];
  const libraries: FileFact[] = [];
  const texts: string[] = [];
  const ownModules = new Set<string>();
  for (const file of files) {
    call.run.spend(file.text.length);
    const followed: string[] = [];
    const located = new Set<string>();
    for (const loaded of loadedBy(language, file.text, file.path, script.path)) {
      const { module, paths, isOwnFile, isOfLibrary } = loaded;
      call.run.spend(paths.length * 50);
      const isOnDisk = isLookedFor(loaded, located, call.scope);
      const facts = paths
        .flatMap((path) => (isOnDisk ? fileToRun(path, call.scope) : history.fileAt(path, call.scope)) ?? [])
        .filter(({ made }) => made !== "folder");
      if (facts.length > 0) located.add(module);
      if (loaded.isLibrary && !paths.some((path) => history.hasChanged(path))) {
        libraries.push(...facts);
        continue;
      }
      // Where the project is a listed library, its changed parts are that library, as they are to its tests.
      used.push(...facts.filter((fact) => !isOfLibrary || isOwnFile || possibleTexts(fact).length > 0));
      for (const fact of facts) {
        const name = posix.relative(posix.dirname(script.path), fact.path);
        const isSure = fact.text !== undefined && files.length < MOST_LOADED_FILES;
        if (!isSure && (isOwnFile || fact.maybe || (fact.changed && !isOfLibrary)))
          unseen.push(...found("runs-unread-script", { path: name }));
        if (isSure && isOwnFile) followed.push(module);
        if (seen.has(fact.path) || files.length >= MOST_LOADED_FILES) continue;
        seen.add(fact.path);
        history.relyOn(fact.path);
        files.push(...possibleTexts(fact).map((text) => ({ name, path: fact.path, text })));
      }
    }
    if (language === "python") for (const module of followed) ownModules.add(module);
    texts.push(language === "python" ? file.text : withoutLoading(file.text, followed));
  }
  const read = (text: string): Found[] => readInlineCode(call, language, literal(text), ownModules);
  const each = files.flatMap(({ name }, at) => readWithLines(call, language, name, texts[at] ?? "", ownModules));
  // One file may hand another what it could not have got unnoticed itself.
  const together =
    files.length > 1 && each.every(({ effect }) => isRoutine(effect)) ? read(texts.toReversed().join("\n")) : [];
  if (language === "python") unseen.push(...readShadowedModules(script.text, posix.dirname(script.path), call.scope));
  // The project's tests load it unread, so it stays that library unless it shows a risk.
  const ofLibraries = libraries.flatMap((fact) => {
    const name = posix.relative(posix.dirname(script.path), fact.path);
    return possibleTexts(fact).flatMap((text) => readWithLines(call, language, name, text, ownModules));
  });
  return [...each, ...together, ...unseen, ...ofLibraries.filter(({ effect }) => effect !== "unknown")];
}

function readText(
  call: ProgramCall,
  as: RunAs,
  script: Arg,
  path: string,
  text: string,
  used: FileFact[],
): Found[] | undefined {
  const { run, scope, options } = call;
  const language = as === "itself" ? languageOf(text) : as;
  if (language === undefined) return undefined;
  if (language !== "shell" && language !== "source")
    return readCode(call, language, { name: script.text, path, text }, used);
  const inner = language === "source" ? scope : inNewShell(scope, as === "shell" && options.has("-x"));
  const firstStep = scope.history.steps.length;
  run.inScript({ name: script.text, text }, () => run.script(literal(text), inner));
  // A shell reads on in its script as it goes.
  return scope.history.hasRewritten(path, firstStep) ? found("runs-changing-file") : READS;
}

/** A shell script may make a flag or a subcommand of any argument or input, and any script may print one. */
function isSteered({ args, scope, stdin }: ProgramCall, as: RunAs, script: Arg, isShell: boolean): boolean {
  const own = as === "itself" ? args : args.slice(args.findIndex(({ text }) => text === script.text) + 1);
  return hasOwnEnvironment(scope) || (isShell && isFed(stdin)) || own.some(({ known }) => isShell || !known);
}

/** It adds to `used` what was known of the script, and then of each file that the script loads. */
function readScript(call: ProgramCall, script: Arg, as: RunAs, unseen: Found[], used: FileFact[]): Found[] {
  const { scope } = call;
  const { history } = scope;
  if (!script.known || scope.host !== undefined) return unseen;
  const paths = pathsOf(script.text, scope);
  const passesByName = unseen.every(({ effect }) => isRoutine(effect));
  const isProjects = history.known.facts !== undefined && !paths.some((path) => history.hasChanged(path));
  const facts = paths.map((path) => (passesByName && isProjects ? undefined : fileToRun(path, scope)));
  used.push(...facts.filter((fact) => fact !== undefined));
  const firstPart = call.run.parts.length;
  const hasForgotten = history.known.hasForgotten("code");
  // A shell looks for a name without a slash on its path first, and under `sudo` the files may be another user's.
  const isPlain = isHere(scope) && !/[*?[]/.test(script.text) && (as !== "source" || script.text.includes("/"));
  const isShell = (text: string): boolean => /^(?:shell|source)$/.test((as === "itself" ? languageOf(text) : as) ?? "");
  const decides = (text?: string): boolean => text !== undefined && !isSteered(call, as, script, isShell(text));
  const isMeant = !history.known.facts || facts.every((fact) => !fact) || isStraight(script.text, scope);
  const isSure = isPlain && isMeant && !hasForgotten && facts.every((fact) => decides(fact?.text));
  const texts = new Map(
    facts.flatMap((fact) => (fact ? possibleTexts(fact) : []).map((text) => [text, fact?.path ?? ""])),
  );
  const way = as === "source" && !isSure ? "shell" : as;
  const readings = [...texts].map(([text, path]) => readText(call, way, script, path, text, used));
  const seen = readings.flatMap((findings) => findings ?? []);
  // A line that cannot be read in a project's own script is no worse than the whole script unread.
  if (isProjects) for (const part of call.run.parts.slice(firstPart)) delete part.unread;
  if (hasForgotten && passesByName) return [...seen, ...found("runs-unread-script", { path: script.text })];
  if (isSure) for (const path of paths) history.relyOn(path);
  // A test runner would run it unread, so a test stays a test unless it shows a risk.
  if (passesByName && isTestFile(script.text)) return [...unseen, ...seen.filter(({ effect }) => effect !== "unknown")];
  const grantKey = unseen.find((finding) => finding.grantKey)?.grantKey;
  const keyed = seen.map((finding) => (finding.code === "runs-inline-code" ? { ...finding, grantKey } : finding));
  if (!isSure || readings.includes(undefined)) return [...unseen, ...keyed];
  return [...unseen.filter(({ code }) => code !== "runs-unread-script" && code !== "edits-workspace"), ...keyed];
}

/** `unseen` is what running the script means while its text is not known. */
export function readKnownScript(call: ProgramCall, script: Arg, as: RunAs, unseen: Found[]): Found[] {
  return withScriptKeys(call, script, (used) => readScript(call, script, as, unseen, used));
}
