import { once } from "node:events";
import { get } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { seedDecisions } from "@/test/support/seed";
import type { Provider } from "@/test/support/storage";
import { median, medianOf, report, residentMegabytes, ROUTINE, timeMs } from "./measure";
import { call, type Rig, withRig } from "./rig";

const EVENTS_PER_DECISION = 2.5;
const PAGES = {
  Inbox: "/decisions?status=pending",
  "First audit page": "/decisions",
  Dashboard: "/dashboard",
  Runs: "/runs",
  "Search of what people answered, finding nothing": "/decisions?decidedBy=person&q=no-such-text",
  "Search of what people answered, finding one": "/decisions?decidedBy=person&q=drop+table",
  "Search of what people answered, finding many": "/decisions?decidedBy=person&q=refund",
};
const PAGE_SAMPLES = 200;
const SCANS = {
  "Search of everything": "/decisions?q=no-such-text",
  "Search of runs": "/runs?q=no-such-text",
  Export: "/audit/export",
  Verify: "/audit/verify",
};
/** Ten times the events may take ten times as long, and a fifth more for the noise in timing one run. */
const LINEAR = 1.2;
const FLAT_MEGABYTES = 100;
/** A scan that is over sooner is repeated, and its median is taken. */
const SHORTEST_MEASURE_MS = 20_000;

interface Scan {
  ms: number;
  megabytes: number;
  /** The median create meanwhile, over the usual one. */
  slowdown: number;
}

async function download({ server, admin }: Rig, path: string): Promise<void> {
  const request = get(`${server.url}/api/v1${path}`, { headers: { authorization: `Bearer ${admin.key}` } });
  const [response] = await once(request, "response");
  if (response.statusCode !== 200) throw new Error(`${path} gave ${response.statusCode}.`);
  await once(response.resume(), "end");
}

/** Agents arrive at any moment, so each create follows a pause and not the reply before it. */
async function timeCreate({ server, agent }: Rig): Promise<number> {
  await sleep(10 + Math.random() * 20);
  return timeMs(() => call(`${server.url}/api/v1/decisions`, agent.key, ROUTINE));
}

async function medianScanMs(rig: Rig, path: string): Promise<number> {
  const times: number[] = [];
  for (const until = performance.now() + SHORTEST_MEASURE_MS; performance.now() < until;)
    times.push(await timeMs(() => download(rig, path)));
  return median(times);
}

async function measureScan(rig: Rig, path: string): Promise<Scan> {
  const usual = await medianOf(100, () => timeCreate(rig));
  const creates: number[] = [];
  const scan = { isOver: false, megabytes: 0 };
  const scanning = medianScanMs(rig, path).finally(() => (scan.isOver = true));
  do {
    creates.push(await timeCreate(rig));
    if (creates.length % 20 === 1) scan.megabytes = Math.max(scan.megabytes, residentMegabytes(rig.server.child.pid));
  } while (!scan.isOver);
  return { ms: await scanning, megabytes: scan.megabytes, slowdown: median(creates) / usual };
}

/** Returns how many events that made. */
async function fill({ server }: Rig, events: number): Promise<number> {
  await server.stop();
  await seedDecisions(server.storage.env, events / EVENTS_PER_DECISION);
  await server.start();
  return Number((await server.storage.sql('SELECT seq FROM "ChainHead"'))[0]?.seq);
}

/** The two servers take turns, so that a machine which speeds up or slows down does so for both. */
async function comparePages(small: Rig, large: Rig): Promise<void> {
  for (const [name, path] of Object.entries(PAGES)) {
    const ofSmall: number[] = [];
    const after = await medianOf(PAGE_SAMPLES, async () => {
      ofSmall.push(await timeMs(() => download(small, path)));
      return timeMs(() => download(large, path));
    });
    const before = median(ofSmall.slice(-PAGE_SAMPLES));
    report(name, `${before.toFixed(1)} ms, then ${after.toFixed(1)} ms`, "2x", after <= before * 2);
  }
}

async function compareScans(small: Rig, large: Rig, timesAsLarge: number): Promise<void> {
  for (const [name, path] of Object.entries(SCANS)) {
    const [before, after] = [await measureScan(small, path), await measureScan(large, path)];
    const growth = after.ms / before.ms;
    const times = `${(before.ms / 1000).toFixed(2)} s, then ${(after.ms / 1000).toFixed(2)} s, ${growth.toFixed(1)}x`;
    report(`${name}: time`, times, "linear", growth <= timesAsLarge * LINEAR);
    const memory = `${before.megabytes.toFixed(0)} MB, then ${after.megabytes.toFixed(0)} MB`;
    report(`${name}: peak memory`, memory, "flat", after.megabytes <= before.megabytes + FLAT_MEGABYTES);
    report(`${name}: creates meanwhile`, `${after.slowdown.toFixed(1)}x their usual median`, "3x", after.slowdown <= 3);
  }
}

export function scale(provider: Provider): Promise<void> {
  return withRig(provider, (small) =>
    withRig(provider, async (large) => {
      const [few, many] = [await fill(small, 100_000), await fill(large, 1_000_000)];
      console.log(`        ${provider}: ${few} events, then ${many}`);
      await comparePages(small, large);
      await compareScans(small, large, many / few);
    }),
  );
}
