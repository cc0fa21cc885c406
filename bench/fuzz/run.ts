// npm run fuzz -- [--seed N] [--inputs N] [--growths N] [TARGET…]
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { parseArgs } from "node:util";
import fc from "fast-check";
import { damaged, growing } from "./mutations";
import { TARGETS } from "./targets";
import type { Job, Result } from "./worker";

const HANG_SECONDS = 30;
const SHRINKING_SECONDS = 20;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: String(Date.now() % 1e6) },
    inputs: { type: "string", default: "5000" },
    growths: { type: "string", default: "300" },
  },
});
const [seed, inputs, growths] = [Number(values.seed), Number(values.inputs), Number(values.growths)];
if (![seed, inputs, growths].every((count) => Number.isInteger(count) && count >= 0))
  throw new Error("--seed, --inputs and --growths take whole numbers.");
const unknown = positionals.find((name) => !Object.hasOwn(TARGETS, name));
if (unknown) throw new Error(`There is no target ${unknown}. Choose from ${Object.keys(TARGETS).join(", ")}.`);

let worker: ChildProcess | undefined;

async function inWorker(job: Job): Promise<Result> {
  if (!worker) {
    worker = fork(new URL("worker.ts", import.meta.url));
    await once(worker, "message");
  }
  worker.send(job);
  try {
    const [result] = await once(worker, "message", { signal: AbortSignal.timeout(HANG_SECONDS * 1000) });
    return result as Result;
  } catch {
    worker.kill("SIGKILL");
    worker = undefined;
    return { fault: `No answer in ${HANG_SECONDS} seconds` };
  }
}

/** Stops at the first fault, and prints the smallest input that it finds for one. */
async function tryAll(name: string, all: fc.Arbitrary<Job["input"]>, numRuns: number): Promise<Result[]> {
  const results: Result[] = [];
  let shrinksUntil = Infinity;
  let smallest: string | undefined;
  const holds = async (input: Job["input"]): Promise<boolean> => {
    if (Date.now() > shrinksUntil) return true;
    const result = await inWorker({ name, input });
    const { fault } = result;
    if (smallest === undefined) results.push(result);
    if (fault === undefined) return true;
    shrinksUntil = Math.min(shrinksUntil, Date.now() + SHRINKING_SECONDS * 1000);
    smallest = `${name}: ${fault}\n  from ${JSON.stringify(input)}`;
    return false;
  };
  await fc.check(fc.asyncProperty(all, holds), { seed, numRuns });
  if (smallest !== undefined) {
    console.error(smallest);
    process.exitCode = 1;
  }
  return results;
}

console.log(`Seed ${seed}`);
for (const [name, target] of Object.entries(TARGETS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  const tried = await tryAll(name, damaged(target), inputs);
  const grown = await tryAll(name, growing(target), growths);
  const accepted = tried.filter(({ isAccepted }) => isAccepted).length;
  const ratios = grown.flatMap(({ ratio }) => ratio ?? []);
  const worst = ratios.length > 0 ? `, at worst ${Math.max(...ratios).toFixed(1)} times` : "";
  console.log(
    `${name.padEnd(20)} ${tried.length} damaged (${accepted} accepted), ${grown.length} grown (${ratios.length} slow enough to compare${worst})`,
  );
}
worker?.disconnect();
