#!/usr/bin/env node
const [command, ...args] = process.argv.slice(2);

// A hook runs on every tool call, so it skips the argument parser and everything else that it does not need.
if (command === "hook" && args.length > 0 && !args.includes("--help") && !args.includes("-h")) {
  const { runHook } = await import("./hook/run-hook");
  await runHook(args);
} else {
  const { runProgram } = await import("./program");
  await runProgram(process.argv);
}

export {};
