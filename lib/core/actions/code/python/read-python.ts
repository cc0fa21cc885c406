import { accessOfMode, CodeReading } from "@/lib/core/actions/code/code-reading";
import {
  argumentsIn,
  dottedAt,
  inside,
  isOperator,
  isWord,
  plainString,
  runsIn,
  type Token,
} from "@/lib/core/actions/code/tokens";
import type { Surroundings } from "@/lib/core/actions/code/values";
import type { Access } from "@/lib/core/actions/file-access";
import { anyRow } from "@/lib/core/actions/pattern-table";
import { isSecretVariable } from "@/lib/core/actions/secret-names";
import { isFollowedCallee, namesPicture, readCall } from "./calls";
import { hasOwnSettings, modulesOfApps } from "./django";
import { Names } from "./names";
import { Arguments, type Import, importsOf, statementsOf } from "./statements";
import { tokenizePython } from "./tokenize";
import * as words from "./vocabulary";

const REFUSED = anyRow(words.REFUSED_MEMBERS);
const REFUSED_IN_LIBRARIES = anyRow(words.REFUSED_IN_LIBRARIES);
/** Their arguments say whether these are harmless, so they may only be called where they are named. */
const JUDGED_BY_ARGUMENTS = /^(?:open|replace|rename|copy|write|basicConfig)$/;
const MAX_RECEIVER = 40;

function rootOf(dotted: string): string {
  return dotted.split(".", 1)[0] ?? "";
}

/** A module whose own text is read counts here as one that only computes. */
function orStandIn(one: Import, { ownModules }: Surroundings): Import {
  const [root = "", ...members] = one.loads.split(".");
  if (!ownModules?.has(root) || members.length > 1) return one;
  const standIn = (dotted: string): string => `math${dotted.slice(root.length)}`;
  return { loads: standIn(one.loads), name: one.name, means: standIn(one.means) };
}

/** A module that only computes may still have a helper of its own that starts a program. */
function isPrivateHelper(dotted: string): boolean {
  return words.PLAIN_MODULES.has(rootOf(dotted)) && /^\w+\._[^_]/.test(dotted);
}

/** `open(p, "w").write(open(p).read())` empties the file before it reads it. */
function rereads(path: Token[], written: Token | undefined): boolean {
  const isPath = (tokens: Token[] = []): boolean =>
    tokens.length === path.length && tokens.every(({ text }, index) => text === path[index]?.text);
  return runsIn(written?.items ?? []).some((run) =>
    run.some(
      (token, index) =>
        (isWord(token, "open") && isPath(argumentsIn(run[index + 1])?.[0])) ||
        (isWord(token, "read_text") && isPath(receiverOf(run, index))),
    ),
  );
}

function callAt(run: Token[], index: number): Arguments | undefined {
  const all = argumentsIn(run[index]);
  const given = all && new Arguments(all);
  return given?.isSpread ? undefined : given;
}

/** The expression whose member is at `index`, or nothing if it is too long to be a path. */
function receiverOf(run: Token[], index: number): Token[] {
  for (let start = index - 2; start >= 0 && index - start < MAX_RECEIVER; start--) {
    const before = run[start - 1];
    const followsValue =
      before !== undefined &&
      before.kind !== "operator" &&
      !/^(?:with|in|if|else|return|and|or|not)$/.test(before.text);
    if (isOperator(before, ".")) start--;
    else if (run[start]?.kind === "name" || !followsValue) return run.slice(start, index - 1);
  }
  return [];
}

class PythonReader {
  readonly reading = new CodeReading();
  private readonly names: Names;
  private readonly modules: ReadonlySet<string>;
  private readonly usesLibrary: boolean;
  private readonly mayReachRealData: boolean;
  /** Django may load them, as `manage.py check` does, but the script may not use them. */
  private readonly hasProjectsApps: boolean;
  /** Python now looks for modules in a folder whose files are not read. */
  private hasOtherPath = false;
  /** The names that `with open(…) as name` gives. */
  private readonly openFiles = new Set<string>();

