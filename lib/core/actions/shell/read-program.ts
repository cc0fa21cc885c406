import { posix } from "node:path";
import { isRoutine } from "@/lib/core/actions/effects";
import { type Found, found, onMachine, READS, worded } from "@/lib/core/actions/findings";
import { isSecretFile, isSettingsWithTokens } from "@/lib/core/actions/file-kinds";
import { READ_LIMITS } from "@/lib/core/actions/limits";
import { noteListener } from "@/lib/core/actions/loopback/listeners";
import { type KnownProgram, programNamed } from "@/lib/core/actions/programs";
import { readBuiltProgram } from "@/lib/core/actions/programs/own-programs";
import { markSession } from "@/lib/core/actions/programs/sessions";
import { readTasks } from "@/lib/core/actions/task-files/read-tasks";
import { verbFor } from "@/lib/core/actions/verbs";
import { windowsProgram } from "@/lib/core/actions/windows/paths";
import type { ProgramCall, Runner } from "./program-call";
import { type Operand, Options } from "./options";
import { textsOf, touchAll, unfamiliar } from "./behaviours";
import { asksForHelp, asksUnknownProgramForHelp } from "./help";
import { readKnownScript } from "./known-scripts";
import { mannerOf, noteProgram, replacesItsOutput } from "./program-changes";
import { markProduction, readAim } from "./production";
import { type Arg, foldersAfter, fork, type Scope } from "./scope";
import { readScriptFile } from "./tasks";
import { afterDashes } from "./wrapping";
import { withScopeKeys } from "@/lib/core/actions/scoping/programs";

/** Folders whose programs are what their names say. */
const INSTALLED =
  /^(?:\/usr\/libexec|(?:\/usr(?:\/local)?|\/opt\/[\w/.-]+|\/snap)?\/s?bin|(?:.*\/)?(?:node_modules\/\.bin|vendor\/bin|\.?v?env\/bin|\.(?:cargo|local)\/bin))$/;
const INSTALLED_FOR_A_USER =
  /^(?:(?:~|\/(?:home|Users)\/[^/]+)\/(?:(?:go|\.(?:bun|deno|docker|volta|rd|orbstack)|\.nvm\/versions\/node\/[^/]+)\/bin|\.(?:asdf|pyenv|rbenv|local\/share\/mise)\/shims|\.dotnet)|\/Applications\/[\w ]+\.app\/Contents\/(?:Resources|Developer\/usr)\/bin)$/;
const PROJECT_LAUNCHER =
  /^(?:\.\/)?(?:gradlew|mvnw|manage\.py|artisan|bin\/(?:rails|rake|rspec|rubocop|standardrb|brakeman|srb|tapioca|bundle|console|phpunit|importmap|vite|bundler-audit))$/;
/** A key that is handed to a program to sign in with is used, not shown. */
const TAKES_KEY =
  /^(?:-i|--?[\w-]*(?:key|cert|config|env|identity|credentials|password|exclude|ignore|state|var-file)[\w-]*)$/;
const NO_FLAGS: ReadonlySet<string> = new Set();

export function programName(typed: string): string {
  return posix
    .basename(windowsProgram(typed))
    .toLowerCase()
    .replace(/\.(?:exe|cmd)$/, "");
}

export function lookUp(typed: string): KnownProgram | undefined {
  const isPath = typed.includes("/");
  const folder = isPath ? posix.dirname(posix.normalize(typed)) : "";
  if (isPath && !PROJECT_LAUNCHER.test(typed) && !INSTALLED.test(folder) && !INSTALLED_FOR_A_USER.test(folder))
    return undefined;
  return typed.includes("\\") ? undefined : programNamed(programName(typed));
}

