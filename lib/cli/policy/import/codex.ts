// `prefix_rule` in Codex's `*.rules`.
import { z } from "zod";
import { faultAt, lineFinder, type Source, validateParsed } from "@/lib/cli/policy/source";
import { shellLine } from "@/lib/cli/shell-quote";
import { requestObject } from "@/lib/contract/fields";
import {
  type Carried,
  type Entry,
  isPlainWord,
  leftOut,
  MOST_ALTERNATIVES,
  NOT_PLAIN,
  refuseTooMany,
  restrictCommands,
} from "./entry";
import { type Call, callsIn } from "./starlark";

const DECISIONS = { allow: "allow", prompt: "ask", forbidden: "deny" } as const;
const POSITIONS = ["pattern", "decision", "match", "not_match", "justification"];
/** What else Codex defines. Neither decides about a command. */
const OTHER_CALLS = ["host_executable", "network_rule"];

const textOrList = z.union([z.string(), z.array(z.string()).min(1)], "Expected text, or a list of it");
const examples = z
  .array(textOrList.transform((words) => (Array.isArray(words) ? shellLine(words) : words)))
  .default([]);
const prefixRuleSchema = requestObject({
  pattern: z.array(textOrList).min(1),
  decision: z.enum(["allow", "prompt", "forbidden"]).default("allow"),
  justification: z.string().optional(),
  match: examples,
  not_match: examples,
});

/** Each way through the alternatives, up to the word at which there would be too many. */
function prefixesOf(pattern: (string | string[])[]): { prefixes: string[][]; isCut: boolean } {
  let prefixes: string[][] = [[]];
  for (const [at, step] of pattern.entries()) {
    const words = [step].flat();
    if (prefixes.length * words.length > MOST_ALTERNATIVES || at >= MOST_ALTERNATIVES) return { prefixes, isCut: true };
    prefixes = prefixes.flatMap((prefix) => words.map((word) => [...prefix, word]));
  }
  return { prefixes, isCut: false };
}

function allow(pattern: (string | string[])[]): Carried {
  const { prefixes, isCut } = prefixesOf(pattern);
  if (isCut) return leftOut(`It has more than ${MOST_ALTERNATIVES} words or alternatives.`);
  const plain = prefixes.filter((words) => words.every(isPlainWord));
  return {
    targets: plain.map((words) => ({ match: { tool: "shell", command: `${words.join(" ")} *` } })),
    note: plain.length < prefixes.length ? NOT_PLAIN : undefined,
  };
}

function restrict(pattern: (string | string[])[]): Carried {
  const { prefixes, isCut } = prefixesOf(pattern);
  const blurred = (word: string): string => [...word].map((mark) => (isPlainWord(mark) ? mark : "*")).join("") || "*";
  const globs = prefixes.map((words) => [...words.map(blurred), "*"].join(" ").replace(/\*+/g, "*"));
  const carried = restrictCommands("shell", globs);
  if (isCut) return { ...carried, note: "It is too long or has too many alternatives, so only its first words count." };
  const isBlurred = !prefixes.flat().every(isPlainWord);
  return isBlurred ? { ...carried, note: "Any text may stand for its spaces, stars and shell syntax." } : carried;
}

export function readCodex(source: Source): Entry[] {
  const lineAt = lineFinder(source.text);
  let rules = 0;
  return callsIn(source).map(({ name, offset, given }: Call): Entry => {
    const line = lineAt(offset);
    refuseTooMany(source, ++rules);
    if (OTHER_CALLS.includes(name))
      return { line, written: name, then: "ask", ...leftOut("A policy has nothing like it: keep it in Codex.") };
    if (name !== "prefix_rule") throw faultAt(source, offset, `Expected prefix_rule, and found ${name}`);
    const named = new Map([...given].map(([key, one]) => [String(POSITIONS[Number(key)] ?? key), one]));
    if (named.size < given.size) throw faultAt(source, offset, "An argument is given twice");
    const rule = validateParsed(prefixRuleSchema, source, {
      value: Object.fromEntries([...named].map(([key, { value }]) => [key, value])),
      lineOf: (path) => lineAt(named.get(path.split(".")[0] ?? "")?.offset ?? offset),
    });
    const then = DECISIONS[rule.decision];
    const carried = (then === "allow" ? allow : restrict)(rule.pattern);
    rules += Math.max(0, carried.targets.length - 1);
    return {
      line,
      written: JSON.stringify(rule.pattern),
      then,
      message: rule.justification,
      examples: { match: rule.match, notMatch: rule.not_match },
      ...carried,
    };
  });
}
