import { cliClient } from "@/lib/cli/client";
import { interruptibly } from "@/lib/cli/interrupts";
import { parseJsonObject } from "@/lib/cli/parse-json";
import { readSavedConnection } from "@/lib/cli/saved-connection";
import { parseCodingAgent } from "@/lib/contract/coding-agents";
import { messageOf } from "@/lib/sdk/errors";
import type { Dialect, HookEvent, Ruling } from "./dialect";
import { DIALECTS } from "./dialects";
import { MAX_HOOK_SECONDS } from "./limits";
import { refusal, rule } from "./rule";

/** Every client takes this exit code, with a reason on standard error, as a refusal. */
const BLOCKING_EXIT_CODE = 2;
/** Time to withdraw the request and refuse, before the client stops waiting and runs the tool. */
const MARGIN_SECONDS = 10;
const ORPHAN_CHECK_MS = 2000;

interface HookFlags {
  dialect: Dialect;
  connection?: string;
  timeoutSeconds: number;
  keepLocalPrompts: boolean;
}

/** Most clients run the tool when a hook fails, so every way out of here, a crash included, is a refusal. */
export async function runHook(args: string[]): Promise<void> {
  process.on("uncaughtException", block);
  try {
    await answer(parseFlags(args));
  } catch (error) {
    block(error);
  }
}

function block(error: unknown): never {
  console.error(`Sayso: Not approved. ${messageOf(error)}`);
  process.exit(BLOCKING_EXIT_CODE);
}

function parseFlags(args: string[]): HookFlags {
  const { values, positionals } = process.getBuiltinModule("util").parseArgs({
    args,
    allowPositionals: true,
    options: { connection: { type: "string" }, timeout: { type: "string" }, "keep-local-prompts": { type: "boolean" } },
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
  };
}

async function answer(flags: HookFlags): Promise<void> {
  let { dialect } = flags;
  let event: HookEvent | undefined;
  const finish = (ruling: Ruling): void => {
    // After the tool has run there is nothing left to refuse, and at a prompt the person is still in the way.
    const output = dialect.write(
      ruling.kind === "deny" && event && event.kind !== "before" ? { kind: "silent" } : ruling,
      event,
    );
    if (output) process.stdout.write(`${JSON.stringify(output)}\n`, () => process.exit(0));
    else process.exit(0);
  };

  const patience = new AbortController();
  const tooLate = new Error("Nobody answered in time, so the request was withdrawn.");
  const marginMs = Math.min(MARGIN_SECONDS, flags.timeoutSeconds / 2) * 1000;
  const remainingMs = (flags.timeoutSeconds - process.uptime()) * 1000;
  setTimeout(() => patience.abort(tooLate), Math.max(0, remainingMs - marginMs));
  const lastMoment = new Promise<Ruling>((resolve) => {
    setTimeout(() => resolve(refusal(tooLate)), Math.max(0, remainingMs - marginMs / 3));
  });

  const decide = async (): Promise<Ruling> => {
    const payload = parseJsonObject(await readInput(), "The hook's input");
    // Cursor also runs the hooks in Claude Code's settings, and speaks to them in its own way.
    if (payload.cursor_version !== undefined) dialect = DIALECTS.cursor;
    const read = (event = dialect.read(payload));
    const client = cliClient(flags.connection ? readSavedConnection(flags.connection) : {});
    return interruptibly((interrupt) => {
      const waiting = {
        signal: AbortSignal.any([interrupt, patience.signal]),
        onPending: () => abortIfOrphaned(patience),
      };
      return rule(read, { ...flags, dialect, client, waiting });
    });
  };
  finish(await Promise.race([decide().catch(refusal), lastMoment]));
}

async function readInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of process.stdin) chunks.push(chunk as Buffer);
  return Buffer.concat(chunks);
}

/** A client that is killed sends no signal, and its card would wait for an answer that nobody collects. */
function abortIfOrphaned(patience: AbortController): void {
  const parent = process.ppid;
  const abort = (): void => patience.abort(new Error("The agent has gone."));
  process.stderr.on("error", abort);
  // A shell may stand between the two and outlive the client, but then writing fails.
  setInterval(() => (process.ppid === parent ? process.stderr.write(" ") : abort()), ORPHAN_CHECK_MS);
}
