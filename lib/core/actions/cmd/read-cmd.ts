import { found, worded } from "@/lib/core/actions/findings";
import { READ_LIMITS } from "@/lib/core/actions/limits";
import { partOf } from "@/lib/core/actions/parts";
import type { Runner } from "@/lib/core/actions/shell/program-call";
import { UNSEEN_INPUT } from "@/lib/core/actions/shell/output";
import {
  type Arg,
  foldersAfter,
  fork,
  literal,
  LOST,
  merge,
  pathsOf,
  type Scope,
} from "@/lib/core/actions/shell/scope";
import { touch } from "@/lib/core/actions/shell/touch";
import { runProgram, splitCommandLine } from "@/lib/core/actions/windows/command-line";
import { environmentValue } from "@/lib/core/actions/windows/environment";
import { isBuiltIn, runBuiltIn } from "./built-ins";
import { NotCmd, parseCmd, type Redirection, type Statement } from "./parse";

const MAX_LOOP_WORDS = 12;
/** `%NAME%`, with or without a substitution; `!NAME!`; or the variable of a loop. */
const VARIABLE = /%([a-z_][\w()]*)(:[^%\n]{0,100})?%|!([a-z_]\w*)(?::[^!\n]{0,100})?!|%%?(~[a-z]{0,9})?([a-z\d*])/gi;

/** Follows a parsed line in the order that it runs. */
class CmdWalk {
  private readonly loopValues = new Map<string, Arg>();
  /** cmd fills in `%NAME%` before it runs any of a line, so a `set` counts only from the next one. */
  private readonly atStart: Scope;

  constructor(
    private readonly run: Runner,
    scope: Scope,
  ) {
    this.atStart = fork(scope);
  }

  visit(statement: Statement, scope: Scope, stdin?: Arg): void {
    this.run.spend(1 + scope.variables.size);
    this.run.deeper(() => {
      if (statement.type === "command") this.run.within(statement.text, () => this.command(statement, scope, stdin));
      else if (statement.type === "sequence") this.sequence(statement, scope, stdin);
      else if (statement.type === "for") this.loop(statement, scope);
      else this.choice(statement, scope);
    });
  }

  private choice({ condition, bodies }: Statement & { type: "if" }, scope: Scope): void {
    const [, not, file] = /^if +(not +)?exist +"?([^"%!]*[^"%! ])"? +$/i.exec(condition) ?? [];
    for (const [index, body] of bodies.entries()) {
      const isMissing = file !== undefined && (not !== undefined) === (index === 0);
      this.branch(body, scope, isMissing ? pathsOf(file, scope) : []);
    }
  }

  private branch(statement: Statement, scope: Scope, missing: string[] = []): boolean {
    const inner = fork(scope, { absent: [...(scope.absent ?? []), ...missing] });
    this.visit(statement, inner);
    return merge(scope, inner);
  }

