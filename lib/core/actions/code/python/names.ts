// What the names in a Python script stand for: something imported, or a path.
import { posix } from "node:path";
import {
  allOfKind,
  argumentsIn,
  dottedAt,
  inside,
  isOperator,
  isWord,
  listed,
  runsIn,
  splitAt,
  type Token,
} from "@/lib/core/actions/code/tokens";
import {
  absolute,
  anyOf,
  concatenated,
  resolved,
  type Surroundings,
  tidied,
  type Values,
  valuesOfString,
  Variables,
} from "@/lib/core/actions/code/values";
import { Arguments, type Import } from "./statements";

const ASSIGNS = /^(?:\*\*|\/\/|<<|>>|[-+*/%&|^@])?=$/;
const MAKES_A_PATH = /^(?:str$|os\.|pathlib\.|tempfile\.)/;
const A_TEMPORARY_FOLDER = "/tmp/tmp.XXXXXX";
const MAX_PARAMETERS = 20;

interface Use {
  run: Token[];
  index: number;
}

export class Names {
  private readonly imported = new Map<string, string>();
  private readonly variables = new Variables();
  private readonly uses = new Map<string, Use[]>();
  /** The expression of each plain `name = …`. */
  private readonly assigned = new Map<string, Token[]>();
  private readonly functions = new Set<string>();
  /** One name is imported as two things, so there is no telling which of them a use means. */
  isAmbiguous = false;

  constructor(
    statements: Token[][],
    importsOfEach: (Import[] | undefined)[],
    private readonly surroundings: Surroundings,
  ) {
    statements.forEach((statement, index) => {
      const imports = importsOfEach[index];
      for (const { name, means } of imports ?? []) {
        this.isAmbiguous ||= name !== "*" && (this.imported.get(name) ?? means) !== means;
        this.imported.set(name, means);
      }
      if (imports) return;
      this.noteStatement(statement, isOperator(statements[index - 1]?.[0], "@"));
      for (const run of runsIn(statement)) this.noteRun(run);
    });
  }

  isImported(name: string): boolean {
    return this.imported.has(name);
  }

  isWorkingFolder(path: string): boolean {
    return path === "." || path === this.surroundings.folder;
  }

  isInWorkingFolder(path: string): boolean {
    const { folder } = this.surroundings;
    return folder !== undefined && posix.resolve(folder, path).startsWith(`${folder}/`) && !/[\\:]/.test(path);
  }

  /** `np.save` is `numpy.save`. */
  qualified([first = "", ...others]: string[]): string {
    return [this.imported.get(first) ?? first, ...others].join(".");
  }

  valuesOf(expression: Token[] = []): Values {
    const terms = splitAt(expression, "+");
    if (terms.length > 1) return concatenated(terms.map((term) => this.valuesOf(term)));
    return resolved(splitAt(expression, "/").map((part) => this.valuesOfOperand(part)));
  }

  private valuesOfOperand(tokens: Token[]): Values {
    const [first] = tokens;
    if (!first) return undefined;
    if (tokens.every(({ kind }) => kind === "string"))
      return concatenated(tokens.map((token) => valuesOfString(token, (field) => this.valuesOf(field))));
    if (first.kind !== "name") return this.afterMembers(this.valuesOf(inside(first, "(")), tokens.slice(1));
    if (this.variables.has(first.text))
      return this.isImported(first.text)
        ? undefined
        : this.afterMembers(this.variables.valuesOf(first.text), tokens.slice(1));
    const { names, end } = dottedAt(tokens, 0);
    const callee = this.qualified(names);
    const given = MAKES_A_PATH.test(callee) ? argumentsIn(tokens[end]) : undefined;
    const parts = given?.map((argument) => this.valuesOf(argument));
    return parts && this.afterMembers(this.resultOf(callee, parts), tokens.slice(end + 1));
  }

  private resultOf(callee: string, parts: Values[]): Values {
    const { home } = this.surroundings;
    const only = parts.length === 1 ? parts[0] : undefined;
    switch (callee) {
      case "str":
        return only;
      case "os.path.join":
        return resolved(parts);
      case "pathlib.Path":
        return resolved(parts)?.map(tidied);
      case "os.getcwd":
      case "pathlib.Path.cwd":
      case "os.path.abspath":
      case "os.path.realpath":
        return absolute(parts, this.surroundings);
      case "os.path.dirname":
        return only?.map((path) => path.slice(0, path.lastIndexOf("/") + 1).replace(/(?<=.)\/$/, ""));
      case "os.path.expanduser":
        return anyOf(only?.map((path) => (/^~\w/.test(path) ? undefined : [path.replace(/^~/, () => home)])) ?? []);
      case "pathlib.Path.home":
        return [home];
      case "tempfile.mkdtemp":
      case "tempfile.TemporaryDirectory":
        return parts.length === 0 ? [A_TEMPORARY_FOLDER] : undefined;
      default:
        return undefined;
    }
  }

