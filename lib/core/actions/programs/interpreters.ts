import { posix } from "node:path";
import { type Found, READS, worded } from "@/lib/core/actions/findings";
import { listOf } from "@/lib/core/actions/phrases";
import type { ProgramCall, Behaviour, ProgramTable } from "@/lib/core/actions/shell/program-call";
import { type Language, readInlineCode } from "@/lib/core/actions/shell/inline-code";
import {
  both,
  builds,
  opaque,
  publishesPackage,
  read,
  takesCommands,
  textsOf,
  touchAll,
} from "@/lib/core/actions/shell/behaviours";
import { readKnownScript } from "@/lib/core/actions/shell/known-scripts";
import type { ScriptLanguage } from "@/lib/core/actions/shell/loaded-code";
import { isFed } from "@/lib/core/actions/shell/output";
import { type Arg, fork, literal, pathsOf } from "@/lib/core/actions/shell/scope";
import { readShadowedModules } from "@/lib/core/actions/shell/shadowed-modules";
import { readScriptFile } from "@/lib/core/actions/shell/tasks";
import { commandFrom } from "@/lib/core/actions/shell/wrapping";
import { scriptsAndFiles } from "./text-inputs";

const runsUnseenCode = opaque("Runs {command} code that Sayso can't see.");

/** The place of a flag that is the interpreter's own: one that comes before the script's name. */
function ownFlag({ args, rest }: ProgramCall, flag: RegExp): number {
  return args.slice(0, rest[0]?.index).findIndex(({ text }) => flag.test(text));
}

function runScript(call: ProgramCall): Found[] {
  const [script, ...args] = commandFrom(call);
  if (!script || /^(?:-|\/dev\/stdin)$/.test(script.text)) return takesCommands(call);
  const installed = /^(?:\.\/)?node_modules\/(?:typescript\/bin\/(tsc)|(\w+)\/(?:bin\/)?\2(?:\.m?js)?)$/.exec(
    script.text,
  );
  const name = installed?.[1] ?? installed?.[2] ?? posix.basename(script.text);
  if (installed && call.run.knowsProgram(name)) {
    call.run.command([{ ...literal(name), isPackage: true }, ...args], fork(call.scope), call.stdin);
    return READS;
  }
  if (
    /^(?:manage\.py|artisan)$/.test(name) ||
    /^(?:\.\/)?(?:bin\/(?:console|phpunit)|vendor\/bin\/\w+|node_modules\/\.bin\/[\w-]+)$/.test(script.text)
  ) {
    call.run.command([literal(name), ...args], fork(call.scope), call.stdin);
    return READS;
  }
  if (name === "setup.py" && args.some(({ text }) => /^(?:upload|register)$/.test(text))) return publishesPackage(call);
  if (
    name === "setup.py" &&
    /^(?:build\w*|sdist|bdist\w*|test|check|develop|clean|egg_info|--version)$/.test(args[0]?.text ?? "")
  )
    return builds(call);
  return readScriptFile({ ...call, rest: call.rest.slice(1) }, script);
}

/** A flag of the interpreter's own may load other code, or change where modules are found. */
function runScriptOrItsText(call: ProgramCall, language: ScriptLanguage): Found[] {
  const [script] = call.rest;
  const unseen = runScript(call);
  if (!script) return unseen;
  const seen = readKnownScript(call, script, language, unseen);
  // A warning's category can name a module, and `tsx watch` and `node inspect` are commands.
  const isPlain =
    ownFlag(call, /^-(?![uB]+$|W[\w:]*$|-no-warnings$)|^\w*:.*\./) < 0 && !/^(?:watch|inspect)$/.test(script.text);
  return isPlain ? seen : [...unseen, ...seen];
}

function readCodeHere(call: ProgramCall, language: ScriptLanguage, code: Arg | undefined): Found[] {
  const folders = language === "python" ? pathsOf(".", call.scope) : [];
  const shadowed = folders.flatMap((folder) => readShadowedModules(code?.text ?? "", folder, call.scope));
  return [...readInlineCode(call, language, code), ...shadowed];
}

function interprets(language: ScriptLanguage, codeFlag: RegExp): Behaviour {
  return (call) => {
    const { args, rest, stdin, options } = call;
    const inline = args
      .slice(0, rest[0]?.index)
      .flatMap((arg, index) => (codeFlag.test(arg.text) ? readCodeHere(call, language, args[index + 1]) : []));
    if (inline.length > 0) return inline;
    const readsInput = (rest[0]?.text ?? "-") === "-" && options.allValues().length === 0;
    return readsInput && isFed(stdin) ? readCodeHere(call, language, stdin) : runScriptOrItsText(call, language);
  };
}

/** Python takes the first `-c` or `-m`, with or without a space after it, and passes on all that follows. */
const python: Behaviour = (call) => {
  const position = ownFlag(call, /^-[bBdEiIOPqRsSuvx]*[cm]/);
  const flag = call.args[position];
  if (!flag) return interprets("python", /^-c$/)(call);
  const [, letter, attached] = /^-\w*?([cm])([^]*)$/.exec(flag.text) ?? [];
  const [value, ...args] = [...(attached ? [{ ...flag, text: attached }] : []), ...call.args.slice(position + 1)];
  if (letter === "c" || !value) return readCodeHere(call, "python", value);
  const text = value.text === "django" ? "django-admin" : value.text;
  call.run.command([{ ...value, text, isPackage: true }, ...args], fork(call.scope), call.stdin);
  return READS;
};