function readUnknownProgram(name: Arg, call: ProgramCall): Found[] {
  if (name.text.includes("/"))
    return readBuiltProgram(call, name) ?? readKnownScript(call, name, "itself", readScriptFile(call, name));
  if (!name.isPackage && asksUnknownProgramForHelp(call)) return READS;
  const verb = verbFor(call.rest[0]?.text);
  const soundsDestructive = verb?.isAlsoNoun === false && (verb.kind === "delete" || verb.kind === "erase");
  const line = textsOf([name, ...call.rest.slice(0, 3)]).join(" ");
  return [...(soundsDestructive ? found("program-names-deletion", { line }) : []), ...unfamiliar(call)];
}

/** With only its folder in doubt, rules can still be matched against its name. Otherwise it could be any program. */
function readUnsettledProgram({ text }: Arg, operands: Arg[]): Found[] {
  if (/^\$\{?SHELL\}?$|^(?:\/bin\/)?(?:ba|z)?sh$/.test(text) && operands.length === 0)
    return worded("opens-session", "Starts a shell, which runs whatever it is given.", { opensShell: true });
  return /\/[\w.-]+$/.test(text.slice(-200))
    ? found("runs-from-unknown-place", { path: text })
    : found("program-chosen-later", { program: text });
}

/** Project generators stop at a file that is in their way, unless they are told not to. */
function readForcedGenerator({ program, rest, options }: ProgramCall): Found[] {
  const generates = /^(?:new|g|generate|scaffold)$/.test(rest[0]?.text ?? "");
  return generates && options.has("--force", "--overwrite")
    ? worded("loses-file-contents", `Lets ${program} overwrite any file that is in the way of what it generates.`)
    : [];
}

function readOutputs(files: Arg[], call: ProgramCall): Found[] {
  const { history } = call.scope;
  const findings: Found[] = [];
  for (const file of files.filter(({ text }) => text !== "-")) {
    const access = textsOf(call.rest).includes(file.text) ? "edit" : "write";
    // Go puts its program inside a folder that is there.
    const isWhole = replacesItsOutput(call.program) && !/(?:\/|^\.+|^(?:bin|build|dist|out))$/.test(file.text);
    history.during(isWhole ? "plain" : history.manner, () => findings.push(...touchAll(access, [file], call)));
  }
  return findings;
}

function readKnownProgram(program: KnownProgram, call: ProgramCall): Found[] {
  const { options } = call;
  if (asksForHelp(call)) return READS;
  const findings = program.behaviour(call);
  const asksAboutItself = call.args.length === 1 && /^(?:-[vVh]|-version|version|help)$/.test(call.args[0]?.text ?? "");
  if (asksAboutItself && findings.every(({ effect }) => effect === "unknown")) return READS;
  const outputs = readOutputs(options.values(...program.outputFlags), call);
  if (!options.has(...program.dryRun)) return [...findings, ...outputs, ...readForcedGenerator(call)];
  const kept = findings.filter(
    ({ effect }) => effect === "secrets" || (effect === "unknown" && !options.has("--help")),
  );
  return [...READS, ...kept, ...outputs];
}

function mentionedFiles(call: ProgramCall, readsOperands: boolean): Found[] {
  const asFile = ({ text, known }: Arg): Arg => ({
    text: text.replace(/^(?:[\w.-]*=)?(?:@|fileb?:\/\/)|^[\w-]+=/, ""),
    known,
  });
  const isAmongSecrets = call.scope.folders.some((folder) => folder !== null && isSecretFile(folder));
  const couldBeFile = ({ text }: Arg): boolean =>
    text.length <= READ_LIMITS.path &&
    (isAmongSecrets || /[./$]|^id_|_key$|^credentials$/.test(text)) &&
    !text.includes("://");
  // Words with spaces between them are prose, unless they end as a secret file's path does.
  const isProse = ({ text }: Arg): boolean => /\s/.test(text) && !(isSecretFile(text) || isSettingsWithTokens(text));
  const touched = (access: "read" | "use", args: Arg[]): Found[] =>
    touchAll(
      access,
      args.map(asFile).filter((arg) => couldBeFile(arg) && !isProse(arg)),
      call,
    );
  const isRead = ({ after }: { after?: string }): boolean =>
    readsOperands && !(after && after !== "-i" && TAKES_KEY.test(after));
  const { operands } = call.options;
  return [
    ...touched("read", operands.filter(isRead)),
    ...touched("use", [...operands.filter((operand) => !isRead(operand)), ...call.options.allValues()]),
  ];
}