  private afterMembers(values: Values, members: Token[]): Values {
    const written = members.map(({ text, items }) => (items?.length ? "?" : text)).join("");
    if (written === "") return values;
    if (written === ".parent") return values?.map((path) => posix.dirname(path));
    return written === ".resolve(" ? absolute([values], this.surroundings) : undefined;
  }

  /** The items of a list that is written out, or that is given a name and then only gone through. */
  private itemsOf(expression: Token[], followsName = true): Values {
    const [only, ...others] = expression;
    if (!only || others.length > 0) return undefined;
    if (only.kind === "name") {
      const uses = this.uses.get(only.text) ?? [];
      const isUnchanged =
        uses.length <= MAX_PARAMETERS &&
        uses.filter(({ run, index }) => !isWord(run[index - 1], "in") || index < run.length - 1).length === 1;
      return followsName && isUnchanged ? this.itemsOf(this.assigned.get(only.text) ?? [], false) : undefined;
    }
    // Without a comma, round brackets hold a string, whose items are its letters.
    const isList = only.text === "[" || (only.text === "(" && only.items?.some((item) => isOperator(item, ",")));
    return isList ? anyOf(listed(only.items ?? []).map((item) => this.valuesOf(item))) : undefined;
  }

  /** What a function's parameter is given, if the function is only ever called by its name. */
  private passedTo(name: string, position: number, parameter: string): Values {
    const calls = (this.uses.get(name) ?? []).filter(({ run, index }) => !isWord(run[index - 1], "def"));
    return anyOf(
      calls.map(({ run, index }) => {
        const all = isOperator(run[index - 1], ".") ? undefined : argumentsIn(run[index + 1]);
        const given = all && new Arguments(all);
        return given?.isSpread === false ? this.valuesOf(given.at(position, parameter)) : undefined;
      }),
    );
  }

  private forget(tokens: Token[]): void {
    for (const { text } of allOfKind("name", tokens)) this.variables.give(text);
  }

  private noteFunction([, name, parameters]: Token[], isDecorated: boolean): void {
    const all = argumentsIn(parameters) ?? [];
    const text = name?.text ?? "";
    const isPlain = all.length <= MAX_PARAMETERS && all.every(([first]) => first?.kind === "name");
    const isFollowed = isPlain && !isDecorated && !this.functions.has(text);
    this.functions.add(text);
    this.variables.give(text);
    all.forEach((parameter, position) => {
      const own = parameter.find(({ kind }) => kind === "name")?.text ?? "";
      this.variables.give(own, isFollowed ? () => this.passedTo(text, position, own) : undefined);
    });
  }

  private noteStatement(statement: Token[], isDecorated: boolean): void {
    const [first, second] = statement;
    if (isWord(first, "def")) return this.noteFunction(statement, isDecorated);
    if (isWord(first, "class")) return this.forget(statement.slice(1, 2));
    if (isWord(first, "case") || isWord(first, "async")) return this.forget(statement);
    const last = statement.findLastIndex(({ kind, text }) => kind === "operator" && ASSIGNS.test(text));
    if (last !== 1 || first?.kind !== "name" || !isOperator(second, "=")) {
      // In `a[key] = 1` and `a.b = 1`, no name is given a value.
      const isMember = last === 2 ? first?.kind === "name" && second?.text === "[" : false;
      return isMember ? undefined : this.forget(statement.slice(0, Math.max(last, 0)));
    }
    const value = statement.slice(2);
    this.assigned.set(first.text, value);
    this.variables.give(first.text, () => this.valuesOf(value));
  }

  /** Finds the names that are given values in the middle of a statement. */
  private noteRun(run: Token[]): void {
    let closing: string | undefined;
    run.forEach((token, index) => {
      if (token.kind === "name") {
        const uses = this.uses.get(token.text) ?? [];
        uses.push({ run, index });
        this.uses.set(token.text, uses);
      }
      if (token.kind !== "string" && token.text === closing) closing = undefined;
      else if (closing !== undefined || isOperator(run[index + 1], ":=")) this.forget([token]);
      if (isWord(token, "lambda")) closing = ":";
      const target = run[index + 1];
      if (isWord(token, "for")) {
        const isSimple = index === 0 && target?.kind === "name" && isWord(run[2], "in");
        if (isSimple) this.variables.give(target.text, () => this.itemsOf(run.slice(3)));
        else closing = "in";
      }
      if (isWord(token, "as") && target) {
        const isSimple = isWord(run[0], "with") && index === run.length - 2 && target.kind === "name";
        if (isSimple) this.variables.give(target.text, () => this.valuesOf(run.slice(1, index)));
        else this.forget([target]);
      }
    });
  }
}
