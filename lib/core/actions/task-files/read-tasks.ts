// A task is trusted by its name only while the project alone has defined it.
import { changesNothing, isRoutine } from "@/lib/core/actions/effects";
import { posix } from "node:path";
import type { FileFact } from "@/lib/contract/events/runs";
import { isStraight } from "@/lib/core/actions/facts/places";
import { taskFileOnDisk } from "@/lib/core/actions/facts/task-files";
import { fileToRun } from "@/lib/core/actions/facts/texts";
import { possibleTexts, isAtOrUnder, keyOf } from "@/lib/core/actions/file-changes";
import { type Found, found } from "@/lib/core/actions/findings";
import { workspaceFolderOf, zoneOf } from "@/lib/core/actions/paths";
import { builds, textsOf } from "@/lib/core/actions/shell/behaviours";
import { hasOwnEnvironment } from "@/lib/core/actions/shell/environment";
import { inNewShell } from "@/lib/core/actions/shell/known-scripts";
import type { ProgramCall } from "@/lib/core/actions/shell/program-call";
import { type Arg, isHere, literal } from "@/lib/core/actions/shell/scope";
import { quoted } from "@/lib/core/actions/shell/spellings";
import { scriptsEditedBy, tasksIn } from "./bodies";
import { hasSameTasks } from "./dependencies";
import { runnerOfFile, runnerOfProgram, type TaskRunner } from "./names";
import { type PlainTask, plainTask } from "./plain-task";
import type { Tasks } from "./task";
import { taskKeys } from "@/lib/core/actions/scoping/scripts";

const INSTALLS = /^(?:install|i|ci|add|remove|rm|uninstall|un|update|up|upgrade|rebuild|dedupe|pack|publish|version)$/;
const LIFECYCLE = ["install", "prepare", "prepublish", "prepublishOnly", "pack", "dependencies"];
const SHORT_NAMES = new Map([["t", "test"]]);
/** A `package.json` there is a copy, or only something that `*.json` could match. */
const NO_PACKAGE = /\/(?:node_modules|dist|(?:__)?fixtures(?:__)?|testdata|locales|translations)\//;
const BY_NAME: ReadonlySet<string> = new Set(["unknown-task", "task-names-change", "edits-workspace"]);

/** Any word could be a task's name, since only some of a runner's flags are known. */
function namesIn(call: ProgramCall, runner: TaskRunner): string[] {
  const words = textsOf([...call.rest, ...call.options.allValues()]).map((word) => SHORT_NAMES.get(word) ?? word);
  if (runner !== "npm") return words.filter((word, at) => !(runner === "mise" && at === 0 && /^(?:run|r)$/.test(word)));
  const installs = call.rest.length === 0 || words.some((word) => INSTALLS.test(word));
  return [...words, ...(installs ? LIFECYCLE : [])].flatMap((name) => [`pre${name}`, name, `post${name}`]);
}

/** What a task that the call names is given. npm keeps the flags before `--` for itself. */
function argumentsFor({ program, args, rest }: ProgramCall, name: string): Arg[] {
  const task = rest.find(({ text }) => text === name);
  if (!task) return [];
  const dashes = args.findIndex(({ text }) => text === "--");
  const after = dashes < 0 ? [] : args.slice(dashes + 1);
  if (dashes >= 0 && dashes < task.index) return after;
  const before = args.slice(task.index + 1, dashes < 0 ? undefined : dashes);
  if (program === "npm") return [...before.filter(({ text }) => !text.startsWith("-")), ...after];
  return /^(?:pnpm|yarn|bun|mise)$/.test(program) ? [...before, ...after] : after;
}

function readBody(call: ProgramCall, file: FileFact, name: string, body: string): void {
  const { run, scope } = call;
  const given = argumentsFor(call, name);
  const inner = inNewShell(scope);
  inner.folders = [posix.dirname(file.path)];
  const line = [body, ...given.map(({ text, known }) => (known ? quoted(text) : '"$ARGUMENT"'))].join(" ");
  run.inScript({ name: `the task ${name}`, text: line, isTask: true }, () => run.script(literal(line), inner));
}

/** Reads these tasks and all that they need. False if some of that cannot be told. */
function readBodies(
  call: ProgramCall,
  file: FileFact,
  tasks: Tasks | undefined,
  names: string[],
  runner: TaskRunner,
): boolean {
  if (!tasks) return false;
  // Without a name, make and just run the first task.
  const isDefault = runner !== "npm" && !names.some((name) => tasks.has(name));
  const wanted = new Set(isDefault ? [...tasks.keys()].slice(0, 1) : names);
  const patterns = names.filter((name) => name.includes("*")).map((name) => name.replace(/\*[^]*/, ""));
  for (const name of tasks.keys()) if (patterns.some((start) => name.startsWith(start))) wanted.add(name);
  let isWhole = true;
  const isSpoiled = call.scope.history.watch();
  for (const name of wanted) {
    const task = tasks.get(name);
    if (task === null || (task === undefined && runner === "mise" && !names.includes(name))) isWhole = false;
    for (const command of task?.commands ?? []) readBody(call, file, name, command);
    for (const needed of task?.needs ?? []) wanted.add(needed);
  }
  // What a task needs is read after it, and runs before it.
  return isWhole && (runner === "npm" || wanted.size === 1 || !isSpoiled());
}

