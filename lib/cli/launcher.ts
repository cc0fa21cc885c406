#!/usr/bin/env node
// The `sayso` command. A hook runs on every tool call, so it is one script, compiled when Sayso was built: starting the
// module loader, the argument parser or `fetch`, or compiling it afresh, would each cost more than its own work.
import type * as Hook from "./hook/run-hook";

const { existsSync, readFileSync } = process.getBuiltinModule("fs");
const [command, ...args] = process.argv.slice(2);

/** Under another Node than the one that built it, it is compiled as any script is. */
function loadHook(): typeof Hook {
  const compiled = `${__dirname}/hook-${process.version}-${process.platform}-${process.arch}.bin`;
  const script = new (process.getBuiltinModule("vm").Script)(readFileSync(`${__dirname}/hook.cjs`, "utf8"), {
    filename: "hook.cjs",
    cachedData: existsSync(compiled) ? readFileSync(compiled) : undefined,
  });
  const loaded = { exports: {} as typeof Hook };
  script.runInThisContext()(loaded, require);
  return loaded.exports;
}

if (command === "hook" && !args.includes("--help") && !args.includes("-h")) {
  try {
    void loadHook().runHook(args);
  } catch (error) {
    if (args.includes("--observe")) process.exit(0);
    console.error(`Sayso: Not approved. Its hook cannot be loaded: ${String(error)}`);
    // Most clients run the tool after any other code.
    process.exit(2);
  }
} else void import("./main");
