#!/usr/bin/env node
const { runProgram } = await import("./program");
await runProgram(process.argv);

export {};
