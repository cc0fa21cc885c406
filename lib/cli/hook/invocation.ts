// What a hook is started with.
import { parseCodingAgent } from "@/lib/contract/coding-agents";
import { MAX_HOOK_SECONDS } from "./deadline";
import type { Dialect } from "./dialect";
import { DIALECTS } from "./dialects";

export interface HookFlags {
  dialect: Dialect;
  connection?: string;
  timeoutSeconds: number;
  keepLocalPrompts: boolean;
  sendsTask: boolean;
}

export function parseFlags(args: string[]): HookFlags {
  const { values, positionals } = process.getBuiltinModule("util").parseArgs({
    args,
    allowPositionals: true,
    options: {
      connection: { type: "string" },
      timeout: { type: "string" },
      "keep-local-prompts": { type: "boolean" },
      "no-task": { type: "boolean" },
      observe: { type: "boolean" },
    },
  });
  const dialect = DIALECTS[parseCodingAgent(positionals.join(" "))];
  const timeoutSeconds = Number(values.timeout ?? dialect.defaultTimeoutSeconds);
  if (!Number.isInteger(timeoutSeconds) || timeoutSeconds < 1 || timeoutSeconds > MAX_HOOK_SECONDS) {
    throw new Error(`--timeout takes whole seconds, from 1 to ${MAX_HOOK_SECONDS}.`);
  }
  return {
    dialect,
    timeoutSeconds,
    connection: values.connection,
    keepLocalPrompts: values["keep-local-prompts"] ?? false,
    sendsTask: !values["no-task"],
  };
}

export function readInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  return new Promise((resolve) =>
    process.stdin.on("data", (chunk) => chunks.push(chunk)).on("end", () => resolve(Buffer.concat(chunks))),
  );
}

/** It has to be unique, not secret, and loading `crypto` for the usual one would slow every call. */
export function newIdempotencyKey(): string {
  return `hook-${Date.now()}-${process.pid}-${Math.random()}`;
}
