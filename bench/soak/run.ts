// npm run soak -- [--kills 100] [--seed 1] [sqlite] [postgresql]
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { UNLIMITED } from "@/bench/server/measure";
import { startCluster } from "@/test/support/postgresql";
import { ServerProcess } from "@/test/support/process";
import { seededRandom } from "@/test/support/random";
import { createStorage, type Provider } from "@/test/support/storage";
import { checkRecord } from "./check";
import { actAsAgent, actAsApprover } from "./clients";
import { World } from "./world";

const { values, positionals } = parseArgs({
  options: { kills: { type: "string", default: "100" }, seed: { type: "string", default: "1" } },
  allowPositionals: true,
});

async function killRepeatedly(world: World): Promise<void> {
  for (let kill = 0; kill < Number(values.kills); kill++) {
    // Waiting for work rather than for time makes each kill land in the thick of it, on a machine of any speed.
    const killAfter = world.createsAcknowledged + 30 + world.random() * 60;
    while (world.createsAcknowledged < killAfter) await sleep(1 + world.random() * 20);
    await world.pick(world.servers).restart("SIGKILL");
  }
  world.isOver = true;
}

async function soak(provider: Provider): Promise<void> {
  const cluster = provider === "postgresql" ? await startCluster() : null;
  const storage = await createStorage(provider, cluster?.url);
  const start = (): Promise<ServerProcess> => ServerProcess.start(storage, { env: UNLIMITED });
  const first = await start();
  const world = new World(cluster ? [first, await start()] : [first], seededRandom(Number(values.seed)));
  try {
    const agents = [await first.agent("one"), await first.agent("two")];
    const approvers = [await first.person("approver", "first"), await first.person("approver", "second")];
    await Promise.all([
      killRepeatedly(world),
      ...Array.from({ length: 24 }, () => actAsAgent(world, world.pick(agents).key)),
      ...approvers.map((approver) => actAsApprover(world, approver)),
    ]);
    const totals = await checkRecord(world, storage);
    console.log(`${provider}: ${values.kills} kills, ${totals}, ${world.violations.length} violations`);
    for (const violation of world.violations.slice(0, 50)) console.log(`  ${violation}`);
    if (world.violations.length > 0) process.exitCode = 1;
  } finally {
    await Promise.all(world.servers.map((server) => server.stop()));
    await storage.remove();
    await cluster?.remove();
  }
}

for (const provider of ["sqlite", "postgresql"] as const) {
  if (positionals.length === 0 || positionals.includes(provider)) await soak(provider);
}
