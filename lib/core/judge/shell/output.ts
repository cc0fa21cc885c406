import type { Command } from "unbash";
import type { Arg, Scope } from "./scope";

export const UNSEEN_INPUT: Arg = { text: "", known: false };

/** What a command prints, where that can be told without running it. */
export function outputOf([name, ...args]: Arg[], stdin: Arg | undefined): Arg {
  if (name?.text === "cat" && args.length === 0) return stdin ?? UNSEEN_INPUT;
  if (name?.text !== "echo" && !(name?.text === "printf" && args.length === 1)) return UNSEEN_INPUT;
  const text = args
    .map((arg) => arg.text)
    .join(" ")
    .replace(/^-[neE]+ /, "");
  // Whether `echo` turns `\n` into a line end depends on the shell, and `printf` has its own language.
  return { text, known: args.every((arg) => arg.known) && !(name.text === "echo" ? /\\/ : /[\\%]/).test(text) };
}

export function fileWrittenBy({ redirects }: Command, content: Arg): Scope["written"] {
  if (!content.known) return undefined;
  const [only, ...others] = redirects.filter((redirect) => redirect.type === "Redirect");
  if (only?.operator !== ">" || only.descriptor || others.length > 0) return undefined;
  return only.target && !only.target.parts ? { name: only.target.value, content } : undefined;
}
