import { type Assignment, type Command, forEachChild, parse, type SyntaxNode } from "unbash";
import { type Found, found, worded } from "@/lib/core/actions/findings";
import { flatMap } from "@/lib/core/actions/flat-map";
import { READ_LIMITS } from "@/lib/core/actions/limits";
import { partOf } from "@/lib/core/actions/parts";
import { addedByCarriageReturns } from "./carriage-returns";
import type { Step } from "./change-log";
import { CommandReader } from "./command-reader";
import { assign, exposedVariables } from "./environment";
import { expandDeclaration, expandText, expandWord, SUBSTITUTED_FILE } from "./expand";
import { Functions } from "./functions";
import { assumeCondition } from "./guards";
import { outputOf, UNSEEN_INPUT } from "./output";
import { readOutputFiles } from "./output-files";
import { redirect } from "./redirections";
import { type Arg, fork, LOST, merge, type Scope } from "./scope";
import { evenIfFailed, madeBy, noteSureChanges } from "./sure-changes";
import { printersNotShown } from "./unshown";

type NodeOf<Type extends SyntaxNode["type"]> = Extract<SyntaxNode, { type: Type }>;

const MAX_VARIABLES = 200;

/** Follows a parsed script in the order that it runs, keeping track of folders and variables. */
export class ShellWalk extends CommandReader {
  private source = "";
  private lastOutput = UNSEEN_INPUT;
  private functions: Functions | undefined;
  private readonly unshown = new Set<SyntaxNode>();

  protected bash(text: string, scope: Scope): void {
    if (!text.includes("\r")) return this.visitText(text, scope);
    const [start, asWritten] = [this.parts.length, fork(scope)];
    this.visitText(text.replaceAll("\r", ""), scope);
    const plain = this.parts.slice(start);
    this.spend(text.length);
    this.visitText(text, asWritten);
    this.parts.push(...addedByCarriageReturns(this.parts.splice(start + plain.length), plain));
    merge(scope, asWritten);
  }

  private visitText(text: string, scope: Scope): void {
    const [script, outer] = [parse(text), this.functions];
    const hasFunctions = script.commands.some(({ command }) => command.type === "Function");
    this.functions = hasFunctions ? new Functions(script, text, this) : undefined;
    this.withSource(text, () => {
      this.visit(script, scope);
      for (const node of this.functions?.uncalled ?? []) this.visitDefinition(node, scope);
    });
    this.functions = outer;
  }

  private visitDefinition(node: SyntaxNode, scope: Scope): void {
    this.within(this.textOf(node), () =>
      this.add(worded("runs-unfollowed-code", "Defines shell code that runs later, in ways that Sayso can't follow.")),
    );
    this.visitChildren(node, fork(scope, { folders: [LOST], variables: new Map() }));
  }

  private cannotParse(): void {
    this.parts.push(partOf(found("cannot-parse", { language: "command" })));
  }

  private withSource(source: string, read: () => void): void {
    const outer = this.source;
    this.source = source;
    read();
    this.source = outer;
  }

  textOf(node: SyntaxNode): string {
    return this.source.slice(node.pos, node.end);
  }

  private visit(node: SyntaxNode, scope: Scope, stdin?: Arg): void {
    this.spend(1 + (scope.variables.size >> 2));
    if (scope.variables.size > MAX_VARIABLES) throw new RangeError("Too many variables");
    this.deeper(() => this.visitByType(node, scope, stdin));
  }

  visitChildren(node: SyntaxNode, scope: Scope, stdin?: Arg): void {
    forEachChild(node, (child) => this.visit(child, scope, stdin));
  }