  private valueOf(name: string, scope: Scope): Arg {
    const [folder, ...others] = this.atStart.folders;
    if (/^cd$/i.test(name) && folder)
      return { text: folder, known: others.length === 0 && scope.folders.includes(folder) };
    if (/^(?:random|errorlevel)$/i.test(name)) return literal("0");
    const value = environmentValue(name, scope);
    if (!value) return { text: `$${name.toUpperCase()}`, known: false };
    if (/[&|<>"]/.test(value.text))
      this.run.add(worded("runs-unfollowed-code", `Runs commands that are kept in ${name}.`));
    const isSettled = value.text === environmentValue(name, this.atStart)?.text;
    return {
      text: value.text,
      known: value.known && isSettled && !(scope.variables.has(name.toUpperCase()) && /[\s,;]/.test(value.text)),
    };
  }

  private expand(word: string, scope: Scope): Arg {
    let known = true;
    let varies: Arg["varies"];
    const text = word.replace(
      VARIABLE,
      (written, name?: string, change?: string, late?: string, part?: string, letter?: string) => {
        const variable = name ?? late;
        const value = variable ? this.valueOf(variable, scope) : this.loopValues.get(letter ?? "");
        this.run.spend(value?.text.length ?? 0);
        varies ??= value?.varies;
        // Outside a loop, `%20` and `%h` are plain text.
        if (value || part || this.loopValues.size > 0)
          known &&= value?.known === true && !change && !late && (part ?? "~") === "~";
        return value?.text ?? written;
      },
    );
    return { text, known, varies };
  }

  private redirect(redirections: Redirection[], scope: Scope): Arg | undefined {
    for (const { operator, target } of redirections) {
      const access = operator === "<" ? "read" : operator === ">>" ? "append" : "write";
      this.run.addBuiltIn(touch(access, this.expand(target, scope), scope), scope);
    }
    return redirections.some(({ operator }) => operator === "<") ? UNSEEN_INPUT : undefined;
  }

  private sequence(
    { statements, operators, redirections }: Statement & { type: "sequence" },
    scope: Scope,
    piped?: Arg,
  ): void {
    const stdin = this.redirect(redirections, scope) ?? piped;
    // Only after `&&` is it sure that a `cd` worked.
    let current = scope;
    for (const [index, statement] of statements.entries()) {
      const operator = operators[index - 1];
      current = fork(operator === "&&" ? current : scope);
      this.visit(statement, current, operator === "|" ? UNSEEN_INPUT : stdin);
      merge(scope, current);
    }
  }

  private loop({ options, variable, set, body }: Statement & { type: "for" }, scope: Scope): void {
    const words = (set.match(/(?:"[^"]*"|[^\s,;"])+/g) ?? []).map((word) =>
      this.expand(word.replaceAll('"', ""), scope),
    );
    const root = /\/r +("[^"]*"|[^\s/]\S*)/i.exec(options)?.[1]?.replaceAll('"', "");
    let values = words.map((word) => (root ? { ...word, text: `${root}/${word.text}` } : word));
    const readsLines = /\/f/i.test(options);
    const script = /^\s*['`](.*)['`]\s*$/.exec(set)?.[1];
    if (readsLines && script !== undefined) this.run.script(literal(script), fork(scope), "cmd");
    else if (readsLines || words.length > MAX_LOOP_WORDS)
      this.run.addBuiltIn(
        words.flatMap((word) => touch("read", word, scope)),
        scope,
      );
    if (readsLines || words.length === 0 || words.length > MAX_LOOP_WORDS)
      values = [
        {
          text: readsLines && script === undefined ? words.map(({ text }) => text).join(" ") : `%${variable}`,
          known: false,
        },
      ];
    for (const value of values) {
      const varies = /[*?]/.test(value.text) ? "match" : values.length > 1 ? "otherwise" : undefined;
      this.loopValues.set(variable, { ...value, varies });
      if (this.branch(body, scope)) this.branch(body, scope);
    }
    this.loopValues.delete(variable);
  }

  private command({ line, redirections }: Statement & { type: "command" }, scope: Scope, piped?: Arg): void {
    const stdin = this.redirect(redirections, scope) ?? piped;
    if (line === "" || line.startsWith(":")) return;
    // A built-in's name needs no space after it: `cd..`, `rd/s`, `echo.`.
    const [, name = "", rest = ""] = /^([a-z]+)((?:[\s/,;=]|(?<=cd|chdir|echo)[.\\(:]|$)[^]*)/i.exec(line) ?? [];
    if (/^call$/i.test(name)) return this.run.script(this.expand(rest, scope), scope, "cmd");
    if (/^start$/i.test(name)) return this.start(rest, scope);
    if (/^(?:if|for)$/i.test(name))
      return void this.run.parts.push(partOf(found("cannot-parse", { language: "cmd line" })));
    if (/^[a-z]:$/i.test(line)) return void (scope.folders = [LOST]);
    const separated = /^(?:set|echo)$/i.test(name) ? /(?:"[^"]*"?|[^\s"])+/g : /(?:"[^"]*"?|[^\s,;="])+/g;
    const words = isBuiltIn(name)
      ? (rest.match(separated) ?? []).map((word) => word.replaceAll('"', ""))
      : splitCommandLine(line);
    if (words.length > READ_LIMITS.arguments) throw new RangeError("Too many arguments");
    const args = words.map((word) => this.expand(word, scope));
    if (!runBuiltIn(name, args, scope, this.run)) runProgram(args, fork(scope), this.run, stdin);
  }

  /** `start "title" /b /d folder program …` */
  private start(rest: string, scope: Scope): void {
    const own = fork(scope);
    let line = rest.trimStart().replace(/^"[^"]*"\s*/, "");
    for (let option; (option = /^\/(?:d\s*("[^"]*"|\S+)|\w+)\s*/i.exec(line)); line = line.slice(option[0].length)) {
      this.run.spend(50);
      if (option[1]) own.folders = foldersAfter(this.expand(option[1].replaceAll('"', ""), scope), own);
    }
    this.run.script(literal(/^https?:/i.test(line) ? `curl ${line}` : line || "cmd"), own, "cmd");
  }
}

export function readCmd(source: string, scope: Scope, run: Runner): void {
  try {
    new CmdWalk(run, scope).visit(parseCmd(source), scope);
  } catch (error) {
    if (!(error instanceof NotCmd)) throw error;
    run.parts.push(partOf(found("cannot-parse", { language: "cmd line" })));
  }
}
