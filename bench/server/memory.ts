import { setTimeout as sleep } from "node:timers/promises";
import { GATED, report, residentMegabytes } from "./measure";
import { call, type Rig, withRig } from "./rig";

const WAITERS = 5000;
const PAGES = ["/", "/sign-in", "/activity", "/audit", "/dashboard", "/agents", "/policy", "/skills", "/settings/team"];
/** Long enough for V8 to give back what it no longer uses. */
const SETTLE_MS = 20_000;

async function inWaves<T>(items: T[], start: (item: T) => unknown): Promise<void> {
  for (let at = 0; at < items.length; at += 100) await Promise.all(items.slice(at, at + 100).map(start));
}

/** Resident memory once it has settled, and PostgreSQL's own count of transactions a second meanwhile. */
async function atRest({ server }: Rig): Promise<{ megabytes: number; queries: number }> {
  const sql = "SELECT xact_commit AS n FROM pg_stat_database WHERE datname = current_database()";
  const transactions = async (): Promise<number> => Number((await server.storage.sql(sql))[0]?.n);
  // PostgreSQL publishes an idle connection's counts up to ten seconds late.
  await sleep(12_000);
  const before = await transactions();
  await sleep(SETTLE_MS);
  return {
    megabytes: residentMegabytes(server.child.pid),
    queries: ((await transactions()) - before) / (SETTLE_MS / 1000),
  };
}

export function waiters(): Promise<void> {
  return withRig("postgresql", async (rig) => {
    const url = `${rig.server.url}/api/v1/decisions`;
    const ids: string[] = [];
    await inWaves(Array.from({ length: WAITERS }), async () => ids.push((await call(url, rig.agent.key, GATED)).id));
    // Creating leaves a grown heap behind, in which the waiters' memory would hide.
    await rig.server.restart("SIGTERM");
    await call(`${url}/${ids[0]}?wait=0.1`, rig.agent.key);
    const idle = await atRest(rig);
    const held: Promise<unknown>[] = [];
    await inWaves(ids, (id) => {
      // A request that fails is missed below, where the server says how many it holds.
      held.push(call(`${url}/${id}?wait=60`, rig.agent.key).catch(() => {}));
      return sleep(100);
    });
    const busy = await atRest(rig);
    const isHolding = (await rig.admin.get("/api/metrics")).text.includes(`sayso_awaited_decisions ${WAITERS}\n`);
    const each = ((busy.megabytes - idle.megabytes) * 1024) / WAITERS;
    report("5,000 waiting: memory", `${each.toFixed(1)} KB each`, "30 KB", isHolding && each <= 30);
    const figure = `${busy.queries.toFixed(1)} queries/s, against ${idle.queries.toFixed(1)} with none`;
    report("5,000 waiting: database", figure, "none per waiter", busy.queries < idle.queries * 1.2);
    await rig.server.stop();
    await Promise.all(held);
  });
}

export function idle(): Promise<void> {
  return withRig("sqlite", async ({ server, agent, admin }) => {
    await admin.answer(await agent.ask(GATED), "yes");
    for (const page of PAGES) {
      const html = await (await fetch(server.url + page)).text();
      for (const [asset] of html.matchAll(/\/_next\/static\/[^"\\]+/g))
        await (await fetch(server.url + asset)).arrayBuffer();
    }
    await sleep(SETTLE_MS);
    const megabytes = residentMegabytes(server.child.pid);
    report("Idle, after serving pages", `${megabytes.toFixed(0)} MB`, "250 MB", megabytes <= 250);
  });
}