  private visitByType(node: SyntaxNode, scope: Scope, stdin: Arg | undefined): void {
    switch (node.type) {
      case "Script":
        if (node.errors?.length) this.cannotParse();
        return this.withSource(node.source ?? this.source, () => this.visitChildren(node, scope, stdin));
      case "Statement":
        if (node.background) this.leaveRunning(true);
        this.visit(node.command, node.background ? fork(scope) : scope, stdin);
        if (node.background || !/^(?:Command|AndOr)$/.test(node.command.type)) this.ifSucceeded = scope.done;
        return;
      case "AndOr":
        return this.visitAndOr(node, scope, stdin);
      case "Pipeline":
        return this.inAnyOrder(() => this.visitPipeline(node, scope, stdin));
      case "Command":
        return this.maybe(scope, (branch) => this.visitCommand(node, branch, stdin), node.name !== undefined);
      case "Redirected":
        this.visit(node.command, scope, redirect(node.redirects, scope, this) ?? stdin);
        return this.add(readOutputFiles(node, { ...this.lastOutput, known: false }, scope, this));
      case "Subshell":
      case "CommandExpansion":
      case "ArithmeticCommandExpansion":
      case "ProcessSubstitution":
        if ("script" in node) {
          // The parser scans a substitution's text again at each level of nesting.
          this.spend(node.text.length * 4);
          if (!node.script || node.script.errors?.length) return this.cannotParse();
        }
        if (node.type === "ProcessSubstitution") this.leaveRunning(false);
        this.visitChildren(node, fork(scope), stdin);
        if (node.type === "ProcessSubstitution") this.history.addFile(SUBSTITUTED_FILE, this.lastOutput.origin, scope);
        return;
      case "If":
      case "Elif":
        return forEachChild(node, (child) =>
          this.branch(scope, (inner) => {
            if (child === node.then) assumeCondition(node.clause, true, inner);
            else if (child !== node.clause) assumeCondition(node.clause, false, inner);
            this.visit(child, inner, stdin);
          }),
        );
      case "Case":
        return forEachChild(node, (child) => this.branch(scope, (inner) => this.visit(child, inner, stdin)));
      case "For":
        return this.inAnyOrder(() => this.visitFor(node, scope, stdin));
      case "While":
      case "ArithmeticFor":
        return this.inAnyOrder(() => this.loop(scope, (inner) => this.visitChildren(node, inner, stdin)));
      case "Function":
        return this.functions?.define(node) ? undefined : this.visitDefinition(node, scope);
      case "Coproc":
      case "Select":
        return this.visitDefinition(node, scope);
      case "ParameterExpansion":
        if (node.operation?.type === "Unknown") this.cannotParse();
        if (node.text.endsWith("@P}"))
          this.add(worded("runs-unfollowed-code", "Runs any commands that a variable's value holds."));
        if (node.operation?.type === "Default" && node.operation.operator.endsWith("=")) {
          this.add(assign(node.parameter, { ...expandText(node.operation.operand, scope), known: false }, scope));
        }
        return this.visitChildren(node, scope);
      case "ArithmeticCommand":
        // To a plain `sh`, `((git push))` is a command in two subshells.
        if (/;|\w\s+-{0,2}[A-Za-z]/.test(this.textOf(node).replace(/\$\([^()]*\)/g, ""))) this.cannotParse();
        return this.visitChildren(node, scope, stdin);
      case "Word":
        // Bash runs what is inside `a[$(…)]` whenever it takes the word as a number, even if it was quoted.
        if (/\w\[[^\]]{0,40}(?:\$\(|`)/.test(node.value))
          this.add(worded("runs-unfollowed-code", "Hides a command in an array's index."));
        return node.parts && this.visitChildren(node, scope);
      default:
        // Lists, groups, tests, words and arithmetic do nothing themselves, but may hold commands.
        return this.visitChildren(node, scope, stdin);
    }
  }

  /** Reads something that may or may not run. Returns whether it made anything less certain. */
  private branch(scope: Scope, read: (inner: Scope) => void): boolean {
    const inner = fork(scope);
    read(inner);
    return merge(scope, inner);
  }

  /** A `cd` may fail, and then what follows `;` runs where the shell was before. */
  private maybe(scope: Scope, read: (inner: Scope) => void, canFail: boolean): void {
    const { folders } = scope;
    read(scope);
    scope.done = evenIfFailed(scope.done);
    if (canFail && scope.folders !== folders) merge(scope, { ...scope, folders });
  }

  private loop(scope: Scope, read: (inner: Scope) => void): void {
    // A second round starts from what the first left behind.
    if (this.branch(scope, read)) this.branch(scope, read);
  }

  private visitAndOr({ commands, operators }: NodeOf<"AndOr">, scope: Scope, stdin: Arg | undefined): void {
    let succeeded = fork(scope);
    for (const [index, command] of commands.entries()) {
      const isAlternative = operators[index - 1] === "||";
      const current = isAlternative ? fork(scope) : succeeded;
      const previous = commands[index - 1];
      // After `a && test`, an alternative also runs if `a` failed, and the test was never made.
      if (previous && (index === 1 || (!isAlternative && operators[index - 2] === "&&")))
        assumeCondition(previous, !isAlternative, current);
      if (command.type === "Command") this.visitCommand(command, current, stdin);
      else this.visit(command, current, stdin);
      if (index === 0)
        Object.assign(scope, { variables: new Map(current.variables), done: evenIfFailed(current.done) });
      merge(scope, current);
      if (isAlternative) succeeded = fork(scope);
    }
    this.ifSucceeded = succeeded.done;
  }

  private visitPipeline({ commands }: NodeOf<"Pipeline">, scope: Scope, stdin: Arg | undefined): void {
    let input = stdin;
    for (const command of printersNotShown(commands)) this.unshown.add(command);
    for (const [index, command] of commands.entries()) {
      // Some shells run the last command in the current shell, where its `cd` lasts.
      if (index === commands.length - 1) this.branch(scope, (inner) => this.visit(command, inner, input));
      else this.visit(command, fork(scope), input);
      input = command.type === "Command" ? this.lastOutput : UNSEEN_INPUT;
    }
  }

  private visitFor({ name, wordlist = [], body }: NodeOf<"For">, scope: Scope, stdin: Arg | undefined): void {
    for (const word of wordlist) this.visit(word, scope);
    const words = wordlist.flatMap((word) => expandWord(word, scope));
    if (words.length > READ_LIMITS.arguments) throw new RangeError("Too many words");
    const values = words.map((word): Arg => ({
      ...word,
      varies: /[*?]/.test(word.text) ? "match" : words.length > 1 ? "otherwise" : word.varies,
    }));
    for (const value of values.length > 0 ? values : [{ text: `$${name.value}`, known: false, computed: true }]) {
      this.add(assign(name.value, value, scope));
      this.loop(scope, (inner) => this.visit(body, inner, stdin));
    }
  }

  private assignment({ name, value, append, index }: Assignment, scope: Scope, isExported: boolean): Found[] {
    if (value.type === "Word" && !append && !index)
      return assign(name, { ...expandText(value, scope), isExported }, scope);
    return assign(name, { text: `$${name}`, known: false, computed: true }, scope);
  }

  private visitCommand(node: Command, scope: Scope, piped: Arg | undefined): void {
    this.within(this.textOf(node), () => {
      const words = node.name ? [node.name, ...node.args] : node.args;
      const assignments = node.prefix.filter((item) => item.type === "Assignment");
      this.lastOutput = UNSEEN_INPUT;
      for (const item of [...assignments, ...words]) this.visit(item, scope);
      const substituted = this.lastOutput.origin;
      const args = flatMap(words, (word) =>
        word.type === "Word" ? expandWord(word, scope) : [expandDeclaration(word, scope)],
      );
      const outputs: Step[][] = [];
      const stdin = redirect(node.redirects, scope, this, outputs) ?? piped;
      const firstStep = this.history.steps.length;

      // `A=1 make` sets A for that command alone.
      const own = node.name && assignments.length > 0 ? fork(scope) : scope;
      for (const item of assignments) {
        this.add(this.assignment(item, own, own !== scope));
        this.spend(own.variables.get(item.name)?.text.length ?? 0);
      }
      const isShown = !this.unshown.has(node) && printersNotShown([node]).length === 0;
      const isInline = node.redirects.some(({ type }) => type !== "Redirect");
      if (stdin && isInline && isShown) this.add(exposedVariables([stdin], "Passes on"));
      const isFunction = this.functions?.call(args, own, (body, source, inner) =>
        this.withSource(source, () => this.visit(body, inner, stdin)),
      );
      if (!isFunction) this.command(args, own, stdin, isShown);
      const made = madeBy(args, this.history.steps, firstStep);
      scope.folders = own.folders;
      if (own !== scope) merge(scope, own);
      this.lastOutput = outputOf(args, stdin);
      // `echo "$(git show HEAD:a.ts)"` passes the committed file on.
      if (substituted?.kind === "committed" && /^(?:echo|printf|cat)$/.test(args[0]?.text ?? ""))
        this.lastOutput = { ...this.lastOutput, origin: substituted };
      this.add(readOutputFiles(node, this.lastOutput, scope, this));
      noteSureChanges(node, this.lastOutput, outputs.flat(), made, scope, this.history);
      this.ifSucceeded = scope.done;
    });
  }
}
