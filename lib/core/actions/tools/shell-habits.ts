// How to tell which shell a line was written for, and which of its commands another shell would only fail on.
import { isBuiltIn } from "@/lib/core/actions/cmd/built-ins";
import { cmdletNamed } from "@/lib/core/actions/powershell/cmdlets";
import { Binding } from "@/lib/core/actions/powershell/parameters";
import { programNamed } from "@/lib/core/actions/programs";
import type { Arg } from "@/lib/core/actions/shell/scope";
import { wordSet } from "@/lib/core/actions/word-set";

const CMD_VARIABLE = /%(?:[a-z_]\w{2,60}|cd)(?::[^%\s]{0,40})?%/i;
const CMD_HABITS =
  /\^|(?:^|[&|(\n]) {0,3}(?:@\w|if (?:not )?(?:exist|defined|errorlevel)|for [/%]|set \w*=|set {0,3}(?:\w+ {0,3})?(?:$|[|>&\r\n])|call |move |[a-z]+ ?\/[a-z]\b|echo\.)/i;
const POWERSHELL_HABITS =
  /(?:^|[\s;|&({])(?:[A-Z][a-z]+(?:To|From|Each)?-[A-Z][a-z]|(?:get|set|add|new|copy|move|remove|select|write|out)-(?:item|content|childitem|object|string|host|output|location|file)\b|-(?:[Rr]ecurse|Force)\b|@["']\r?\n)|\$[Ee]nv:\w|\]::\w|`[nrt][`"A-Z\d#*=-]/;
const WINDOWS_HABITS = /(?:^|[\s"'])[a-z]:\\|\b(?:rmdir|rd|del) \/[sqf]\b/i;
const BASH_ONLY = /^(?:\w+\+?=.*|do|done|then|fi|elif|esac|\[\[?|\\)$/s;
const NOT_IN_BASH = wordSet("try catch finally foreach switch elseif param throw call start echo. % ? /dev/null");

function withoutStrings(line: string): string {
  return line.replace(/"[^"]*"|'[^']*'/g, '""');
}

export function hasCmdVariable(line: string): boolean {
  return CMD_VARIABLE.test(line);
}

export function looksLikeCmd(line: string): boolean {
  return hasCmdVariable(line) || CMD_HABITS.test(withoutStrings(line).replaceAll('set ""', "set a="));
}

export function looksLikePowerShell(line: string): boolean {
  return POWERSHELL_HABITS.test(line);
}

export function looksLikeWindows(line: string): boolean {
  return looksLikePowerShell(line) || WINDOWS_HABITS.test(line);
}

/** Bash would drop these backslashes. */
export function hasBarePath(line: string): boolean {
  return /[\w.:]\\[\w.]/.test(withoutStrings(line));
}

export function isMissingFromBash([name, ...args]: Arg[]): boolean {
  if (!name) return false;
  const { text } = name;
  // A name in capitals may well be in bash's environment, as `$SHELL` is.
  if (/^\$(?!(?:PWD|HOME|PID|PROFILE|LASTEXITCODE)\b)[A-Z_]{2,}$/.test(text)) return args[0]?.text === "=";
  // A variable that bash has not set, a type in brackets, the start of a here-string, or a range.
  if (/^(?:\$\w|\[[\w.]+\]|:\w|@[\r\n(]|\d+\.\.\d+$)/.test(text)) return !name.computed;
  if (NOT_IN_BASH.has(text) || (text === "." && /\.ps1$/i.test(args[0]?.text ?? ""))) return true;
  const isProgram = programNamed(text.toLowerCase()) !== undefined;
  const hasSwitch = args.some((arg) => /^\/[sq]$/i.test(arg.text));
  if (/^(?:cd|timeout)$/.test(text) && args.length > 1 && /^\/[dt]$/i.test(args[0]?.text ?? "")) return true;
  if (isBuiltIn(text) && (!isProgram || hasSwitch)) return true;
  return cmdletNamed(text) !== undefined && (!isProgram || args.some((arg) => /^-[A-Z][a-z]{3}/.test(arg.text)));
}

export function isMissingFromPowerShell([name, ...args]: Arg[], hasEscapedDollar: boolean): boolean {
  if (!name?.known) return false;
  if (BASH_ONLY.test(name.text) || /^(?:call|echo\.)$/i.test(name.text)) return true;
  if (isBuiltIn(name.text) && !programNamed(name.text.toLowerCase())) return true;
  return /^(?:powershell|pwsh)(?:\.exe)?$/i.test(name.text)
    ? hasEscapedDollar && args.some(({ known }) => !known)
    : refusesFlags(name.text, args);
}

/** On Windows `rm` and `mv` are cmdlets, which refuse `-rf`, and a third path. */
function refusesFlags(name: string, args: Arg[]): boolean {
  const cmdlet = /^(?:rm|cp|mv)$/.test(name) ? cmdletNamed(name)?.cmdlet : undefined;
  const flags = args.filter(({ text }) => /^--?\w/.test(text)).map(({ text }) => ({ text, name: text.slice(1) }));
  if (cmdlet && name !== "rm" && flags.length === 0) return args.length > 2;
  return cmdlet !== undefined && new Binding(flags, cmdlet).strangers.length > 0;
}

/** The words that bash may take for programs, though to PowerShell they are text: strings, and what follows `` `n ``. */
export function wordsOfText(line: string): Set<string> {
  const start = line.search(/@["']\r?\n/);
  const hereStrings =
    start < 0 ? "" : line.slice(start, Math.max(line.lastIndexOf("\n'@"), line.lastIndexOf('\n"@'), 0));
  const others = line.match(/(?<=`)[nrt][^`]*|(?<=(?:^|[;\n{(]) ?)'[^'\n]*/g) ?? [];
  return new Set([hereStrings, ...others].flatMap((text) => text.toLowerCase().match(/\w+/g) ?? []));
}