export const runsJavaScript: Behaviour = (call) => {
  const [flag, ...others] = call.args;
  const [runsTask, attached] = (call.program === "node" && /^--run(?:=(.+))?$/.exec(flag?.text ?? "")) || [];
  if (flag && runsTask) {
    const task = attached === undefined ? others : [{ ...flag, text: attached }, ...others];
    call.run.command([literal("npm"), literal("run"), ...task], fork(call.scope), call.stdin);
    return READS;
  }
  if (
    ownFlag(call, /^(?:-r|--require|--import|--(?:experimental-)?loader)(?:=|$)/) >= 0 &&
    !call.options
      .values("-r", "--require", "--import", "--loader")
      .every(({ text }) => /^(?:tsx|ts-node)(?:\/\w+)?$/.test(text))
  ) {
    return runsUnseenCode(call);
  }
  if (ownFlag(call, /^--(?:eval|print)=/) >= 0) return runsUnseenCode(call);
  if (ownFlag(call, /^(?:-e|-p|-pe|--eval|--print)$/) < 0) {
    if (ownFlag(call, /^(?:-c|--check)$/) >= 0) return READS;
    if (ownFlag(call, /^--test$/) >= 0) return builds(call);
  }
  return interprets("javascript", /^(?:-e|-p|-pe|--eval|--print)$/)(call);
};

/** Perl and Ruby go through their files as sed does. `flags` are those that load nothing and change no folder. */
function oneLiner(language: Language, flags: RegExp, ...codeFlags: string[]): Behaviour {
  return (call) => {
    const { scripts, inputs } = scriptsAndFiles(call, ...codeFlags);
    const code = { text: textsOf(scripts).join("\n"), known: scripts.every(({ known }) => known) };
    // Perl opens a file named `a|` by running it.
    // After a script's name, `-e` is that script's own argument.
    const isPlain =
      scripts.every((script) => call.args.indexOf(script) < (call.rest[0]?.index ?? Infinity)) &&
      call.args.every((arg) => scripts.includes(arg) || !arg.text.startsWith("-") || flags.test(arg.text)) &&
      !inputs.some(({ text }) => /[|>]/.test(text));
    const isInPlace = call.args.some((arg) => !scripts.includes(arg) && /^-[\dalnpw]*i/.test(arg.text));
    const passesLinesOn = call.args.some((arg) => !scripts.includes(arg) && /^-[\dalnw]*p/.test(arg.text));
    const isEmptying = isInPlace && !passesLinesOn && !/\b(?:printf?|say|puts)\b/.test(code.text);
    return [
      ...(isEmptying && inputs.length > 0 ? worded("loses-file-contents", `Empties ${listOf(textsOf(inputs))}.`) : []),
      ...(isPlain ? [] : runsUnseenCode(call)),
      ...readInlineCode(call, language, code),
      ...(isInPlace ? touchAll("edit", inputs, call) : []),
      ...(isInPlace && !/\b(?:STDERR|warn|die|END)\b/.test(code.text) ? [] : touchAll("read", inputs, call)),
    ];
  };
}

const perlOneLiner = oneLiner("perl", /^-(?:[\dalnpw]*(?:[eE]|i(?:\.\w+|~)?)?|F[^\s/'"]|C[\dSDA]*)$/, "-e", "-E");
const rubyOneLiner = oneLiner(
  "ruby",
  /^-(?:[\dalnpw]*(?:e|i(?:\.\w+)?)?|r(?:json|yaml|time|date|set|securerandom))$/,
  "-e",
);

const perl: Behaviour = (call) => {
  if (call.options.has("-e", "-E")) return perlOneLiner(call);
  return call.options.has("-c") ? runsUnseenCode(call) : runScript(call);
};

const php: Behaviour = (call) => {
  const [first, second, ...others] = call.args;
  if (first?.text === "-r" && others.length === 0) return readInlineCode(call, "php", second);
  if (ownFlag(call, /^-[lmi]$|^--ini$/) >= 0 && call.args.length <= 2) return READS;
  if (/^-S (?:localhost|127\.0\.0\.1):\d+(?: -t \w[\w-]*)?$/.test(textsOf(call.args).join(" "))) return builds(call);
  const own = textsOf(call.args.slice(0, call.rest[0]?.index));
  const onlySetsLimits = /^(?:-d ?(?:memory_limit|max_execution_time|xdebug\.mode)=[\w-]+ ?)*$/.test(own.join(" "));
  return onlySetsLimits ? runScript(call) : runsUnseenCode(call);
};

export const INTERPRETERS: ProgramTable = {
  "python py pypy": { valueFlags: "-c -m -W -X", does: python },
  // It takes shell commands among its Python.
  ipython: { valueFlags: "-c -m", does: both(python, runsUnseenCode) },
  "node nodejs tsx ts-node": {
    valueFlags: "-e --eval -p --print -pe -r --require --import --loader --env-file",
    does: runsJavaScript,
  },
  perl: { valueFlags: "-e -E", does: perl },
  ruby: {
    valueFlags: "-I -e -r",
    does: { "-e": rubyOneLiner, "-r": runsUnseenCode, "-c * $": read, "...": runScript },
  },
  php: { valueFlags: "-d", does: php },
  "lua luajit rscript julia elixir groovy scala kotlin tclsh": (call) =>
    ownFlag(call, /^-/) >= 0 ? runsUnseenCode(call) : runScript(call),
  java: { valueFlags: "-cp -classpath", does: (call) => runScript(call) },
  "irb iex erl ghci r jshell": runsUnseenCode,
};
