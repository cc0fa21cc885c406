// Finds what a command's name stands for: a cmdlet, or a program from the tables that every shell shares.
import { runBuiltIn } from "@/lib/core/actions/cmd/built-ins";
import { READS, worded } from "@/lib/core/actions/findings";
import { programNamed } from "@/lib/core/actions/programs";
import type { Runner } from "@/lib/core/actions/shell/program-call";
import { outputOf, UNSEEN_INPUT } from "@/lib/core/actions/shell/output";
import { programName } from "@/lib/core/actions/shell/read-program";
import { type Arg, fork, literal, type Scope } from "@/lib/core/actions/shell/scope";
import { joinCommandLine, runProgram, splitCommandLine } from "@/lib/core/actions/windows/command-line";
import { otherShellsNames, slashed } from "@/lib/core/actions/windows/files";
import { brief } from "@/lib/core/actions/phrases";
import { cmdletNamed, type KnownCmdlet } from "./cmdlets";
import { type Argument, Binding, fullName, type Signature } from "./parameters";
import { asArgument, exposed, type Item, uncertain, unseen, type Value } from "./values";
import { setVariable } from "./variables";

export interface Invocation {
  text: string;
  name: Item;
  args: Argument[];
  input?: Value;
  /** Only a count, a yes or no, or the names of what it reads will be seen. */
  isHidden?: boolean;
  scope: Scope;
  run: Runner;
}

const SERVICE_COMMAND = /^(?:query\w*|qc|start|stop|pause|continue|create|delete|config|failure|sdset|\\\\.*)$/i;

function wordsOf(args: Argument[]): Arg[] {
  return args.flatMap(({ name, text, value }) => {
    const items = (value ?? []).map(asArgument);
    if (name === undefined) return items;
    return value ? items.map((item) => ({ ...item, text: `-${name}:${item.text}` })) : [literal(text)];
  });
}

function stdinOf(input: Value): Arg {
  const isText = input.every(({ known, isFile }) => known && !isFile);
  return isText
    ? literal(input.map(({ text }) => text).join("\n"))
    : { ...UNSEEN_INPUT, origin: input.find(({ origin }) => origin)?.origin };
}

function runNative({ name, args, input, scope, run, text }: Invocation): Value {
  const words = wordsOf(args);
  const stdin = input && stdinOf(input);
  run.add(exposed("Passes on", input ?? []));
  // A program cannot change this shell's folder or variables.
  runProgram([name, ...words], fork(scope), run, stdin);
  const line = joinCommandLine([name, ...words]);
  if (/\.(?:cmd|bat)$/i.test(name.text) && /[&|<>]/.test(line.text)) run.script(line, fork(scope), "cmd");
  else if (words.some((word) => word.text.includes('"'))) {
    // Windows PowerShell does not escape a quote inside an argument, so what follows it can become a flag.
    const split = splitCommandLine(line.text).slice(1);
    const given = new Set(words.map((word) => word.text));
    if (split.some((word) => /^--?\w[\w-]*$/.test(word) && !given.has(word)))
      runProgram([name, ...split.map((word) => ({ text: word, known: line.known }))], fork(scope), run, stdin);
  }
  const { origin } = outputOf([literal(programName(name.text)), ...words.map(slashed)], stdin);
  return [{ text, known: false, computed: true, origin }];
}

/** So that a rule on `Remove-Item *-Recurse*`, or on `rm *`, reaches `ri -r` too. */
function spellingsOf(name: string, rest: string, args: Argument[], signature: Signature): string[] {
  const inFull = args.map((arg) => {
    const parameter = arg.name === undefined ? undefined : fullName(arg.name, signature);
    return parameter === undefined ? arg : { ...arg, name: parameter, text: `-${parameter}` };
  });
  const line = wordsOf(inFull).reduce((start, word) => `${start} ${word.text}`, name);
  return [
    name + rest,
    ...(line.toLowerCase() === (name + rest).toLowerCase() ? [] : [line]),
    ...otherShellsNames(name, rest),
  ];
}

