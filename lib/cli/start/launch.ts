// A hook runs on every tool call, so it is one script, compiled in advance: starting the module loader, the argument
// parser or `fetch`, or compiling it afresh, would each cost more than its own work.
import type * as Hook from "@/lib/cli/hook/run-hook";

/** Beside `hook.cjs`, whose first line names its build. V8 would take the bytecode of any script of the same length. */
export function bytecodeName(source: string): string {
  const build = /build (\w+)/.exec(source)?.[1];
  return `hook-${build}-${process.version}-${process.platform}-${process.arch}.bin`;
}

/** `hook.cjs` is one function. */
export function hookFrom(source: string, load: (id: string) => unknown, cachedData?: Buffer): typeof Hook {
  const script = new (process.getBuiltinModule("vm").Script)(source, { filename: "hook.cjs", cachedData });
  const loaded = { exports: {} as typeof Hook };
  script.runInThisContext()(loaded, load);
  return loaded.exports;
}

export function hookBesideLauncher(): typeof Hook {
  const { readFileSync } = process.getBuiltinModule("fs");
  const source = readFileSync(`${__dirname}/hook.cjs`, "utf8");
  let bytecode: Buffer | undefined;
  try {
    bytecode = readFileSync(`${__dirname}/${bytecodeName(source)}`);
  } catch {
    // Under another Node, or during an update, it is compiled as any script is.
  }
  return hookFrom(source, require, bytecode);
}

export function launch(loadHook: () => typeof Hook, runOtherCommand: () => unknown): void {
  const [command, ...args] = process.argv.slice(2);
  if (command !== "hook" || args.includes("--help") || args.includes("-h")) return void runOtherCommand();
  try {
    void loadHook().runHook(args);
  } catch (error) {
    if (args.includes("--observe")) process.exit(0);
    console.error(`Sayso: Not approved. Its hook cannot be loaded: ${String(error)}`);
    // Most clients run the tool after any other code.
    process.exit(2);
  }
}
