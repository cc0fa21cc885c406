import { cliClient } from "@/lib/cli/client";
import { interruptibly } from "@/lib/cli/interrupts";
import { parseJsonObject } from "@/lib/cli/parse-json";
import { readSavedConnection } from "@/lib/cli/saved-connection";
import { parseCodingAgent } from "@/lib/contract/coding-agents";
import type { JsonObject } from "@/lib/contract/json";
import { explainRefusal } from "@/lib/sdk/errors";
import { Deadline, MAX_HOOK_SECONDS } from "./deadline";
import type { Dialect, HookEvent, HookRuling } from "./dialect";
import { DIALECTS, speakerOf } from "./dialects";
import { rule } from "./rule";
import { socketFetch } from "./socket-fetch";

/** Every client takes this exit code, with a reason on standard error, as a refusal. */
const BLOCKING_EXIT_CODE = 2;

interface HookFlags {
  dialect: Dialect;
  connection?: string;
  timeoutSeconds: number;
  keepLocalPrompts: boolean;
  sendsTask: boolean;
}

/** Most clients run the tool when a hook fails, so every way out of here, a crash included, is a refusal. */
export async function runHook(args: string[]): Promise<void> {
  process.on("uncaughtException", block);
  try {
    const output = await respond(parseFlags(args));
    if (!output) process.exit(0);
    process.stdout.write(`${toAscii(JSON.stringify(output))}\n`, (error) => (error ? block(error) : process.exit(0)));
  } catch (error) {
    block(error);
  }
}

/** PowerShell may pass output on in the console's code page, which would change an edit. */
function toAscii(json: string): string {
  return json.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function block(error: unknown): never {
  console.error(explainRefusal(error));
  process.exit(BLOCKING_EXIT_CODE);
}

function parseFlags(args: string[]): HookFlags {
  const { values, positionals } = process.getBuiltinModule("util").parseArgs({
    args,
    allowPositionals: true,
    options: {
      connection: { type: "string" },
      timeout: { type: "string" },
      "keep-local-prompts": { type: "boolean" },
      "no-task": { type: "boolean" },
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

async function respond(flags: HookFlags): Promise<object | undefined> {
  const deadline = new Deadline(flags.timeoutSeconds);
  let { dialect } = flags;
  let event: HookEvent | undefined;
  try {
    const payload = parseJsonObject(await Promise.race([readInput(), deadline.lastMoment]), "The hook's input");
    dialect = speakerOf(payload, dialect);
    event = dialect.read(payload);
    return dialect.write(
      await Promise.race([ruleInTime(event, { ...flags, dialect, payload }, deadline), deadline.lastMoment]),
      event,
    );
  } catch (error) {
    // After the tool has run there is nothing left to refuse, and at a prompt the person is still in the way.
    const isGate = event === undefined || event.kind === "before";
    return dialect.write(isGate ? { kind: "deny", reason: explainRefusal(error) } : { kind: "silent" }, event);
  }
}

function ruleInTime(
  event: HookEvent,
  flags: HookFlags & { payload: JsonObject },
  deadline: Deadline,
): Promise<HookRuling> {
  const client = cliClient(flags.connection ? readSavedConnection(flags.connection) : {}, socketFetch);
  return interruptibly((interrupt) => {
    const waiting = {
      signal: AbortSignal.any([interrupt, deadline.signal]),
      // It has to be unique, not secret, and loading `crypto` for the usual one would slow every call.
      idempotencyKey: `hook-${Date.now()}-${process.pid}-${Math.random()}`,
      onPending: () => deadline.endIfOrphaned(),
    };
    return rule(event, { ...flags, client, waiting });
  });
}

function readInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  return new Promise((resolve) =>
    process.stdin.on("data", (chunk) => chunks.push(chunk)).on("end", () => resolve(Buffer.concat(chunks))),
  );
}