function runCmdlet({ name: ownName, cmdlet }: KnownCmdlet, given: Binding, invocation: Invocation): Value {
  const { text, name, args, input, scope, run } = invocation;
  const values = args.flatMap(({ value = [] }) => value);
  const rest = wordsOf(args).reduce((line, word) => `${line} ${word.text}`, "");
  run.spend(rest.length + (values.length + (input?.length ?? 0)) * 50, 1);
  const use = { text, given, values, input, scope, run };
  const all = given.isOn("WhatIf") && given.strangers.length === 0 ? READS : cmdlet.does(use);
  const findings = invocation.isHidden ? all.filter(({ effect }) => effect !== "secrets") : all;
  const value = cmdlet.gives?.(use) ?? unseen(text, values, input ?? []);
  const [stranger] = cmdlet.takesAnything ? [] : given.strangers;
  const filled = given
    .all("OutVariable")
    .flatMap((variable) =>
      setVariable(variable.text.replace(/^\+/, ""), [...uncertain(value), ...unseen(text)], scope),
    );
  const unknown = stranger
    ? worded("unknown-member", `Sayso doesn't know what ${brief(stranger)} makes ${ownName} do.`)
    : [];
  run.addBuiltIn([...findings, ...unknown, ...filled], scope, [
    name.text + rest,
    ...spellingsOf(ownName, rest, args, cmdlet),
  ]);
  return value;
}

/** `rm -rf` and `curl -s` are errors where these names are aliases, and run the programs where they are not. */
function meansProgram(typed: string, given: Binding, args: Argument[]): boolean {
  const name = typed.toLowerCase();
  if (name === "sc") return SERVICE_COMMAND.test(args[0]?.text ?? "");
  if (name === "curl" || name === "wget")
    return given.strangers.length > 0 || args.every((arg) => (arg.name?.length ?? 0) < 3);
  return given.strangers.some((flag) => /^-[a-zA-Z]{1,4}$/.test(flag)) && programNamed(name) !== undefined;
}

export function runCommand(invocation: Invocation): Value {
  const { name, args, scope, run, text } = invocation;
  const known = name.known ? cmdletNamed(name.text) : undefined;
  if (!known) {
    if (!name.known || !/^(?:cd(?:\.\.|\\|~)|[a-z]:)$/i.test(name.text)) return runNative(invocation);
    const folder = name.text.replace(/^cd/i, "");
    return runCommand({ ...invocation, name: literal("cd"), args: [{ text: folder, value: [literal(folder)] }] });
  }
  const given = new Binding(args, known.cmdlet);
  // PowerShell refuses `rd /s /q build`. It is read as what was meant, in case another shell gets it.
  const hasSlashes = given.surplus.length > 0 && args.some((arg) => /^(?:\/[a-z](?::\S*)?)+$/i.test(arg.text));
  if (hasSlashes && args.every((arg) => arg.name === undefined) && runBuiltIn(name.text, wordsOf(args), scope, run))
    return unseen(text);
  // The cmdlets take one list of sources, and refuse `mv a b c/`.
  const isOneByOne = args.every((arg) => arg.name === undefined && arg.value?.every((item) => item.known));
  if (/^(?:mv|cp)$/.test(name.text) && given.surplus.length > 0 && isOneByOne) return runNative(invocation);
  if (!meansProgram(name.text, given, args)) return runCmdlet(known, given, invocation);
  const value = runNative(invocation);
  if (/^sc$/i.test(name.text)) return value;
  // Where the cmdlet would take the same words, it is read too.
  const isCmdletToo = known.cmdlet.takesAnything ?? given.strangers.length === 0;
  if (isCmdletToo) return [...uncertain(runCmdlet(known, given, invocation)), ...value];
  if (invocation.input?.some(({ isFile }) => isFile) || args.some((arg) => (arg.name?.length ?? 0) > 4))
    runCmdlet(known, given, invocation);
  return value;
}
