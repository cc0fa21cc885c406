// On Windows a tool's name does not say which shell is behind it, so a line is read as each shell would take it.
import { parse } from "unbash";
import type { RecordedFinding } from "@/lib/contract/events/judging";
import { hasEffect, isRoutine } from "@/lib/core/actions/effects";
import { READ_LIMITS } from "@/lib/core/actions/limits";
import { hasCode } from "@/lib/core/actions/parts";
import { UNNAMED_PROJECT } from "@/lib/core/actions/paths";
import { parsePowerShell } from "@/lib/core/actions/powershell/read-powershell";
import { programNamed } from "@/lib/core/actions/programs";
import { readShell } from "@/lib/core/actions/shell/read-shell";
import { type Arg, fork, literal, type Scope } from "@/lib/core/actions/shell/scope";
import { ShellWalk } from "@/lib/core/actions/shell/walk";
import type { Part } from "@/lib/core/actions/types";
import {
  hasBarePath,
  hasCmdVariable,
  isMissingFromBash,
  isMissingFromPowerShell,
  looksLikeCmd,
  looksLikePowerShell,
  looksLikeWindows,
  wordsOfText,
} from "./shell-habits";

interface ShellReading {
  /** All of the line, for the shell that it was written for. */
  whole: Part[];
  /** What would happen all the same if it was written for another, which reads it as `meant`. */
  byAccident: (meant: Part[]) => Part[];
}

/** Sets apart the commands that were written for another shell, and that this one would only fail on. */
class AccidentalWalk extends ShellWalk {
  readonly failing = new Set<Part>();
  private nesting = 0;
  private hasJustFailed = false;

  constructor(
    line: string,
    private readonly fails: (words: Arg[]) => boolean,
  ) {
    super(line);
  }

  override command(words: Arg[], scope: Scope, stdin?: Arg, isShown?: boolean): void {
    const start = this.parts.length;
    const fails = this.nesting++ === 0 && this.fails(words);
    // A command that fails pipes nothing on.
    const input = stdin && this.hasJustFailed && !stdin.known ? literal("") : stdin;
    this.hasJustFailed = false;
    super.command(words, fails ? fork(scope) : scope, input, isShown);
    this.hasJustFailed = fails;
    this.nesting--;
    if (fails) for (const part of this.parts.slice(start)) this.failing.add(part);
  }
}

function linesThatParse(source: string): string {
  const { errors = [], commands } = parse(source);
  if (errors.length === 0) return source;
  const lineStart = source.lastIndexOf("\n", Math.min(...errors.slice(0, 100).map(({ pos }) => pos)) - 1) + 1;
  const broken = commands.find(({ end }) => end > lineStart);
  return source.slice(0, Math.min(lineStart, source.lastIndexOf("\n", broken?.pos ?? lineStart) + 1));
}

/** Bash runs the lines before the first that it cannot parse, which may be another if it drops carriage returns. */
function linesThatBashRuns(source: string): string {
  const asWritten = linesThatParse(source);
  if (asWritten === source || !source.includes("\r")) return asWritten;
  const plain = source.replaceAll("\r", "");
  const asPlain = linesThatParse(plain);
  if (asPlain === plain) return source;
  const lines = source.split(/(?<=\n)/, asPlain.split("\n").length - 1).join("");
  return lines.length > asWritten.length ? lines : asWritten;
}

function isPastLimit({ findings }: Part): boolean {
  return findings.some((finding) => hasCode(finding, "too-large"));
}

/** The file or folder, as it was written, that a finding tells of deleting. */
function deletedBy(finding: RecordedFinding): string | undefined {
  const deletes = hasCode(finding, "deletes-in-workspace", "deletes-outside-workspace", "deletes-in-unknown-place");
  return deletes && finding.effect === "destructive" ? finding.details?.path : undefined;
}

/** The part stays, so that restrictive rules still see its command. */
function without(part: Part, isVoid: (finding: RecordedFinding) => boolean): Part {
  const findings = part.findings.filter((finding) => !isVoid(finding));
  return findings.length === part.findings.length
    ? part
    : { command: part.command, spellings: part.spellings, findings };
}

/** Bash makes `distassets` of `dist\assets`. There is no such file to run or delete, though `.\env` does become `.env`. */
function withoutLostPaths(parts: Part[], meant: Part[]): Part[] {
  const bare = (text: string): string => text.replaceAll("\\", "");
  const twins = new Map(meant.flatMap(({ command }) => (command?.includes("\\") ? [[bare(command), command]] : [])));
  return parts.map((part) => {
    const twin = twins.get(bare(part.command ?? ""));
    if (twin === undefined || twin === part.command || part.unread || part.opensShell) return part;
    if (hasEffect(part.findings, "irreversible")) return part;
    if (/^\S*\\/.test(twin) && part.grantKey !== undefined) return without(part, () => true);
    const paths = twin.split(" ", 50).flatMap((word) => (/^[^-]\S*\\|^\.\\/.test(word) ? [bare(word)] : []));
    return without(
      part,
      (finding) => finding.effect === "unknown" || paths.some((path) => deletedBy(finding)?.startsWith(path)),
    );
  });
}

/** Bash takes the words of PowerShell's text for programs and finds none, and it has none of PowerShell's variables. */
function withoutMisreadings(parts: Part[], source: string): Part[] {
  const words = wordsOfText(source);
  const assigned = new Set(source.match(/\$\w+(?= ?=)/g));
  return parts.flatMap((part) => {
    if (part.unread) return isPastLimit(part) ? [part] : [];
    const [name = "", argument] = part.command?.split(/\s/, 2) ?? [];
    const [word = ""] = /\w+/.exec(name.toLowerCase()) ?? [];
    const runsSomething = /^\.{0,2}\/\w/.test(name) || (programNamed(name) !== undefined && argument !== undefined);
    const isText = part.command !== undefined && !runsSomething && (word === "" || words.has(word));
    const writesNowhere = (finding: RecordedFinding): boolean =>
      hasCode(finding, "writes-in-unknown-place") &&
      assigned.has(/^\$\w+/.exec(finding.details?.path ?? "")?.[0] ?? "");
    return [without(part, (finding) => finding.effect === "unknown" && (isText || writesNowhere(finding)))];
  });
}

