import { execFileSync } from "node:child_process";
import autocannon from "autocannon";

export const UNLIMITED = { SAYSO_RATE_LIMIT: "0", SAYSO_MAX_PENDING: "0" };

/** What a coding agent's hook sends. The first goes through by itself and the second waits for a person. */
export const ROUTINE = {
  runId: "bench",
  action: {
    tool: "shell",
    input: { command: "git status --short && npm test -- --run | tail -n 20" },
    cwd: "/srv/shop",
  },
};
export const GATED = {
  runId: "bench",
  action: { tool: "shell", input: { command: "npm run build && git push origin main" }, cwd: "/srv/shop" },
};

export interface Load {
  url: string;
  key?: string;
  body?: object;
}

async function load({ url, key, body }: Load, seconds: number): Promise<number> {
  const result = await autocannon({
    url,
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
    connections: 64,
    duration: seconds,
  });
  if (result.non2xx + result.errors > 0) throw new Error(`${result.non2xx + result.errors} requests to ${url} failed.`);
  return result["2xx"] / result.duration;
}

/** Successful requests a second over 64 connections, after a warm-up. */
export async function rateOf(target: Load): Promise<number> {
  await load(target, 8);
  return load(target, 5);
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

export async function timeMs(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** The median of one call after another, leaving out the first fifth as a warm-up. */
export async function medianOf(count: number, sample: () => Promise<number>): Promise<number> {
  const samples: number[] = [];
  while (samples.length < count * 1.25) samples.push(await sample());
  return median(samples.slice(-count));
}

export function residentMegabytes(pid: number | undefined): number {
  return Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" })) / 1024;
}

export function report(work: string, figure: string, target: string, isMet: boolean): void {
  console.log(`${isMet ? "met   " : "MISSED"}  ${work.padEnd(44)}  ${figure}  (target: ${target})`);
  if (!isMet) process.exitCode = 1;
}
