import { type Assignment, type Command, forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";
import { readCmd } from "@/lib/core/actions/cmd/read-cmd";
import { type Found, found, worded } from "@/lib/core/actions/findings";
import { flatMap } from "@/lib/core/actions/flat-map";
import { READ_LIMITS } from "@/lib/core/actions/limits";
import { partOf } from "@/lib/core/actions/parts";
import { readPowerShell } from "@/lib/core/actions/powershell/read-powershell";
import { brief } from "@/lib/core/actions/phrases";
import type { Runner, Shell } from "./program-call";
import type { Done, Step } from "./change-log";
import { assign, exposedVariables } from "./environment";
import { expandDeclaration, expandHereDocument, expandText, expandWord, SUBSTITUTED_FILE } from "./expand";
import { assumeCondition } from "./guards";
import { inputFrom, isFed, outputOf, UNSEEN_INPUT } from "./output";
import { readOutputFiles } from "./output-files";
import { PartList } from "./part-list";
import { mayBlockWrites } from "./program-changes";
import { adjustAllForPlace, lookUp, programName, readProgram } from "./read-program";
import { type Arg, fork, LOST, merge, type Scope } from "./scope";
import { lineOf, spellingsOf } from "./spellings";
import { evenIfFailed, noteSureChanges } from "./sure-changes";
import { touch } from "./touch";
import { printersNotShown } from "./unshown";

type NodeOf<Type extends SyntaxNode["type"]> = Extract<SyntaxNode, { type: Type }>;

const MAX_VARIABLES = 200;
const SKIPS_AHEAD = /^(?:exit|return|exec|break|continue|logout)$/;
const RUNS_OUT_OF_TURN = /^(?:trap|concurrently)$/;
const OUTLIVES_ITS_LINE = /^(?:setsid|watch|at|tmux|screen)$/;

/** Checked before parsing, since the parser's time is the length times the depth. */
function nestsTooDeeply(text: string): boolean {
  if (!text.includes("(")) return false;
  let depth = 0;
  for (const [bracket] of text.matchAll(/[$<>]\(|\)/g)) {
    depth = bracket === ")" ? Math.max(0, depth - 1) : depth + 1;
    if (depth > READ_LIMITS.depth / 4) return true;
  }
  return false;
}

/** Follows a parsed script in the order that it runs, keeping track of folders and variables. */
export class ShellWalk extends PartList implements Runner {
  private source = "";
  private lastOutput = UNSEEN_INPUT;
  /** What has surely happened if the last statement succeeded. */
  private ifSucceeded: Done | undefined;
  /** Each tells whether something that runs in the background, or at the end, may find its files changed. */
  private readonly laterChecks: (() => boolean)[] = [];
  /** Whether a command that the walk is inside has its input from a pipe or a file. */
  private hasInput = false;
  private readonly unshown = new Set<SyntaxNode>();

  /** Reads all that an action runs. */
  line(source: Arg, scope: Scope, shell: Shell): void {
    this.script(source, scope, shell);
    if (this.laterChecks.some((isSpoiled) => isSpoiled())) this.add(found("runs-changing-file"));
    this.history.done = shell === "bash" ? (this.ifSucceeded ?? []) : [];
  }

  script(source: Arg, scope: Scope, shell: Shell = "bash"): void {
    if (source.text.length > READ_LIMITS.characters || (shell === "bash" && nestsTooDeeply(source.text))) {
      this.parts.push(partOf(found("too-large")));
      return;
    }
    this.spend(source.text.length);
    const opensShell = isFed(source) ? undefined : true;
    if (!source.known)
      this.add(worded("runs-unfollowed-code", "Runs a script that is only put together when it runs.", { opensShell }));
    if (shell === "bash") return this.withSource(source.text, () => this.visit(parse(source.text), scope));
    // On any machine, PowerShell takes a backslash for a separator.
    scope.site = { ...scope.site, isWindows: true };
    this.deeper(() => (shell === "cmd" ? readCmd : readPowerShell)(source.text, scope, this));
  }

  findingsOf([name, ...args]: Arg[], scope: Scope): Found[] {
    if (args.length > READ_LIMITS.arguments) throw new RangeError("Too many arguments");
    this.spend(lineOf("", args).length + args.length * 50);
    // The caller's own part says where and as whom it runs.
    const here = fork(scope, { host: undefined, prefix: undefined });
    return name ? readProgram(name, args, here, undefined, this).findings : [];
  }

  addBuiltIn(findings: Found[], scope: Scope, spellings: string[] = []): void {
    const [typed] = spellings;
    const command = typed !== undefined && scope.prefix ? `${scope.prefix} ${typed}` : typed;
    // Which of these move files is not followed.
    if (findings.some(({ effect }) => effect !== "read")) this.history.add({ does: "anything" });
    const placed = adjustAllForPlace(findings, scope, brief(typed?.split(" ", 1)[0] ?? "a script"));
    this.add(placed, { command, spellings: [...new Set(spellings)].filter((spelling) => spelling !== command) });
  }

  command([name, ...args]: Arg[], scope: Scope, stdin?: Arg, isShown = true): void {
    if (!name) return;
    if (args.length > READ_LIMITS.arguments) throw new RangeError("Too many arguments");
    const typed = lineOf(name.text, args);
    this.spend(typed.length + args.length * 50, 1);
    this.deeperAsOneCommand(() => {
      const hadInput = this.hasInput;
      this.hasInput ||= isFed(stdin);
      const program = programName(name.text);
      if (SKIPS_AHEAD.test(program) || mayBlockWrites(program, args)) this.history.isOutOfOrder = true;
      if (RUNS_OUT_OF_TURN.test(program)) this.leaveRunning(false);
      if (OUTLIVES_ITS_LINE.test(program)) this.leaveRunning(true);
      const { findings: all, operands } = readProgram(name, args, scope, stdin, this);
      const findings = all
        .filter(({ effect }) => isShown || effect !== "secrets")
        .map((finding) => (finding.opensShell && this.hasInput ? { ...finding, opensShell: undefined } : finding));
      this.hasInput = hadInput;
      if (scope.isTraced) findings.push(...exposedVariables(args, "Prints"));
      const command = scope.prefix ? `${scope.prefix} ${typed}` : typed;
      this.add(findings, {
        command,
        spellings: spellingsOf(program, args, operands).filter((spelling) => spelling !== command),
      });
    });
  }

  knowsProgram(name: string): boolean {
    return name.length <= READ_LIMITS.path && !/\s/.test(name) && lookUp(name) !== undefined;
  }

  /** For what is about to be read, if it runs beside or after the rest of the line. */
  private leaveRunning(outlivesLine: boolean): void {
    this.history.isOutOfOrder = true;
    this.history.lingers ||= outlivesLine;
    this.laterChecks.push(this.history.watch());
  }

  /** For commands that run at the same time, or again and again. */
  private inAnyOrder(read: () => void): void {
    const isSpoiled = this.history.watch();
    read();
    if (isSpoiled()) this.add(found("runs-changing-file"));
  }

  private deeperAsOneCommand(read: () => void): void {
    this.deeper(() => this.history.asOneCommand(read));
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

  private textOf(node: SyntaxNode): string {
    return this.source.slice(node.pos, node.end);
  }

  private visit(node: SyntaxNode, scope: Scope, stdin?: Arg): void {
    this.spend(1 + (scope.variables.size >> 2));
    if (scope.variables.size > MAX_VARIABLES) throw new RangeError("Too many variables");
    this.deeper(() => this.visitByType(node, scope, stdin));
  }

  private visitChildren(node: SyntaxNode, scope: Scope, stdin?: Arg): void {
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
        this.visit(node.command, scope, this.redirect(node.redirects, scope) ?? stdin);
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
      case "Coproc":
      case "Select":
        this.within(this.textOf(node), () =>
          this.add(
            worded("runs-unfollowed-code", "Defines shell code that runs later, in ways that Sayso can't follow."),
          ),
        );
        return this.visitChildren(node, fork(scope, { folders: [LOST], variables: new Map() }));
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
      const stdin = this.redirect(node.redirects, scope, outputs) ?? piped;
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
      this.command(args, own, stdin, isShown);
      scope.folders = own.folders;
      if (own !== scope) merge(scope, own);
      this.lastOutput = outputOf(args, stdin);
      // `echo "$(git show HEAD:a.ts)"` passes the committed file on.
      if (substituted?.kind === "committed" && /^(?:echo|printf|cat)$/.test(args[0]?.text ?? ""))
        this.lastOutput = { ...this.lastOutput, origin: substituted };
      this.add(readOutputFiles(node, this.lastOutput, scope, this));
      const made = args[0]?.text === "mkdir" ? this.history.steps.slice(firstStep) : [];
      noteSureChanges(
        node,
        this.lastOutput,
        outputs.flat(),
        made.filter(({ change }) => change.does === "mkdir"),
        scope,
        this.history,
      );
      this.ifSucceeded = scope.done;
    });
  }

  /** Reports the files that are read and written, and returns what is fed in, if anything is. */
  private redirect(redirections: readonly Redirection[], scope: Scope, outputs: Step[][] = []): Arg | undefined {
    let stdin: Arg | undefined;
    for (const node of redirections) {
      this.visitChildren(node, scope);
      if (node.type === "HereDoc") stdin = expandHereDocument(node, scope);
      else if (node.type === "HereString") stdin = node.target && expandText(node.target, scope);
      else if (node.target && !(node.operator.endsWith("&") && /^(?:\d+-?|-)$/.test(node.target.text))) {
        const isInput = node.operator === "<" || node.operator === "<&";
        const access = isInput ? "read" : node.operator.endsWith(">>") ? "append" : "write";
        const files = expandWord(node.target, scope);
        const findings: Found[] = [];
        const steps = this.history.during("plain", () =>
          findings.push(...flatMap(files, (file) => touch(access, file, scope))),
        );
        if (!isInput && node.operator !== "<>" && files.length === 1 && files[0]?.known)
          outputs.push(steps.filter(({ change }) => change.path !== undefined));
        this.within(this.textOf(node), () => this.add(adjustAllForPlace(findings, scope, brief(this.textOf(node)))));
        if (isInput) stdin = inputFrom(files);
      }
    }
    return stdin;
  }
}
