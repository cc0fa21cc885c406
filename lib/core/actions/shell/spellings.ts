// The ways to write a command that rules are matched against.
import type { Operand } from "./options";
import { type Arg, literal } from "./scope";

export function lineOf(program: string, args: Arg[]): string {
  return args.reduce((line, { text }) => `${line} ${text}`, program);
}

/** A rule skips one word after an option, so a value with spaces in it would keep the rule from the words that follow. */
function withOneWordValues(program: string, args: Arg[], operands: Operand[]): string[] {
  const spaced = new Set(
    operands.slice(0, -1).flatMap(({ after, text, index }) => (after && /\s|^$/.test(text) ? index : [])),
  );
  if (spaced.size === 0) return [];
  return [
    lineOf(
      program,
      args.map((arg, index) => (spaced.has(index) ? literal("_") : arg)),
    ),
  ];
}

export function spellingsOf(program: string, args: Arg[], operands: Operand[]): string[] {
  return [
    ...new Set([lineOf(program, args), lineOf(program, operands), ...withOneWordValues(program, args, operands)]),
  ];
}

/** The word as a shell line would have to hold it. */
export function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
