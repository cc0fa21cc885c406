import { once } from "node:events";
import path from "node:path";
import type { Readable, Writable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import spawn from "cross-spawn";
import { endLike, supervise } from "@/lib/cli/child";
import { cliClient } from "@/lib/cli/client";
import { type Interrupted, interruptibly } from "@/lib/cli/interrupts";
import { tell } from "@/lib/cli/terminal";
import type { ElicitationMode } from "./elicitations";
import { Gate, type GateOptions } from "./gate";
import { readAddress } from "./remote/address";
import { RemoteServer } from "./remote/remote-server";

const LAUNCHERS = /^(npx|pnpx|bunx|uvx|node|python[\d.]*)(\.cmd)?$/;
/** How long a remote server has to finish its replies, once the client's input has ended. */
const LAST_REPLIES_MS = 10_000;

export interface ProxyOptions {
  url?: string;
  header?: string[];
  name?: string;
  hold: number;
  timeout?: number;
  preflight: boolean;
  elicitation: ElicitationMode;
}

export async function runProxy([program, ...args]: string[], options: ProxyOptions): Promise<void> {
  const { url, header } = options;
  if (url !== undefined && program === undefined) return gateRemote(url, options);
  if (url !== undefined && header) throw new Error("Put each --header in quotes, and give no command with --url.");
  if (url !== undefined || program === undefined)
    throw new Error("Give either the MCP server's command or its --url. Sayso's own address goes in SAYSO_URL.");
  if (header) throw new Error("--header is for a server at a --url.");
  return gateProgram(program, args, options);
}

async function gateProgram(program: string, args: string[], options: ProxyOptions): Promise<void> {
  const client = cliClient();
  const { SAYSO_KEY: _key, ...env } = process.env;
  const child = spawn(program, args, { env, stdio: ["pipe", "pipe", "inherit"] });
  const [input, output] = [child.stdin as Writable, child.stdout as Readable];
  const { gate, clientLeft, untilClientReads } = openGate(options, {
    client,
    server: serverName(program, args),
    toServer: (line) => input.write(`${line}\n`),
  });

  // When one side has gone, the other gets the end of its input, and the server's exit ends the proxy.
  void clientLeft.then(() => input.end());
  input.on("error", () => undefined);
  onLines(output, (line) => gate.fromServer(line)).on("data", () => {
    if (child.exitCode !== null || child.signalCode !== null) return;
    output.pause();
    void untilClientReads().then(() => output.resume());
  });
  try {
    endLike(await supervise(() => child));
  } finally {
    process.stdin.destroy();
    await gate.end();
  }
}

async function gateRemote(url: string, options: ProxyOptions): Promise<void> {
  const address = readAddress(url, options.header ?? [], process.env);
  if (address.isExposed) tell(`Anyone on the way can read what is sent to ${address.url.host}. Use https.`);
  const { gate, clientLeft, untilClientReads } = openGate(options, {
    client: cliClient(),
    server: address.url.host,
    hideSecrets: address.hideSecrets,
    toServer: (line) => remote.send(line),
  });
  const remote: RemoteServer = new RemoteServer(address, gate, untilClientReads);
  await interruptibly(async (signal) => {
    const finished = clientLeft.then(() =>
      Promise.race([remote.untilAnswered(), setTimeout(LAST_REPLIES_MS, undefined, { ref: false })]),
    );
    await Promise.race([finished, once(signal, "abort")]);
    process.stdin.destroy();
    await Promise.all([remote.close(), gate.end()]);
    if (signal.aborted) endLike({ code: null, signal: (signal.reason as Interrupted).signal });
  });
}

interface OpenGate {
  gate: Gate;
  /** By then, its requests have been withdrawn. */
  clientLeft: Promise<void>;
  /** A server is read no faster than this allows, or what it says would pile up in memory. */
  untilClientReads(): Promise<unknown>;
}

/** Puts a gate on this process's own input and output. */
function openGate(
  { name, hold, timeout, preflight, elicitation }: ProxyOptions,
  side: Pick<GateOptions, "client" | "server" | "toServer" | "hideSecrets">,
): OpenGate {
  let written: Promise<unknown> = Promise.resolve();
  const gate = new Gate({
    ...side,
    server: name ?? side.server,
    holdSeconds: hold,
    timeoutSeconds: timeout,
    preflight,
    elicitation,
    toClient: (line) => (written = new Promise((resolve) => process.stdout.write(`${line}\n`, resolve))),
  });
  const hungUp = new Promise((resolve) => {
    process.stdout.on("error", resolve);
    onLines(process.stdin, (line) => gate.fromClient(line)).on("end", resolve);
  });
  return { gate, clientLeft: hungUp.then(() => gate.close()), untilClientReads: () => written };
}

function serverName(program: string, args: string[]): string {
  const name = path.basename(program);
  return (LAUNCHERS.test(name) && args.find((arg) => !arg.startsWith("-"))) || name;
}

/** `readline` also breaks at U+2028 and U+2029, which JSON may hold inside a string. */
function onLines(stream: Readable, handle: (line: string) => void): Readable {
  const decoder = new TextDecoder();
  let rest = "";
  return stream
    .on("data", (chunk: Buffer) => {
      const lines = decoder.decode(chunk, { stream: true }).split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      lines.forEach((line) => handle(line));
    })
    .on("end", () => rest && handle(rest));
}