function readFile(call: ProgramCall, file: FileFact, runner: TaskRunner): boolean {
  if (runner === "mix" || runner === "rake" || runner === "composer") return false;
  const names = namesIn(call, runner);
  const texts = possibleTexts(file);
  for (const text of texts) call.run.spend(text.length);
  const read = texts.map((text) => readBodies(call, file, tasksIn(runner, text), names, runner));
  call.run.spend((file.edits ?? []).reduce((total, edit) => total + edit.old.length + edit.new.length, 0));
  const edited = scriptsEditedBy(file.edits ?? []);
  for (const { name, body, isReplaced } of edited ?? []) {
    const isCalled = names.some(
      (one) => name === one || name.startsWith(one.includes("*") ? one.replace(/\*[^]*/, "") : `${one}:`),
    );
    // A replaced script is read with the call that leads to it, and not again with each task that it calls in turn.
    if (isCalled || (isReplaced && !call.run.isInTask)) readBody(call, file, name, body);
  }
  // The call can give a makefile's variables other values.
  const setsVariables =
    runner === "make" && call.args.some(({ text, known }) => !known || /=|^-[a-z]*e|^--env/.test(text));
  return !setsVariables && !file.changed && edited !== undefined && read.every(Boolean);
}

/** A runner looks in its folder and those above, and in a monorepo in those below. A flag can send it anywhere. */
function filesFor({ scope, args }: ProgramCall, runner: TaskRunner): FileFact[] {
  const dashes = args.findIndex(({ text }) => text === "--");
  const goesAnywhere =
    !isHere(scope) || args.slice(0, dashes < 0 ? undefined : dashes).some(({ text }) => /^-|^workspaces?$/.test(text));
  const isNear = (key: string): boolean =>
    scope.folders.some((folder) => {
      const [here, there] = [keyOf(folder ?? "/"), posix.dirname(key)];
      return isAtOrUnder(here, there) || isAtOrUnder(there, here);
    });
  const isAbove = (key: string): boolean =>
    scope.folders.some((folder) => isAtOrUnder(keyOf(folder ?? "/"), posix.dirname(key)));
  const isNoPackage = (path: string): boolean =>
    runner === "npm" &&
    isHere(scope) &&
    !isAbove(keyOf(path)) &&
    !args.some(({ text, known }) => !known || NO_PACKAGE.test(`/${text}/`) || text.includes("tmp")) &&
    (zoneOf(path, scope.site) === "temporary" ||
      NO_PACKAGE.test(path.slice(workspaceFolderOf(path, scope.site)?.length)));
  const paths = scope.history
    .taskFiles()
    .filter((path) => runnerOfFile(path) === runner && (goesAnywhere || isNear(keyOf(path))) && !isNoPackage(path));
  const isAsItWas = (path: string): boolean =>
    runner !== "npm" && hasSameTasks(runner, scope.history.fileAt(path, scope));
  return paths.flatMap((path) => (isAsItWas(path) ? [] : (fileToRun(path, scope) ?? [])));
}

/** The file that is sure to define the call's task, and so may speak for it in place of its name. */
function ownFile(call: ProgramCall, runner: TaskRunner, task: PlainTask, touched: FileFact[]): FileFact | undefined {
  const { scope } = call;
  const [folder, ...otherFolders] = scope.folders;
  if (otherFolders.length > 0 || !isHere(scope) || call.stdin || hasOwnEnvironment(scope)) return undefined;
  if (scope.history.known.facts) {
    const isMeant = call.args.every(({ text }) => isStraight(text.replace(/^--[\w-]+=/, ""), scope));
    return isMeant ? taskFileOnDisk(runner, task.packageName, scope) : undefined;
  }
  return touched.find(
    ({ path }) =>
      task.packageName === undefined &&
      posix.dirname(path) === folder &&
      /\/(?:package\.json|Makefile|justfile|\.?mise\.toml)$/.test(path),
  );
}

/**
 * The project's own task loses its name only if its body is routine. Otherwise it is as unknown as it was, with what
 * the body is seen to do, so that one answer can still cover it.
 */
function readProjectsTask(call: ProgramCall, file: FileFact, runner: TaskRunner): boolean {
  const { parts } = call.run;
  const start = parts.length;
  const isWhole = readFile(call, file, runner);
  const isHarmless = parts.slice(start).every(({ findings }) => findings.every(({ effect }) => isRoutine(effect)));
  for (const part of parts.slice(start)) {
    if (part.opensShell) continue;
    part.findings = part.findings.filter(({ effect }) => effect !== "unknown");
    delete part.unread;
    delete part.grantKey;
  }
  return isWhole && isHarmless;
}

/** `byName` is what the call means while the task's body is not known. */
export function readTasks(call: ProgramCall, byName: Found[]): Found[] {
  const { scope, program } = call;
  const runner = runnerOfProgram(program);
  const runsNoTask = byName.every(changesNothing);
  if (runner === undefined || runsNoTask || scope.host !== undefined) return byName;
  if (scope.history.known.hasForgotten("tasks")) return [...byName, ...found("runs-changed-task", { program })];
  const touched = filesFor(call, runner);
  const task = byName.some(({ code, effect }) => BY_NAME.has(code) && !isRoutine(effect)) ? plainTask(call) : undefined;
  const own = task && ownFile(call, runner, task, touched);
  const unclear = touched.filter((file) => !readFile(call, file, runner));
  if (unclear[0])
    return [
      ...byName,
      ...found(
        "runs-changed-task",
        { program, path: posix.basename(unclear[0].path) },
        { scopeKeys: taskKeys(call, unclear, byName) },
      ),
    ];

  if (!own || !possibleTexts(own).some((text) => tasksIn(runner, text)?.has(task.name))) return byName;
  const isRead = touched.some(({ path }) => path === own.path) || readProjectsTask(call, own, runner);
  if (!isRead || own.text === undefined) return byName;
  scope.history.relyOn(own.path);
  return [...byName.filter(({ code }) => !BY_NAME.has(code)), ...builds(call)];
}
