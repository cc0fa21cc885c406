import type { Assignment, HereDoc, ParameterExpansionPart, ParameterRemoveOperation, Word, WordPart } from "unbash";
import { READ_LIMITS } from "@/lib/core/actions/limits";
import { isSecretVariable } from "@/lib/core/actions/secret-names";
import { namesProduction } from "@/lib/core/actions/verbs";
import { type Arg, literal, type Scope } from "./scope";

const MAX_ALTERNATIVES = 32;
const A_TEMPORARY_FILE = "/tmp/tmp.XXXXXX";
/** Where these point unless someone moved them, which is guess enough to add a risk. */
const USUAL_FOLDERS = new Map([
  ["XDG_CONFIG_HOME", "~/.config"],
  ["XDG_DATA_HOME", "~/.local/share"],
  ["CODEX_HOME", "~/.codex"],
  ["CLAUDE_CONFIG_DIR", "~/.claude"],
  ["COPILOT_HOME", "~/.copilot"],
]);
const THROWAWAY: Arg = { text: "$(…)", known: false, computed: true };
export const SUBSTITUTED_FILE = literal("/dev/fd/63");

function currentFolder({ folders }: Scope): Arg | undefined {
  const [folder, ...others] = folders;
  return folder && others.length === 0 ? literal(folder) : undefined;
}

function variable(name: string, written: string, scope: Scope): Arg {
  const assigned = scope.variables.get(name);
  if (assigned?.isThrowaway) return THROWAWAY;
  // A value that only the run will give is best described by a name that says what it is.
  if (assigned) return !assigned.known && isSecretVariable(name) ? { ...assigned, text: `$${name}` } : assigned;
  if (name === "HOME") return literal("~");
  const usualFolder = USUAL_FOLDERS.get(name);
  if (usualFolder) return { text: usualFolder, known: false };
  if (name === "TMPDIR") return literal("/tmp");
  if (name === "$" || name === "RANDOM") return literal("0");
  return (name === "PWD" ? currentFolder(scope) : undefined) ?? { text: written, known: false };
}

