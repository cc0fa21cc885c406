import { spawn } from "node:child_process";
import path from "node:path";
import type { Readable } from "node:stream";
import { endLike, supervise } from "@/lib/cli/child";
import { cliClient } from "@/lib/cli/client";
import type { ElicitationMode } from "./elicitations";
import { Gate } from "./gate";

const LAUNCHERS = /^(npx|pnpx|bunx|uvx|node|python[\d.]*)$/;

export interface ProxyOptions {
  name?: string;
  hold: number;
  timeout?: number;
  preflight: boolean;
  elicitation: ElicitationMode;
}

export async function runProxy([program = "", ...args]: string[], options: ProxyOptions): Promise<void> {
  const client = cliClient();
  const { SAYSO_KEY: _key, ...env } = process.env;
  const child = spawn(program, args, { env, stdio: ["pipe", "pipe", "inherit"] });
  const gate = new Gate({
    client,
    server: options.name ?? serverName(program, args),
    holdSeconds: options.hold,
    timeoutSeconds: options.timeout,
    preflight: options.preflight,
    elicitation: options.elicitation,
    toServer: (line) => child.stdin.write(`${line}\n`),
    toClient: (line) => process.stdout.write(`${line}\n`),
  });

  // When one side has gone, the other gets the end of its input, and the server's exit ends the proxy.
  const hangUp = (): void => void gate.close().then(() => child.stdin.end());
  child.stdin.on("error", () => undefined);
  process.stdout.on("error", hangUp);
  onLines(process.stdin, (line) => gate.fromClient(line)).on("end", hangUp);
  onLines(child.stdout, (line) => gate.fromServer(line));
  try {
    endLike(await supervise(() => child));
  } finally {
    process.stdin.destroy();
    await gate.close();
  }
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
