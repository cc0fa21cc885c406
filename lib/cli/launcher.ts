#!/usr/bin/env node
// The `sayso` command. A hook runs on every tool call, so it is bundled into this one CommonJS file: starting the
// module loader, the argument parser or `fetch` would each cost more than its own work.
import { runHook } from "./hook/run-hook";

const [command, ...args] = process.argv.slice(2);

if (command === "hook" && !args.includes("--help") && !args.includes("-h")) void runHook(args);
else void import("./main");