  constructor(tokens: Token[], surroundings: Surroundings) {
    const statements = statementsOf(tokens);
    const imports = statements.map((statement) => importsOf(statement)?.map((one) => orStandIn(one, surroundings)));
    this.names = new Names(statements, imports, surroundings);
    this.modules = new Set(imports.flatMap((list) => list?.map(({ loads }) => rootOf(loads)) ?? []));
    this.usesLibrary = [...this.modules].some((module) => words.LIBRARIES.has(module));
    const usesDjango = this.modules.has("django");
    this.mayReachRealData = usesDjango && !hasOwnSettings(tokens, this.names);
    this.hasProjectsApps = usesDjango && modulesOfApps(tokens).length > 0;
    this.reading.doubtUnless(!this.names.isAmbiguous);
    statements.forEach((statement, index) => {
      const loaded = imports[index];
      if (loaded) for (const one of loaded) this.readImport(one);
      else this.readRun(statement);
    });
    this.reading.guessUnknownFiles(tokens);
  }

  private readImport({ loads, name }: Import): void {
    const [root = "", ...members] = loads.split(".");
    // What a guarded module gives is judged where it is used.
    const isKnown = words.GUARDED_MODULES.has(root)
      ? name !== "*"
      : (words.PLAIN_MODULES.has(root) || words.LIBRARIES.has(root)) &&
        (words.HARMLESS_NAMESAKES.has(loads) ||
          isFollowedCallee(loads) ||
          members.every((member) => this.isPlainMember(member)));
    this.reading.doubtUnless(isKnown && !isPrivateHelper(loads) && !this.reading.hasWritten && !this.hasOtherPath);
  }

  private isRefused(member: string): boolean {
    if (member.startsWith("__") && member.endsWith("__")) return !words.PLAIN_SPECIAL_NAME.test(member);
    if (words.REFUSED_WITH.some(([module, members]) => this.modules.has(module) && members.test(member))) return true;
    if (this.mayReachRealData && words.DJANGO_PROJECT.test(member)) return true;
    if (this.hasProjectsApps && (words.DJANGO_APPS.test(member) || words.DJANGO_DATA.test(member))) return true;
    if (this.modules.has("django") && words.DJANGO_DATA.test(member))
      return this.mayReachRealData || member.includes("storage");
    return REFUSED.test(member) || (this.usesLibrary && REFUSED_IN_LIBRARIES.test(member));
  }

  /** Whether it is harmless however it is called. */
  private isPlainMember(member: string): boolean {
    const takesPath = words.PATH_METHODS.has(member) || words.WRITES_ITS_ARGUMENT.has(member);
    const isJudgedLater = JUDGED_BY_ARGUMENTS.test(member) && !/^(?:copy|replace)$/.test(member);
    return !takesPath && !isJudgedLater && !this.isRefused(member);
  }

  private readRun(run: Token[]): void {
    let judgedUntil = 0;
    run.forEach((token, index) => {
      if (token.items) this.readRun(token.items);
      for (const piece of token.pieces ?? []) if (Array.isArray(piece)) this.readRun(piece);
      if (token.pieces && isWord(run[index + 2], "format"))
        this.reading.doubtUnless(!words.FORMATS_A_SECRET.test(token.text));
      // `patch("os.getcwd")` names what the script could as well have used.
      if (token.pieces && this.usesLibrary && !words.HARMLESS_MEMBERS.has(token.text))
        this.reading.doubtUnless(!words.SUSPECT_TEXT.test(token.text));
      if (token.kind !== "name" || index < judgedUntil || isWord(run[index - 1], "def")) return;
      if (isOperator(run[index - 1], ".")) this.readMember(run, index);
      else judgedUntil = this.readName(run, index);
    });
  }

