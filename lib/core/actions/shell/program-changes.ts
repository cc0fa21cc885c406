// What a program may do to files beyond those that it is found to touch.
import { posix } from "node:path";
import { changesNothing, isRoutine } from "@/lib/core/actions/effects";
import type { Found } from "@/lib/core/actions/findings";
import { runnerOfFile, runnerOfProgram } from "@/lib/core/actions/task-files/names";
import { wordSet } from "@/lib/core/actions/word-set";
import type { Manner } from "./change-log";
import type { ProgramCall } from "./program-call";
import { type Arg, isHere, pathsOf } from "./scope";

const PLAIN = wordSet("rm unlink sed gsed tee sponge truncate");
const KEEPS = wordSet("chmod chown chgrp touch mkdir rmdir");
const MOVES = wordSet("mv git rsync");
/** They change only the files that they are found to touch. */
const EXACT = wordSet("mv cp ln perl python python3 node");
const COMPILERS = wordSet("go gcc g++ cc c++ clang clang++ rustc swiftc");
const TEST_RUNNERS = wordSet("pytest py.test unittest jest vitest mocha rspec phpunit");
const HAS_TEST_COMMAND = wordSet("npm pnpm yarn bun deno go cargo mix dotnet swift make just mise");
/** They write only their own output, and never a script or a task file. */
const KEEPS_SOURCES =
  /^(?:sphinx-build|mkdocs build|go (?:build|mod|get)|cargo (?:build|check|nextest|doc)|mix compile|swift build|gofmt|rustfmt)(?: |$)/;
const TEST_FILE = /^(?:test_.+|.+[._-](?:test|spec)s?|(?:run[_-]?)?tests?)(?:\.\w+)?$/;
const GIT_LEAVES_FILES = wordSet("add commit push fetch branch tag");
const GIT_FILLS_NO_FOLDER = wordSet("init config remote rm");
/** They bring in files that may have no other copy, as a stash's are. */
const FILLS_FOLDERS = wordSet("git gh glab hg svn jj sl patch tar gtar bsdtar unzip 7z 7za 7zz unrar");

/** After these, a write may fail without failing its line. */
export function mayBlockWrites(program: string, args: Arg[]): boolean {
  if (program === "chmod") return !args.some(({ text }) => /^(?:[ugoa]*\+[rwxX]+|0?[67][0-7]{2})$/.test(text));
  return /^(?:ulimit|chattr|chflags|chown)$/.test(program);
}

export function isTestFile(path: string): boolean {
  return TEST_FILE.test(posix.basename(path));
}

/** Its `-o` names one file, which it writes whole. */
export function replacesItsOutput(program: string): boolean {
  return COMPILERS.has(program);
}

export function mannerOf(program: string): Manner {
  return PLAIN.has(program) ? "plain" : KEEPS.has(program) ? "keeps" : "brings";
}

/** A test can do anything, but is trusted with far more than a script's text. */
function leavesFilesAlone({ program, rest }: ProgramCall): boolean {
  const [first = "", second = ""] = rest.slice(0, 2).map(({ text }) => text);
  if (program === "git") return GIT_LEAVES_FILES.has(first);
  if (KEEPS_SOURCES.test(`${program} ${first}`)) return true;
  if (HAS_TEST_COMMAND.has(program)) return /^test(?::|$)/.test(first === "run" ? second : first);
  return TEST_RUNNERS.has(program) || isTestFile(/^(?:python[\d.]*|node)$/.test(program) ? first : program);
}

function makesLink({ program, options }: ProgramCall): boolean {
  if (program === "cp") return options.has("-s", "-l", "--l*", "--sy*");
  return program === "ln" || program === "link";
}

function mayFillFolders({ program, rest }: ProgramCall, findings: Found[]): boolean {
  if (findings.some(({ effect }) => !isRoutine(effect))) return true;
  return FILLS_FOLDERS.has(program) && !(program === "git" && GIT_FILLS_NO_FOLDER.has(rest[0]?.text ?? ""));
}

/** Those that a package manager or a patch changes, though no argument names them. */
function taskFilesChangedBy({ program, rest, stdin }: ProgramCall): string[] {
  const words = rest.map(({ text }) => text);
  if (program === "patch" || (program === "git" && /^(?:apply|am)$/.test(words[0] ?? "")))
    return (stdin?.text.match(/(?<=^\+\+\+ )\S{1,1000}/gm) ?? [])
      .map((name) => name.replace(/^b\//, ""))
      .filter(runnerOfFile);
  if (runnerOfProgram(program) !== "npm") return [];
  const setsScripts =
    words.slice(0, 2).includes("pkg") && rest.some(({ text, known }) => !known || text.includes("scripts"));
  return setsScripts || words[0] === "set-script" ? ["package.json"] : [];
}

/** The files that a checkout puts back, if the run has changed each, so that none of them is a branch or a folder. */
function filesRestoredBy({ program, args, scope }: ProgramCall): string[] | undefined {
  const [verb, ...files] = args.filter(({ text }) => text !== "--");
  const isPlain = files.every(({ text, known }) => known && /^\w[\w./-]*\.[a-z]{1,5}$/.test(text));
  if (program !== "git" || !/^(?:checkout|restore)$/.test(verb?.text ?? "") || !isPlain) return undefined;
  const paths = files.flatMap(({ text }) => pathsOf(text, scope));
  const isSure = paths.length > 0 && paths.every((path) => !runnerOfFile(path) && scope.history.hasChanged(path));
  return isSure ? paths : undefined;
}

/** `start` is the number of steps that there were before the program was read. */
export function noteProgram(call: ProgramCall, findings: Found[], start: number): void {
  const { program, scope } = call;
  const { history, site } = scope;
  if (findings.every(changesNothing)) return;
  // A container may hold the workspace under any path.
  if (!isHere(scope)) history.add({ does: "anything" });
  if (makesLink(call)) history.add({ does: "link" });
  for (const name of taskFilesChangedBy(call))
    for (const path of pathsOf(name, scope)) history.add({ does: "edit", path });
  // To work on the project is to touch the folder that one is in.
  const isOwnFolder = (path = ""): boolean => path === site.project || scope.folders.includes(path);
  const isMove = program === "git" ? call.rest[0]?.text === "mv" : MOVES.has(program);
  const builds = !isMove && history.takeBack(start, ({ does, path }) => does === "arrive" && isOwnFolder(path));
  if (leavesFilesAlone(call) || mannerOf(program) !== "brings") return;
  const restored = filesRestoredBy(call);
  if (restored) for (const path of restored) history.add({ does: "arrive", path });
  else if (builds || !EXACT.has(program)) history.add({ does: mayFillFolders(call, findings) ? "arrive" : "rewrite" });
}
