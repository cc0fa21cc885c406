import { posix } from "node:path";
import { type Found, found, READS, worded } from "@/lib/core/actions/findings";
import type { Runner } from "@/lib/core/actions/shell/program-call";
import { isSecretVariable } from "@/lib/core/actions/secret-names";
import { exposedVariables } from "@/lib/core/actions/shell/environment";
import { type Arg, foldersAfter, literal, LOST, type Scope } from "@/lib/core/actions/shell/scope";
import { touch } from "@/lib/core/actions/shell/touch";
import { setEnvironment } from "@/lib/core/actions/windows/environment";
import {
  beside,
  likeProgram,
  movesOntoOneName,
  otherShellsNames,
  printsFiles,
  slashed,
} from "@/lib/core/actions/windows/files";
import { wordsOf } from "@/lib/core/actions/word-set";

interface BuiltInCall {
  args: Arg[];
  /** The arguments that are not switches. */
  files: Arg[];
  has(letter: string): boolean;
  scope: Scope;
  run: Runner;
}

type BuiltIn = (use: BuiltInCall) => Found[];

/** Switches need no space before them: `rd build/s/q`. */
const SWITCHES = /^(?:\/-?(?:[a-z?](?::[\w-]*)?|[ao]-?[a-z]{1,2})(?=\/|$))+$/i;
const LAST_SWITCHES = /(?:\/[sqfpy]){1,5}$/i;

function onFiles(access: "read" | "use" | "append"): BuiltIn {
  return ({ files, scope }) => [...READS, ...files.flatMap((file) => touch(access, file, scope))];
}

function withTarget(files: Arg[]): { sources: Arg[]; target: Arg } {
  const target = files.length > 1 ? files.at(-1) : undefined;
  return target ? { sources: files.slice(0, -1), target } : { sources: files, target: literal(".") };
}

const removes: BuiltIn = ({ files, has, scope, run }) => {
  const named = files.map((file) => ({ ...file, text: file.text.replace(/\*\.\*$/, "*") }));
  return likeProgram(has("s") ? "rm -r" : "rm", named, scope, run);
};

const copies: BuiltIn = ({ files, scope, run }) => {
  const { sources, target } = withTarget(files.filter(({ text }) => text !== "+"));
  const joined = sources.flatMap((source) => source.text.split("+").map((text) => ({ ...source, text })));
  return likeProgram("cp", [...joined, target], scope, run);
};

const moves: BuiltIn = ({ files, scope, run }) => {
  const { sources, target } = withTarget(files);
  return [...likeProgram("mv", [...sources, target], scope, run), ...movesOntoOneName(sources, target, true)];
};

const changesFolder: BuiltIn = ({ files, scope }) => {
  // `cd` takes a name with spaces in it without quotes.
  const folder = { text: files.map(({ text }) => text).join(" "), known: files.every(({ known }) => known) };
  if (files.length > 0) scope.folders = foldersAfter(folder, scope);
  return READS;
};

/** With no `=`, it prints every variable whose name starts with what it is given. */
const sets: BuiltIn = ({ files, has, scope }) => {
  const setting = files.map(({ text }) => text).join(" ");
  const equals = setting.indexOf("=");
  if (equals < 0) {
    const isHarmless = /^(?:path|pathext|temp|tmp|\w+_(?:home|env))$/i.test(setting) && !isSecretVariable(setting);
    return isHarmless || has("a") ? READS : worded("reveals-secret", "Prints environment variables, secrets included.");
  }
  const value = { text: setting.slice(equals + 1), known: files.every(({ known }) => known) && !has("p") && !has("a") };
  return [
    ...READS,
    ...setEnvironment(setting.slice(0, equals).trim(), value, scope),
    ...exposedVariables([value], "Copies"),
  ];
};

function printsKey(args: Arg[]): Found[] {
  const isKey = args.some(({ text, known }) => !known && /\$KEY\b/.test(text));
  return isKey ? found("exposes-secret-variable", { exposure: "Prints", name: "KEY" }) : [];
}

const TABLE: Record<string, BuiltIn> = {
  "rem cls ver vol title color pause exit setlocal endlocal": () => READS,
  echo: ({ args }) => [...READS, ...exposedVariables(args, "Prints"), ...printsKey(args)],
  dir: onFiles("use"),
  type: (use) => [...onFiles("read")(use), ...printsFiles(use.files, use.scope)],
  "md mkdir": (use) => {
    for (const folder of use.files) use.run.history.addFolder(folder, use.scope);
    return onFiles("append")(use);
  },
  "del erase": removes,
  // Without `/s` it removes only an empty folder.
  "rd rmdir": (use) => (use.has("s") ? removes(use) : onFiles("append")(use)),
  copy: copies,
  move: moves,
  "ren rename": ({ files: [path, name], scope, run }) =>
    path && name
      ? likeProgram("mv", [path, beside(path, { ...name, text: posix.basename(slashed(name).text) })], scope, run)
      : READS,
  mklink: ({ files, scope, run }) => likeProgram("ln", files.toReversed(), scope, run),
  "cd chdir pushd": changesFolder,
  popd: ({ scope }) => {
    scope.folders = [LOST];
    return READS;
  },
  set: sets,
  "date time": ({ has }) => (has("t") ? READS : worded("changes-machine", "Changes this machine's clock.")),
  "path assoc ftype": ({ args }) =>
    args.length === 0 ? READS : worded("runs-unfollowed-code", "Changes which programs other commands run."),
  goto: () => worded("runs-unfollowed-code", "Jumps about in a script, in a way that Sayso can't follow."),
};

const BUILT_INS = new Map(
  Object.entries(TABLE).flatMap(([names, builtIn]) => wordsOf(names).map((name): [string, BuiltIn] => [name, builtIn])),
);

export function isBuiltIn(name: string): boolean {
  return BUILT_INS.has(name.toLowerCase());
}

/** Returns false if cmd has no built-in of this name. */
export function runBuiltIn(name: string, args: Arg[], scope: Scope, run: Runner): boolean {
  const builtIn = BUILT_INS.get(name.toLowerCase());
  if (!builtIn) return false;
  const switches = args.flatMap(({ text }) =>
    (SWITCHES.test(text) ? text : (LAST_SWITCHES.exec(text)?.[0] ?? "")).toLowerCase().split("/"),
  );
  const files = args
    .filter(({ text }) => !SWITCHES.test(text))
    .map((arg) => ({ ...arg, text: arg.text.replace(LAST_SWITCHES, "") }));
  const line = [name, ...args.map(({ text }) => text)].join(" ");
  run.spend(line.length + args.length * 50, 1);
  run.addBuiltIn(builtIn({ args, files, has: (letter) => switches.includes(letter), scope, run }), scope, [
    line,
    ...otherShellsNames(name, line.slice(name.length)),
  ]);
  return true;
}