/** The few substitutions that scripts use to build paths, and whose output is harmless whatever it is. */
function substitution(written: string, scope: Scope): Arg {
  const command = written.replace(/^\$\(|^`|[)`]$/g, "").trim();
  if (/^mktemp(?: -[dqt]+)*$/.test(command)) return literal(A_TEMPORARY_FILE);
  if (/^(?:date(?: -\w+)*(?: ["']?\+[%\w:-]+["']?)?|nproc|whoami|hostname|id -[ug])$/.test(command))
    return literal("0");
  if (command === "git rev-parse --show-toplevel" && currentFolder(scope)?.text === scope.site.project) {
    return literal(scope.site.project);
  }
  // A branch's name can be no flag.
  if (/^git (?:branch --show-current|rev-parse --abbrev-ref HEAD)$/.test(command))
    return { text: written, known: false };
  if (command === "go env GOPATH") return literal("~/go");
  const echoed = /^echo ([\w./~ -]+)$/.exec(command)?.[1];
  return (
    (command === "pwd" ? currentFolder(scope) : undefined) ?? { text: echoed ?? written, known: false, computed: true }
  );
}

function concatenate(pieces: Arg[]): Arg {
  const text = pieces.map((piece) => piece.text).join("");
  // `a=$a$a` doubles with each command.
  if (text.length > READ_LIMITS.characters) throw new RangeError("A word grew past the limit");
  const computed = pieces.find((piece) => piece.text !== "")?.computed;
  const origin = pieces.find((piece) => piece.origin)?.origin;
  const varying = pieces.find((piece) => piece.varies);
  const varies = varying && (varying.text === text ? varying.varies : "otherwise");
  return { text, known: pieces.every((piece) => piece.known), computed, varies, origin };
}

/** `${name%.jpeg}` and its like, where what is cut off is plain to see, so that different values stay different. */
function trimmed(value: Arg, { operator, operand }: ParameterRemoveOperation, scope: Scope): Arg | undefined {
  const pattern = expandText(operand, scope);
  const cut = operator === "%" && operand.text === ".*" ? /\.\w+$/.exec(value.text)?.[0] : pattern.text;
  if (!value.known || !pattern.known || !cut || /[*?[]/.test(cut)) return undefined;
  const isSuffix = operator.startsWith("%");
  if (!(isSuffix ? value.text.endsWith(cut) : value.text.startsWith(cut))) return undefined;
  const text = isSuffix ? value.text.slice(0, -cut.length) : value.text.slice(cut.length);
  return { text, known: true, varies: value.varies && "otherwise" };
}

/** `${name/.yml/.yaml}`, where both texts are plain, and different values stay different for the same reason. */
function replaced(value: Arg, written: string): Arg | undefined {
  const [, before, after = ""] = /^\$\{\w+\/%?([\w.-]+)\/([\w.-]+)\}$/.exec(written) ?? [];
  if (!value.known || before === undefined || value.text.split(before).length !== 2) return undefined;
  if (written.includes("/%") && !value.text.endsWith(before)) return undefined;
  return { text: value.text.replace(before, after), known: true, varies: value.varies && "otherwise" };
}

function expandParameter(part: ParameterExpansionPart, scope: Scope): Arg {
  const { operation, prefix, index, parameter, text } = part;
  const assigned = scope.variables.get(parameter);
  if (!operation && !prefix && !index) return variable(parameter, text, scope);
  if (operation?.type === "Default" && operation.operator.endsWith("+"))
    return { ...expandText(operation.operand, scope), known: false };
  if (assigned?.isThrowaway && !prefix && /^\$\{\w+:\d+:\d+\}$/.test(text)) return THROWAWAY;
  if (prefix === "!")
    return {
      text: assigned?.known && !index ? `$${assigned.text}` : text,
      known: false,
      computed: assigned !== undefined,
    };
  if (operation?.type === "Default") {
    // The default is only a guess, and must not hide what the variable is.
    const isTelling = isSecretVariable(parameter) || namesProduction(parameter);
    const value =
      assigned || isTelling ? variable(parameter, `$${parameter}`, scope) : expandText(operation.operand, scope);
    return { ...value, known: false };
  }
  const shortened =
    operation?.type === "Remove" && assigned && !index ? trimmed(assigned, operation, scope) : undefined;
  return (
    shortened ?? (assigned && replaced(assigned, text)) ?? { text, known: false, computed: assigned !== undefined }
  );
}

function expandPart(part: WordPart, scope: Scope): Arg {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
    case "Glob":
      return literal(part.value);
    case "DoubleQuoted":
    case "LocaleString":
      return expandParts(part.parts, scope);
    case "SimpleExpansion":
      return variable(part.text.slice(1), part.text, scope);
    case "ParameterExpansion":
      return expandParameter(part, scope);
    case "CommandExpansion":
      return substitution(part.text, scope);
    case "ProcessSubstitution":
      return SUBSTITUTED_FILE;
    default:
      return { text: part.text, known: false };
  }
}

function expandParts(parts: readonly WordPart[], scope: Scope): Arg {
  return concatenate(parts.map((part) => expandPart(part, scope)));
}

export function expandHereDocument({ operator, delimiter, body }: HereDoc, scope: Scope): Arg {
  const unescaped = (): string => body.text.replace(/\\(?:\n|([$`\\]))/g, "$1");
  const whole = body.parts ? expandParts(body.parts, scope) : literal(delimiter?.quoted ? body.text : unescaped());
  return operator === "<<-" ? { ...whole, text: whole.text.replace(/(?<=^|\n)\t+/g, "") } : whole;
}

/** A word where the shell does not split it: a variable's value, or a here-string. */
export function expandText(word: Word, scope: Scope): Arg {
  return word.parts ? expandParts(word.parts, scope) : literal(word.value);
}

/** An argument of `export` and its like, as the one word that it is. */
export function expandDeclaration({ name, value, append, index }: Assignment, scope: Scope): Arg {
  if (value.type !== "Word" || append || index) return { text: `${name}=$(…)`, known: false };
  const { text, known } = expandText(value, scope);
  return { text: `${name}=${text}`, known };
}

/** `{a/{b,c},d}` is `a/b`, `a/c` and `d`. Nothing if some braces hold no list, or there are too many words. */
function withoutBraces(text: string): string[] | undefined {
  let words = [text];
  for (let round = 0; round < MAX_ALTERNATIVES && words.length <= MAX_ALTERNATIVES; round++) {
    if (!words.some((word) => /[{}]/.test(word))) return words;
    const expanded = words.flatMap((word) => {
      const list = /\{([^{},]*,[^{}]*)\}/.exec(word);
      if (!list) return word;
      const [before, after] = [word.slice(0, list.index), word.slice(list.index + list[0].length)];
      return (list[1] ?? "").split(",", MAX_ALTERNATIVES + 1).map((item) => before + item + after);
    });
    words = [...new Set(expanded)];
  }
  return undefined;
}

function alternativesOf(part: WordPart, scope: Scope): Arg[] {
  if (part.type !== "BraceExpansion") return [expandPart(part, scope)];
  const inner = part.text.slice(1, -1);
  if (/^\d+\.\.\d+$/.test(inner)) return [{ ...literal("0"), varies: "otherwise" }];
  const isPlain = !/[$`'"\\]/.test(inner);
  if (isPlain && !/[{}]/.test(inner) && inner.includes(",")) return inner.split(",").map(literal);
  const words = isPlain && inner.length <= READ_LIMITS.path ? withoutBraces(part.text) : undefined;
  return words?.map(literal) ?? [{ text: part.text, known: false, computed: true }];
}

function splitsIntoWords(part: WordPart, scope: Scope): boolean {
  if (part.type === "CommandExpansion")
    return part.text.includes("echo ") && /^[^$`]*\s/.test(expandPart(part, scope).text);
  const name =
    part.type === "SimpleExpansion" ? part.text.slice(1) : part.type === "ParameterExpansion" && part.parameter;
  const value = name ? scope.variables.get(name) : undefined;
  return value !== undefined && !value.computed && /\s|^$/.test(value.text);
}

/** The arguments that one word becomes: `{a,b}` and an unquoted variable with spaces give several. */
export function expandWord(word: Word, scope: Scope): Arg[] {
  const { parts } = word;
  if (!parts) return [literal(word.value)];
  let results: Arg[][] = [[]];
  for (const part of parts) {
    const alternatives = alternativesOf(part, scope);
    if (results.length * alternatives.length > MAX_ALTERNATIVES) throw new RangeError("Too many alternatives");
    const [only] = alternatives;
    if (only && alternatives.length === 1) for (const pieces of results) pieces.push(only);
    else results = results.flatMap((pieces) => alternatives.map((alternative) => [...pieces, alternative]));
  }
  const args = results.map(concatenate);
  if (!parts.some((part) => splitsIntoWords(part, scope))) return args;
  return args.flatMap((arg) => (arg.text.match(/\S+/g) ?? []).map((text) => ({ ...arg, text })));
}