  /** Returns the place up to which the members that follow the name have been judged with it. */
  private readName(run: Token[], index: number): number {
    const { names, end } = dottedAt(run, index);
    const [name = ""] = names;
    const qualified = this.names.qualified(names);
    if (isOperator(run[index + 1], "=")) {
      this.reading.doubtUnless(!words.REFUSED_SETTING.test(name));
      return index;
    }
    this.reading.doubtUnless(!isPrivateHelper(qualified));
    if (words.OPENS_A_FILE.has(qualified)) {
      const given = callAt(run, end);
      this.open(given?.at(0, "file"), given, 1);
      if (isWord(run[end + 2], "write") && plainString(given?.at(1, "mode"))?.includes("w"))
        this.reading.doubtUnless(!rereads(given?.at(0, "file") ?? [], run[end + 3]));
      if (isWord(run[end + 1], "as")) this.openFiles.add(run[end + 2]?.text ?? "");
      return end;
    }
    if (this.names.isImported(name) && [qualified, this.names.qualified([name])].some(isFollowedCallee)) {
      readCall(qualified, callAt(run, end), this.names, this.reading);
      return end;
    }
    if (this.names.isImported(name) && words.GUARDED_MODULES.has(rootOf(qualified))) {
      this.readGuarded(qualified, run, end);
      return end;
    }
    if (words.HARMLESS_NAMESAKES.has(qualified) && this.names.isImported(name)) return end;
    if (qualified === "unittest.main" || qualified.endsWith(".call_command")) {
      this.reading.doubtUnless(this.staysInScript(qualified, callAt(run, end)));
      return end;
    }
    if (name === "getattr") {
      const member = plainString(callAt(run, index + 1)?.at(1));
      this.reading.doubtUnless(member !== undefined && !JUDGED_BY_ARGUMENTS.test(member) && this.isPlainMember(member));
    } else if (words.REFUSED_BUILT_INS.has(name) || /^(?:import|open)$/.test(name)) this.reading.doubt();
    else if (name.startsWith("__")) this.reading.doubtUnless(!this.isRefused(name));
    else if (this.names.isImported("*") && !this.names.isImported(name))
      this.reading.doubtUnless(this.isPlainMember(name) && name !== "call_command");
    return index;
  }

  /** Runs the script's own tests, or makes the tables of its own database. */
  private staysInScript(callee: string, given: Arguments | undefined): boolean {
    if (!given) return false;
    if (callee === "unittest.main")
      return given.positional.length === 0 && [...given.named.keys()].every((key) => /^(?:verbosity|exit)$/.test(key));
    return !this.mayReachRealData && /^(?:migrate|check)$/.test(plainString(given.at(0)) ?? "");
  }

  private readGuarded(qualified: string, run: Token[], end: number): void {
    const given = callAt(run, end);
    const accesses = words.FILE_FUNCTIONS.get(qualified);
    if (accesses) return accesses.forEach((access, position) => this.touch(access, given?.at(position)));
    if (/^os\.(?:getenv|environ(?:\.get)?)$/.test(qualified)) {
      const variable = plainString(qualified === "os.environ" ? inside(run[end], "[") : given?.at(0));
      const isOnlyRead = qualified !== "os.environ" || !isAssignment(run[end + 1]);
      return this.reading.doubtUnless(variable !== undefined && !isSecretVariable(variable) && isOnlyRead);
    }
    if (/^sys\.path\.(?:append|insert)$/.test(qualified)) {
      // Modules are looked for in the working folder anyway.
      const folders = this.names.valuesOf(given?.positional.at(-1));
      if (folders?.every((folder) => this.names.isWorkingFolder(folder))) return;
      // A build of the docs loads whatever their settings name, from wherever in the project they say.
      const buildsDocs = this.names.qualified(["Sphinx"]) === "sphinx.application.Sphinx";
      const isInside = folders?.every((folder) => this.names.isInWorkingFolder(folder)) ?? false;
      this.hasOtherPath = true;
      return this.reading.doubtUnless(isInside && buildsDocs);
    }
    if (qualified.startsWith("tempfile.")) {
      const isInPlace = (key: string): boolean =>
        !given?.named.has(key) || /^[\w.-]*$/.test(plainString(given.named.get(key)) ?? "/");
      this.reading.doubtUnless(
        given?.positional.length === 0 && !given.named.has("dir") && ["prefix", "suffix"].every(isInPlace),
      );
    }
    const names = qualified.split(".");
    const known = [2, 3].find((length) => words.HARMLESS_MEMBERS.has(names.slice(0, length).join(".")));
    const isListed = known !== undefined && names.slice(known).every((member) => !this.isRefused(member));
    this.reading.doubtUnless(
      isListed || qualified === "pathlib.Path" || (qualified === "sys.path" && end === run.length && end === 3),
    );
  }