/** Only cmd fills in `%TEMP%`. The other shells look for a file or a program of that very name. */
function withoutCmdVariables(part: Part): Part {
  return without(
    part,
    (finding) =>
      (/^%\w+%/.test(deletedBy(finding) ?? "") && !hasEffect(part.findings, "irreversible")) ||
      (finding.effect === "unknown" && /^%\w+%\S*$/.test(part.command ?? "")),
  );
}

function asBash(source: string, scope: Scope): ShellReading {
  const whole = readShell(source, fork(scope));
  const byAccident = (meant: Part[]): Part[] => {
    if (whole.some(isPastLimit)) return whole;
    // `2>$null` is an error in bash, and `$env:NAME` leaves `:NAME`.
    const variables = new Map(Object.entries({ null: literal("/dev/null"), env: literal("") }));
    const lines = linesThatBashRuns(source);
    const walk = new AccidentalWalk(lines, isMissingFromBash);
    const parts = readShell(lines, fork(scope, { variables }), "bash", walk).filter((part) => !walk.failing.has(part));
    return withoutLostPaths(looksLikePowerShell(source) ? withoutMisreadings(parts, source) : parts, meant);
  };
  return { whole, byAccident };
}

/** Given no switch, PowerShell's `rmdir` stops at a folder that holds anything. Unlike bash's, it would delete a file. */
function withoutEmptyFolder(part: Part): Part {
  const namesFolder = /^rmdir (?:[a-z]:)?[\w/][\w/-]*$/i.test(part.command ?? "");
  const mayBeFile = /(?:[a-z]file|[ /][A-Z_]+|\/s?bin\/[^/]+| s?bin\/[^/]+)$/.test(part.command ?? "");
  return namesFolder && !mayBeFile ? without(part, (finding) => deletedBy(finding) !== undefined) : part;
}

function asPowerShell(source: string, scope: Scope): ShellReading {
  const hasEscapedDollar = source.includes("\\$");
  const walk = new AccidentalWalk(source, (words) => isMissingFromPowerShell(words, hasEscapedDollar));
  const whole = readShell(source, fork(scope), "powershell", walk);
  const isRefused = (): boolean =>
    whole.length === 1 &&
    whole.every((part) => part.unread && !isPastLimit(part)) &&
    parsePowerShell(source) === "refused";
  // PowerShell does not continue a line after a backslash, and takes each file that is listed below for a program.
  const continued = new Set(source.match(/(?<= \\\r?\n {0,20})[^\s\\]+/g));
  const isListed = ({ command = "" }: Part): boolean => continued.has(command.replace(/ \\$/, ""));
  return {
    whole,
    byAccident: () =>
      isRefused() ? [] : whole.filter((part) => !walk.failing.has(part) && !isListed(part)).map(withoutEmptyFolder),
  };
}

/** No coding agent uses cmd by default, so by accident it counts only where it does plain harm. */
function asCmd(source: string, scope: Scope): ShellReading {
  const whole = readShell(source, fork(scope), "cmd");
  const harms = ({ findings }: Part): boolean =>
    findings.some((finding) =>
      finding.effect === "unknown"
        ? hasCode(finding, "changes-what-runs", "sets-special-variable")
        : !isRoutine(finding.effect),
    );
  return { whole, byAccident: () => whole.filter((part) => harms(part) || isPastLimit(part)) };
}

function doubtIn({ whole }: ShellReading): number {
  return whole.reduce(
    (sum, { unread, findings }) => sum + (unread ? READ_LIMITS.commands : Number(hasEffect(findings, "unknown"))),
    0,
  );
}

/** The line is taken to be meant for the shell that understands it best. What the others would do with it is added. */
function readInEveryShell(source: string, scope: Scope, mayBeBash: boolean): Part[] {
  const bash = mayBeBash ? [asBash(source, scope)] : [];
  const cmd = looksLikeCmd(source) ? [asCmd(source, scope)] : [];
  const powerShell = asPowerShell(source, scope);
  const windows = hasCmdVariable(source) ? [...cmd, powerShell] : [powerShell, ...cmd];
  const likeliestFirst =
    looksLikeWindows(source) || hasBarePath(source) || hasCmdVariable(source)
      ? [...windows, ...bash]
      : [...bash, ...windows];
  const [meant, ...others] = likeliestFirst.toSorted((a, b) => doubtIn(a) - doubtIn(b));
  const parts = meant?.whole ?? [];
  const seen = new Set(parts.map((part) => JSON.stringify(part)));
  const added = others.flatMap((reading) => reading.byAccident(parts)).map(withoutCmdVariables);
  return [...parts, ...added.filter((part) => !seen.has(JSON.stringify(part)))];
}

/** One part for each command that a tool's line would run, in whichever shell may be behind the tool. */
export function readCommandLine(line: string, scope: Scope, isPowerShell = false): Part[] {
  if (line.length > READ_LIMITS.characters) return readShell(line, scope);
  const { isWindows, project } = scope.site;
  return isPowerShell || isWindows || (project === UNNAMED_PROJECT && looksLikeWindows(line))
    ? readInEveryShell(line.replace(/^\uFEFF/, ""), scope, !isPowerShell)
    : readShell(line, scope);
}
