import { readCmd } from "@/lib/core/actions/cmd/read-cmd";
import { type Found, found, worded } from "@/lib/core/actions/findings";
import { READ_LIMITS } from "@/lib/core/actions/limits";
import { partOf } from "@/lib/core/actions/parts";
import { brief } from "@/lib/core/actions/phrases";
import { readPowerShell } from "@/lib/core/actions/powershell/read-powershell";
import type { Done } from "./change-log";
import { exposedVariables } from "./environment";
import { isFed } from "./output";
import { PartList } from "./part-list";
import type { Runner, Shell } from "./program-call";
import { mayBlockWrites } from "./program-changes";
import { adjustAllForPlace, lookUp, programName, readProgram } from "./read-program";
import { type Arg, fork, type Scope } from "./scope";
import { lineOf, spellingsOf } from "./spellings";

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

/** Makes a part of each command that a line runs, whichever shell's syntax it is found in. */
export abstract class CommandReader extends PartList implements Runner {
  /** What has surely happened if the last statement succeeded. */
  protected ifSucceeded: Done | undefined;
  /** Each tells whether something that runs in the background, or at the end, may find its files changed. */
  private readonly laterChecks: (() => boolean)[] = [];
  /** Whether a command that the walk is inside has its input from a pipe or a file. */
  private hasInput = false;

  protected abstract bash(text: string, scope: Scope): void;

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
    // A shell may drop a null character from the middle of a word, end the word there, or refuse the whole file.
    if (source.text.includes("\0")) this.parts.push(partOf(found("cannot-parse", { language: "command" })));
    if (shell === "bash") return this.bash(source.text, scope);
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
  protected leaveRunning(outlivesLine: boolean): void {
    this.history.isOutOfOrder = true;
    this.history.lingers ||= outlivesLine;
    this.laterChecks.push(this.history.watch());
  }

  /** For commands that run at the same time, or again and again. */
  protected inAnyOrder(read: () => void): void {
    const isSpoiled = this.history.watch();
    read();
    if (isSpoiled()) this.add(found("runs-changing-file"));
  }

  private deeperAsOneCommand(read: () => void): void {
    this.deeper(() => this.history.asOneCommand(read));
  }
}
