// What the three readers make of a client's rules. An allow is carried as it is or not at all; a restriction may widen.
import { faultAt, type Source } from "@/lib/cli/policy/source";
import type { Rule } from "@/lib/contract/policy";
import { checkExamples } from "@/lib/core/policy/examples";

export type Then = "allow" | "ask" | "deny";
export type Target = Pick<Rule, "match" | "where">;

/** With no targets the rule is left out. The note says how they differ from it. */
export interface Carried {
  targets: Target[];
  note?: string;
}

/** One rule of a client. */
export interface Entry extends Carried {
  line: number;
  /** As a person would know it again. */
  written: string;
  then: Then;
  message?: string;
  examples?: { match: string[]; notMatch: string[] };
  /** It may narrow any allow, in a way that no rule can say. */
  narrowsAllows?: boolean;
}

const MOST_RULES = 2000;
export const MOST_ALTERNATIVES = 50;
export const JUDGED_ANYWAY = "Sayso judges the client's own tools by what each call does.";
export const NOT_PLAIN = "It has quotes, wildcards or shell syntax that a command glob would read otherwise.";

/** Means itself both to a shell and in a glob. */
const PLAIN = /[\p{L}\p{N}_@%+=:,./~-]/gu;

export function refuseTooMany(source: Source, rules: number): void {
  if (rules > MOST_RULES) throw faultAt(source, 0, `The file stands for more than ${MOST_RULES} rules`);
}

export function isPlainWord(word: string): boolean {
  return word !== "" && word.replace(PLAIN, "") === "";
}

export function isPlainGlob(glob: string): boolean {
  return glob.split(" ").every((word) => isPlainWord(word.replaceAll("*", "x")));
}

export function leftOut(note: string): Carried {
  return { targets: [], note };
}

export function everyCallOf(tool: string, why: string): Carried {
  return { targets: [{ match: { tool } }], note: `${why}, so it covers EVERY call of ${tool}. Narrow it by hand.` };
}

/** These pieces in this order, anywhere in an argument. */
export function holding(tool: string, argument: string, glob: string): Target {
  const value = `*${glob}*`.replace(/[\s\p{Cc}*]+/gu, "*");
  return { match: { tool }, where: [{ path: `input.${argument}`, op: "glob", value }] };
}

export function sampleOf(glob: string): string {
  return glob.replaceAll("*", "x");
}

export function matchesCommandLine(rule: Rule, line: string): boolean {
  return checkExamples([{ ...rule, examples: { match: [line] } }]).length === 0;
}

/** A `command` glob sees each command's words. Pipes, quotes, assignments and keywords are only in the line's text. */
export function restrictCommands(tool: string, globs: string[]): Carried {
  const targets = globs.map((glob) => {
    const match = { tool, command: glob };
    const isSeen = isPlainGlob(glob) && matchesCommandLine({ id: "trial", then: "deny", match }, sampleOf(glob));
    return isSeen ? { match } : holding(tool, "command", glob.replaceAll("\\", "*"));
  });
  const isWider = targets.some((target) => "where" in target);
  return { targets, note: isWider ? "It covers any line that holds these pieces in this order." : undefined };
}
