import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import type { Provider } from "@/test/support/storage";
import { hookCall, type Place, WORKSPACE } from "./hook-calls";
import { report } from "./measure";
import { type Rig, withRig } from "./rig";

const CALLS = 2000;
const FILES = 300;
const FILE_BYTES = 10_000;
const AT_ONCE = 4;
/** Autovacuum comes by whenever a share of a table has changed. */
const CALLS_BETWEEN_VACUUMS = 250;
const CALLS_IN_A_RUN = 50;

/** Tables and indexes alike, with the free room inside them. */
export async function bytesOnDisk({ server: { storage } }: Rig): Promise<number> {
  const [row] = await storage.sql(
    storage.provider === "sqlite"
      ? "SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size"
      : "SELECT SUM(pg_total_relation_size(relid)) AS bytes FROM pg_stat_user_tables",
  );
  return Number(row?.bytes);
}

/** What one more of these adds. The first round is left out, as it pays for each table's and index's first pages. */
async function bytesEach(rig: Rig, count: number, work: (index: number) => Promise<unknown>): Promise<number> {
  const { storage } = rig.server;
  let next = 0;
  const runUpTo = async (end: number): Promise<number> => {
    while (next < end) {
      const stop = Math.min(end, next + CALLS_BETWEEN_VACUUMS);
      await Promise.all(
        Array.from({ length: AT_ONCE }, async () => {
          while (next < stop) await work(next++);
        }),
      );
      if (storage.provider === "postgresql") await storage.sql("VACUUM");
    }
    return bytesOnDisk(rig);
  };
  const before = await runUpTo(CALLS_BETWEEN_VACUUMS);
  return ((await runUpTo(next + count)) - before) / count;
}

/** Runs that no other measure has added to. */
function newRuns(): (index: number) => Place {
  const runIds: string[] = [];
  return (index) => ({
    runId: (runIds[Math.floor(index / CALLS_IN_A_RUN)] ??= randomUUID()),
    place: index % CALLS_IN_A_RUN,
  });
}

function routineCalls(rig: Rig): Promise<number> {
  const placeOf = newRuns();
  return bytesEach(rig, CALLS, async (index) => {
    const command = `grep -n "total" src/orders/order-${index}.ts | head`;
    await (await hookCall(rig, placeOf(index), { tool: "Bash", input: { command } }, "approved")).succeed();
  });
}

function answeredGates(rig: Rig): Promise<number> {
  const placeOf = newRuns();
  return bytesEach(rig, CALLS, async (index) => {
    const command = `git push origin fix/order-${index}`;
    const { decision } = await hookCall(rig, placeOf(index), { tool: "Bash", input: { command } }, "pending");
    await rig.admin.answer(decision, "yes");
  });
}

function writes(rig: Rig, contents: string[]): Promise<number> {
  const placeOf = newRuns();
  return bytesEach(rig, FILES, (index) => {
    const input = { file_path: `${WORKSPACE}/src/part-${index}.ts`, content: contents[index] ?? "" };
    return hookCall(rig, placeOf(index), { tool: "Write", input }, "approved");
  });
}

/** Sayso's own source, cut into files that all differ. */
function sourceFiles(): string[] {
  const paths = readdirSync("lib", { recursive: true, encoding: "utf8" });
  const kept = paths.filter((path) => path.endsWith(".ts") && !path.includes("generated")).sort();
  const text = kept.map((path) => readFileSync(`lib/${path}`, "latin1").replace(/[^\n -~]/g, "")).join("");
  const count = FILES + CALLS_BETWEEN_VACUUMS;
  const step = Math.floor((text.length - FILE_BYTES) / count);
  return Array.from({ length: count }, (_, index) => text.slice(index * step, index * step + FILE_BYTES));
}

async function measure(rig: Rig, provider: Provider): Promise<void> {
  const judge = (work: string, bytes: number, most: number): void =>
    report(`${work}, ${provider}`, `${bytes.toFixed(0)} bytes`, `${most}`, bytes <= most);
  judge("Routine call with its outcome", await routineCalls(rig), 2500);
  judge("Answered gate", await answeredGates(rig), 3000);
  judge("What a 10 KB file adds", (await writes(rig, sourceFiles())) - (await writes(rig, [])), FILE_BYTES);
  const rules = Array.from({ length: 500 }, (_, n) => ({
    id: `no-${n}`,
    then: "deny",
    match: { command: `tool-${n} *` },
  }));
  await rig.admin.ok("PUT", "/projects/default/policy", { rules });
  judge("Routine call under 500 rules", await routineCalls(rig), 2500);
}

export async function disk(): Promise<void> {
  for (const provider of ["sqlite", "postgresql"] as const)
    await withRig(provider, (rig) => measure(rig, provider), { pages: false });
}