  private readMember(run: Token[], index: number): void {
    const member = run[index]?.text ?? "";
    const given = callAt(run, index + 1);
    const access = words.PATH_METHODS.get(member);
    if (access) return given ? this.touch(access, receiverOf(run, index)) : this.reading.doubt();
    if (member === "open") {
      if (isWord(run[index + 2], "as")) this.openFiles.add(run[index + 3]?.text ?? "");
      const receiver = receiverOf(run, index);
      // A library's `open` takes the path first, and not the mode.
      return this.usesLibrary && !this.names.valuesOf(receiver) ? this.reading.doubt() : this.open(receiver, given, 0);
    }
    if (member === "save" && given && namesPicture(given)) return this.touch("write", given.at(0));
    if (words.WRITES_ITS_ARGUMENT.has(member)) {
      const isToText =
        given?.positional.length === 0 && ![...given.named.keys()].some((key) => /path|buf|fname/.test(key));
      return isToText ? undefined : this.touch("write", given?.at(0));
    }
    this.reading.doubtUnless(
      JUDGED_BY_ARGUMENTS.test(member) ? this.isHarmlessCall(run, index, given) : !this.isRefused(member),
    );
    if (member === "save") this.reading.doubtUnless(given?.positional.length === 0 && !given.named.has("file"));
  }

  private isHarmlessCall(run: Token[], index: number, given: Arguments | undefined): boolean {
    const member = run[index]?.text;
    if (member === "write") {
      // Without a library, only a file that was judged when it was opened can be written to.
      const [receiver, call, ...others] = receiverOf(run, index);
      const isFile = call ? isWord(receiver, "open") && others.length === 0 : this.openFiles.has(receiver?.text ?? "");
      return !this.usesLibrary || isFile;
    }
    if (!given) return false;
    if (member === "basicConfig") return !given.named.has("filename");
    if (member === "copy" && this.names.isImported(run[index - 2]?.text ?? "")) return true;
    // With one argument these move or copy a path. A string's `replace` takes two.
    return (
      given.positional.length !== 1 &&
      !given.named.has("target") &&
      (member === "replace" || given.positional.length === 0)
    );
  }

  private open(path: Token[] | undefined, given: Arguments | undefined, modePosition: number): void {
    const mode = given?.at(modePosition, "mode");
    const access = mode ? accessOfMode(plainString(mode)) : "read";
    if (given && path && access && given.positional.length <= modePosition + 2) this.touch(access, path);
    else this.reading.doubt();
  }

  private touch(access: Access, expression: Token[] | undefined): void {
    this.reading.touch(access, this.names.valuesOf(expression));
  }
}

function isAssignment(token: Token | undefined): boolean {
  return token?.kind === "operator" && /^[-+|]?=$/.test(token.text);
}

export function readPython(source: string, surroundings: Surroundings): CodeReading {
  return new PythonReader(tokenizePython(source), surroundings).reading;
}