function adjustForPlace(finding: Found, { host, prefix }: Scope, program: string): Found[] {
  // A scope is good only here, and as this user.
  const { grantKey: _grantKey, scopeKeys: _scopeKeys, place: _place, ...unkeyed } = finding;
  if (finding.effect === "local_edit" && host) return found("changes-remote-files", { host, program });
  if (finding.effect === "local_edit" && prefix?.includes("sudo")) return found("runs-as-another-user", { program });
  if (host && !isRoutine(finding.effect)) return [onMachine(unkeyed, host)];
  return [prefix === undefined ? finding : unkeyed];
}

export function adjustAllForPlace(findings: Found[], scope: Scope, program: string): Found[] {
  if (scope.host === undefined && scope.prefix === undefined) return findings;
  return findings.flatMap((finding) => adjustForPlace(finding, scope, program));
}

function readOwnFindings(name: Arg, program: KnownProgram | undefined, call: ProgramCall): Found[] {
  const { history } = call.scope;
  const firstStep = history.steps.length;
  let own: Found[] = [];
  history.during(program ? mannerOf(call.program) : "brings", () => {
    own = program ? readTasks(call, readKnownProgram(program, call)) : readUnknownProgram(name, call);
  });
  noteProgram(call, own, firstStep);
  return withScopeKeys(own, call, name);
}

interface ProgramReading {
  findings: Found[];
  operands: Operand[];
}

/** What one program does with these arguments. What it wraps is reported through `run`. */
export function readProgram(
  typed: Arg,
  args: Arg[],
  scope: Scope,
  stdin: Arg | undefined,
  run: Runner,
): ProgramReading {
  const name = scope.site.isWindows ? { ...typed, text: windowsProgram(typed.text) } : typed;
  const program = name.known ? lookUp(name.text) : undefined;
  const options = new Options(args, program?.valueFlags ?? NO_FLAGS);
  const { operands } = options;
  if (!name.known || (/[*?]|\[./.test(name.text) && !program)) {
    return { findings: readUnsettledProgram(name, operands), operands };
  }
  if (args.length === 1 && /^--(?:help|version)$/.test(args[0]?.text ?? "") && (program || !name.text.includes("/"))) {
    return { findings: READS, operands };
  }

  const folders = options.values(...(program?.folderFlags ?? []));
  const ownScope = folders.reduce(
    (outer, folder) => ({ ...outer, folders: foldersAfter(folder, outer) }),
    folders.length > 0 ? fork(scope) : scope,
  );
  const call: ProgramCall = {
    program: programName(name.text),
    args,
    options,
    words: [],
    rest: operands,
    tail: args,
    stdin,
    scope: ownScope,
    run,
  };
  const partsBefore = run.parts.length;
  const own = readOwnFindings(name, program, call);
  // Whatever else an unknown program does, it is likely to run the command after its `--`.
  const wrapped =
    run.parts.length === partsBefore && own.some(({ effect }) => effect === "unknown") ? afterDashes(call) : [];
  if (wrapped[0] && run.knowsProgram(wrapped[0].text)) run.command(wrapped, fork(ownScope), stdin);
  const mayRunProjectCode =
    !program?.namesOwnFiles && (run.parts.length > partsBefore || own.some(({ effect }) => effect !== "read"));
  const findings = [
    ...markSession(own, call),
    ...(mayRunProjectCode ? readAim(own, call) : []),
    ...(name.isPackage && program?.isSystem
      ? worded("runs-unfollowed-code", `Runs a package that is named ${call.program}.`)
      : []),
    ...mentionedFiles(call, !program?.namesOwnFiles),
  ];
  noteListener(call, findings);
  return { findings: markProduction(adjustAllForPlace(findings, scope, call.program), call), operands };
}
