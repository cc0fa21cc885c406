import { CodeReading } from "@/lib/core/actions/code/code-reading";
import { argumentsIn, inside, isOperator, isWord, plainString, type Token } from "@/lib/core/actions/code/tokens";
import type { Surroundings } from "@/lib/core/actions/code/values";
import { isSecretVariable } from "@/lib/core/actions/secret-names";
import { Names, requiredAt } from "./names";
import { tokenizeJavaScript } from "./tokenize";
import { FILE_FUNCTIONS, GUARDED_MODULES, HARMLESS_MEMBERS, isRefused, PLAIN_MODULES } from "./vocabulary";

class JavaScriptReader {
  readonly reading = new CodeReading();
  private readonly names: Names;

  constructor(tokens: Token[], surroundings: Surroundings) {
    this.names = new Names(tokens, surroundings);
    this.reading.doubtUnless(!this.names.isAmbiguous);
    this.readRun(tokens);
    this.reading.guessUnknownFiles(tokens);
  }

  private load(module: string): void {
    if (/^[\w@./-]+\.json$/.test(module)) return this.reading.touch("read", [module]);
    this.reading.doubtUnless((PLAIN_MODULES.has(module) || GUARDED_MODULES.has(module)) && !this.reading.hasWritten);
  }

  private readRun(run: Token[]): void {
    let judgedUntil = 0;
    run.forEach((token, index) => {
      const module = this.names.loading.get(token);
      if (module !== undefined) return this.load(module);
      if (token.items) this.readRun(token.items);
      for (const piece of token.pieces ?? []) if (Array.isArray(piece)) this.readRun(piece);
      if (token.pieces) this.reading.doubtUnless(!/^(?:constructor|__proto__)$/.test(token.text));
      if (inside(token, "[")) this.reading.doubtUnless(!this.isComputedCall(run, index));
      if (token.kind === "name" && index >= judgedUntil) judgedUntil = this.readName(run, index);
    });
  }

  /** A member whose name is worked out could be any of the refused ones, and so could one of a module. */
  private isComputedCall(run: Token[], index: number): boolean {
    const next = run[isOperator(run[index + 1], ".") ? index + 2 : index + 1];
    const isCalled = next !== undefined && (next.kind === "string" || inside(next, "(") !== undefined);
    const owner = run[index - 1]?.text ?? "";
    const isOfModule = this.names.isImported(owner) && this.names.qualifiedAt(run, index - 1).names[0] !== "JSON";
    const items = run[index]?.items ?? [];
    const isPiecedTogether =
      items.some((item) => isOperator(item, "+")) && !items.some((item) => isOperator(item, ","));
    return (
      isCalled || isOfModule || plainString(items) === "sys" || (isPiecedTogether && items.some(({ pieces }) => pieces))
    );
  }

  /** Returns the place up to which the members that follow the name have been judged with it. */
  private readName(run: Token[], index: number): number {
    const name = run[index]?.text ?? "";
    if (isOperator(run[index - 1], ".")) {
      this.reading.doubtUnless(!isRefused(name));
      return index;
    }
    const [address, ...options] = name === "fetch" ? (argumentsIn(run[index + 1]) ?? []) : [];
    if (address && options.length === 0) {
      this.reading.request("GET", this.names.valuesOf(address));
      return index;
    }
    const isResolving = name === "require" && isWord(run[index + 2], "resolve") && isOperator(run[index + 1], ".");
    if (isResolving && inside(run[index + 3], "(")) return index + 3;
    const required = requiredAt(run, index);
    if (required !== undefined) this.load(required);
    if (required?.endsWith(".json")) return index;
    const { names, end } = this.names.qualifiedAt(run, index);
    const isOwnTest = names[0] === "test" && required === undefined && !this.names.isImported(name);
    if (GUARDED_MODULES.has(names[0] ?? "") && !isOwnTest) this.readGuarded(names, run, end);
    else if (name === "constructor")
      this.reading.doubtUnless(Boolean(inside(run[index + 1], "(") && inside(run[index + 2], "{")));
    else if (name === "this") this.reading.doubtUnless(names.length > 1 && !names.some(isRefused));
    else {
      // `export … from` loads a module too, and `with` makes any name a member.
      const loadsOrOpens = name === "with" || (isWord(run[index], "from") && run[index + 1]?.kind === "string");
      this.reading.doubtUnless(!loadsOrOpens && !names.some(isRefused) && names.join(".") !== "test.run");
    }
    return end;
  }

  private readGuarded([module = "", ...path]: string[], run: Token[], end: number): void {
    const [member = "", ...further] = path[0] === "promises" ? path.slice(1) : path;
    const plain = member.replace(/Sync$/, "");
    const given = argumentsIn(run[end]);
    const accesses = module === "fs" && further.length === 0 ? FILE_FUNCTIONS.get(plain) : undefined;
    if (accesses && given) {
      // A read that is given a flag such as `w` empties its file.
      const options = plain.includes("ead") ? given[1] : undefined;
      const isEncoding = options?.every(
        (token) => token.pieces || /^encoding,:,[\w-]+$/.test(token.items?.map(({ text }) => text).join() ?? ""),
      );
      this.reading.doubtUnless(isEncoding !== false && !given.some(([first]) => isOperator(first, "...")));
      accesses.forEach((access, position) => this.reading.touch(access, this.names.valuesOf(given[position])));
    } else if (module === "process" && member === "env") {
      const variable = further[0] ?? plainString(inside(run[end], "["));
      const isSet = isOperator(run[further.length > 0 ? end : end + 1], "=");
      this.reading.doubtUnless(
        variable !== undefined && /^[A-Z_\d]+$/.test(variable) && !isSecretVariable(variable) && !isSet,
      );
    } else {
      const isListed = HARMLESS_MEMBERS.get(module)?.has(plain) || (module === "test" && member === "" && given);
      this.reading.doubtUnless(Boolean(isListed) && !further.some((one) => isRefused(one) || one === "run"));
    }
  }
}

export function readJavaScript(source: string, surroundings: Surroundings): CodeReading {
  return new JavaScriptReader(tokenizeJavaScript(source), surroundings).reading;
}
