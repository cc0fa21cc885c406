// The one task of a call that has nothing else to it.
import type { ProgramCall } from "@/lib/core/actions/shell/program-call";
import type { Arg } from "@/lib/core/actions/shell/scope";
import { wordSet } from "@/lib/core/actions/word-set";

export interface PlainTask {
  name: string;
  /** The name or the folder of the package of a monorepo that it is run in. */
  packageName?: string;
}

/** Without `run`, pnpm or yarn takes these for its own, whatever the scripts are called. */
const OWN_COMMANDS = wordSet(
  "deploy setup env server store patch approve-builds plugin policies tag unlink autoclean cache",
);

/** By runner: the words that pick a package, and those that name its folder, where the call is then taken to be. */
const PICKERS: Record<string, { package?: RegExp; folder?: RegExp }> = {
  npm: { package: /^(?:-w|--workspace)$/, folder: /^--prefix$/ },
  pnpm: { package: /^(?:-F|--filter)$/, folder: /^(?:-C|--dir)$/ },
  yarn: { package: /^workspace$/, folder: /^--cwd$/ },
  bun: { folder: /^--cwd$/ },
  make: { folder: /^(?:-C|--directory)$/ },
  just: {},
  mise: {},
};
/** One package, and neither a pattern nor its dependencies. */
const ONE_PACKAGE = /^(?!.*\.\.)(?:\.\/|@)?\w[\w./-]{0,200}$/;

/** Leaves out the runner's own flags. Only npm and make still take them after the task's name. */
function withoutPickers({ program, args }: ProgramCall): { words: Arg[]; packages: string[]; pickers: number } {
  const picks = PICKERS[program] ?? {};
  const takesAnywhere = program === "npm" || program === "make";
  const own = { words: [] as Arg[], packages: [] as string[], pickers: 0 };
  for (const left = [...args]; left[0];) {
    const [arg] = left.splice(0, 1) as [Arg];
    const isOwn = own.words.every(({ text }) => (takesAnywhere ? text !== "--" : text === "run"));
    const [flag = "", attached] = arg.text.startsWith("--") ? arg.text.split(/=(.*)/s) : [arg.text];
    if (isOwn && (picks.package?.test(flag) || picks.folder?.test(flag))) {
      const value = attached ?? left.shift()?.text ?? "";
      if (picks.package?.test(flag)) own.packages.push(value);
      own.pickers++;
    } else if (!(isOwn && picks.folder && /^(?:-s|--silent)$/.test(arg.text))) own.words.push(arg);
  }
  return own;
}

export function plainTask(call: ProgramCall): PlainTask | undefined {
  const { program } = call;
  if (!Object.hasOwn(PICKERS, program)) return undefined;
  const { words, packages, pickers } = withoutPickers(call);
  if (pickers > 1 || !packages.every((name) => ONE_PACKAGE.test(name))) return undefined;
  const isRun = program !== "make" && program !== "just" && words[0]?.text === "run";
  const [task, ...more] = isRun ? words.slice(1) : words;
  if (!task?.known) return undefined;
  const needsRun = program === "npm" ? !/^(?:test|start)$/.test(task.text) : /^(?:bun|mise)$/.test(program);
  if (!isRun && (needsRun || (/^(?:pnpm|yarn)$/.test(program) && OWN_COMMANDS.has(task.text)))) return undefined;
  const passesOn = /^(?:npm|pnpm|yarn|bun)$/.test(program) && more[0]?.text === "--";
  return more.length === 0 || passesOn ? { name: task.text, packageName: packages[0] } : undefined;
}
