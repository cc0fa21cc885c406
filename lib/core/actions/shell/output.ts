import { READ_LIMITS } from "@/lib/core/actions/limits";
import { portListedBy } from "@/lib/core/actions/loopback/own-servers";
import { type Arg, literal, type Origin } from "./scope";

export const UNSEEN_INPUT: Arg = { text: "", known: false };

export const KEYBOARD: Arg = { ...UNSEEN_INPUT, origin: { kind: "keyboard", names: [] } };

/** Whether its text is settled before the command starts, unlike what is typed into it later. */
export function isFed(stdin: Arg | undefined): boolean {
  return stdin !== undefined && stdin.origin?.kind !== "keyboard";
}

/** The input that `< file` gives. */
export function inputFrom(files: Arg[]): Arg {
  const names = files.map(({ text }) => text);
  return names.some((name) => /^\/dev\/(?:tty|stdin|fd\/0)$/.test(name))
    ? KEYBOARD
    : { ...UNSEEN_INPUT, origin: { kind: "contents", names } };
}

function originInRepository(words: string[]): Origin | undefined {
  const verb = words.find((word) => /^(?:show|cat-file|cat|archive|diff)$/.test(word));
  if (verb === undefined) return undefined;
  const operands = words.slice(words.indexOf(verb) + 1).filter((word) => !word.startsWith("-"));
  const kind = words.includes("-R") ? "reverse-diff" : "diff";
  if (verb === "diff") return operands.some((word) => word.includes("..")) ? undefined : { kind, names: [] };
  const names = verb === "cat" ? operands : operands.flatMap((word) => /^[^:]*:(?:\d:)?(.+)/.exec(word)?.[1] ?? []);
  return { kind: "committed", names };
}

/** The folders that a plain `find` or `grep -l` looks in. Any flag that could list something else gives none. */
function foldersListedBy(program: string, args: Arg[]): string[] | undefined {
  if (args.length > 50 || args.some(({ known }) => !known)) return undefined;
  const words = args.map(({ text }) => text);
  const flags = words.filter((word) => word.startsWith("-"));
  const operands = words.filter((word) => !word.startsWith("-"));
  if (program === "find")
    return flags.every((flag) => /^-(?:i?name|type|print0?|m(?:ax|in)depth)$/.test(flag))
      ? words.slice(0, flags[0] === undefined ? undefined : words.indexOf(flags[0]))
      : undefined;
  const listsFiles =
    /^(?:grep|rg)$/.test(program) &&
    flags.some((flag) => /^-[a-zA-Z]*l/.test(flag)) &&
    flags.every((flag) => /^(?:-[rliIEFwZ0]+|--(?:include|exclude|exclude-dir)=.+|--null)$/.test(flag));
  return listsFiles ? operands.slice(1) : undefined;
}

function originOf(program: string, args: Arg[], stdin: Arg | undefined): Origin | undefined {
  const words = args.map(({ text }) => text).filter((text) => text.length <= READ_LIMITS.path);
  if (/^(?:git|hg|svn)$/.test(program)) return originInRepository(words);
  const port = program === "lsof" ? portListedBy(["lsof", ...words].join(" ")) : undefined;
  if (port !== undefined) return { kind: "processes", names: [port] };
  const names = words.filter(
    (word, index) =>
      /^[^-].*[./]|^\.\w|^(?:[A-Z]\w+file|README|LICENSE|CHANGELOG|VERSION)$/.test(word) &&
      !/^(?:!|-not|--?(?:exclude|ignore|o$).*)$/.test(words[index - 1] ?? ""),
  );
  const within = foldersListedBy(program, args);
  if (/^(?:ls|find|fd)$/.test(program)) return { kind: "names", names: words.includes("-prune") ? [] : names, within };
  if (within?.length) return { kind: "names", names, within };
  const passed = stdin?.origin;
  if (passed && passed.kind !== "contents") return { kind: passed.kind, names: passed.names, ownFiles: names };
  return { kind: "contents", names: [...(passed?.names.slice(0, READ_LIMITS.arguments) ?? []), ...names] };
}

/** What a command prints, where that can be told without running it. */
export function outputOf([name, ...args]: Arg[], stdin: Arg | undefined): Arg {
  if (/^(?::|true)$/.test(name?.text ?? ":")) return literal("");
  if (name?.text === "cat" && args.length === 0) return stdin ?? KEYBOARD;
  if (!stdin && (name?.text === "tee" || (name?.text === "cat" && args.some(({ text }) => text === "-"))))
    return KEYBOARD;
  if (!name || (name.text === "printf" && args.length !== 1)) return UNSEEN_INPUT;
  if (name.text !== "echo" && name.text !== "printf")
    return { ...UNSEEN_INPUT, origin: originOf(name.text, args, stdin) };
  const text = args
    .map((arg) => arg.text)
    .join(" ")
    .replace(/^-[neE]+ /, "");
  // Whether `echo` turns `\n` into a line end depends on the shell, and `printf` has its own language.
  return { text, known: args.every((arg) => arg.known) && !(name.text === "echo" ? /\\/ : /[\\%]/).test(text) };
}
