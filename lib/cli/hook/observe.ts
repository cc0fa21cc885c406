import { STOP_SIGNALS } from "@/lib/cli/interrupts";
import { parseJsonObject } from "@/lib/cli/parse-json";
import { awayFileOf, readSavedConnection } from "@/lib/cli/saved-connection";
import { Client } from "@/lib/sdk/client";
import { speakerOf } from "./dialects";
import { type HookFlags, newIdempotencyKey, parseFlags, readInput } from "./invocation";
import { reportRun, requestFor } from "./rule";
import { socketFetch } from "./socket-fetch";

const LONGEST_WAIT_MS = 2000;
/** A server that hangs, as one behind a dropped VPN does, must not cost every call that wait. */
const REST_MS = 60_000;

function isResting(connection: string): boolean {
  const file = process.getBuiltinModule("fs").statSync(awayFileOf(connection), { throwIfNoEntry: false });
  return file !== undefined && Math.abs(Date.now() - file.mtimeMs) < REST_MS;
}

async function record(input: Buffer, flags: HookFlags): Promise<void> {
  const payload = parseJsonObject(input, "The hook's input");
  const dialect = speakerOf(payload, flags.dialect);
  const event = dialect.read(payload);
  const connection = flags.connection ? readSavedConnection(flags.connection) : {};
  const client = new Client({ ...connection, fetch: socketFetch, retrySeconds: 0 });
  if (event.kind === "after") await reportRun(event, client);
  if (event.kind !== "before") return;
  const { request, facts } = requestFor(event, { ...flags, dialect, payload });
  const observed = { ...request, observe: true };
  await client.create(observed, { facts, idempotencyKey: newIdempotencyKey() });
}

/** Records the call and has no say in it: every way out of here, a crash included, is silent and exits 0. */
export async function observe(args: string[]): Promise<void> {
  const leave = (): never => process.exit(0);
  process.removeAllListeners("warning");
  for (const cause of ["uncaughtException", ...STOP_SIGNALS]) process.on(cause, leave);
  let waitsOn: string | undefined;
  setTimeout(() => {
    if (waitsOn) process.getBuiltinModule("fs").writeFileSync(awayFileOf(waitsOn), "");
    leave();
  }, LONGEST_WAIT_MS);
  try {
    // First, since a client may take a pipe that closes early for a failure.
    const input = await readInput();
    const flags = parseFlags(args);
    waitsOn = flags.connection;
    if (!waitsOn || !isResting(waitsOn)) await record(input, flags);
  } finally {
    leave();
  }
}
