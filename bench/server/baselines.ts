import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "@/test/support/postgresql";
import type { Storage } from "@/test/support/storage";
import { rateOf, ROUTINE } from "./measure";

const NEXT = "node_modules/next/dist/bin/next";
const PLAIN_APP = "bench/baselines/plain-next";

async function rateOfProgram(args: string[], env: Record<string, string> = {}): Promise<number> {
  const port = String(await freePort());
  const url = `http://127.0.0.1:${port}/api`;
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env, PORT: port }, stdio: "ignore" });
  try {
    while (child.exitCode === null && !(await fetch(url).catch(() => false))) await sleep(100);
    return await rateOf({ url, body: ROUTINE });
  } finally {
    if (child.kill("SIGKILL")) await once(child, "exit");
  }
}

export function echoRate(): Promise<number> {
  return rateOfProgram(["bench/baselines/echo.js"]);
}

export function buildPlainRoute(): void {
  execFileSync(process.execPath, [NEXT, "build", PLAIN_APP], { env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" } });
}

/** The storage must already be migrated. */
export function plainRouteRate(storage: Storage): Promise<number> {
  return rateOfProgram([NEXT, "start", PLAIN_APP, "--hostname", "127.0.0.1"], storage.env);
}
