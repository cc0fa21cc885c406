import { UNLIMITED } from "@/bench/server/measure";
import type { PortRange } from "@/test/support/ports";
import { type Cluster, startCluster } from "@/test/support/postgresql";
import { ServerProcess } from "@/test/support/process";
import { ALLOW_LOOPBACK } from "@/test/support/receivers";
import { SlackStandIn } from "@/test/support/slack";
import { createStorage, type Provider, type Storage } from "@/test/support/storage";
import { Evidence } from "./evidence";
import { FailingDisk } from "./failing-disk";
import type { Team } from "./world";

/** Apart from the tests' own, so that none of them takes the port of a server that is being restarted. */
const ports: PortRange = [12_000, 20_000];

/** All that a soak runs: one server on SQLite, or two on a PostgreSQL of their own. */
export interface Rig {
  servers: ServerProcess[];
  storage: Storage;
  cluster?: Cluster;
  disk?: FailingDisk;
  slack: SlackStandIn;
  team: Team;
  evidence: Evidence;
}

/** Unless `use` says that all is well, the data and the evidence are left on disk. */
export async function withRig(
  provider: Provider,
  diskCanFail: boolean,
  use: (rig: Rig) => Promise<boolean>,
): Promise<boolean> {
  const evidence = new Evidence();
  let isWell = false;
  const cleanUps: (() => unknown)[] = [
    () =>
      isWell ? evidence.remove() : console.log(`${provider}: the notes and the logs are kept in ${evidence.folder}`),
  ];
  try {
    const disk = diskCanFail ? new FailingDisk() : undefined;
    cleanUps.push(() => disk?.remove());
    const cluster = provider === "postgresql" ? await startCluster({ env: disk?.env, ports }) : undefined;
    cleanUps.push(() => (isWell ? cluster?.remove() : cluster?.crash()));
    const storage = await createStorage(provider, cluster?.url);
    cleanUps.push(() => isWell && storage.remove());
    evidence.save("storage.json", { ...storage.env, cluster: cluster?.folder });
    disk?.confineTo(cluster?.folder ?? storage.dataDir);
    const slack = await SlackStandIn.start();
    cleanUps.push(() => slack.close());

    const start = async (): Promise<ServerProcess> => {
      const env = { ...UNLIMITED, ...ALLOW_LOOPBACK, ...(!cluster && disk?.env) };
      const server = await ServerProcess.start(storage, { env, ports });
      cleanUps.push(() => server.stop("SIGKILL").then(() => evidence.takeOutput(server)));
      return server;
    };
    const first = await start();
    const team = {
      admin: await first.person("admin"),
      ana: await first.person("approver", "Ana"),
      ben: await first.person("approver", "Ben"),
    };
    const servers = cluster ? [first, await start()] : [first];
    isWell = await use({ servers, storage, cluster, disk, slack, team, evidence });
    return isWell;
  } finally {
    for (const cleanUp of cleanUps.reverse()) await Promise.resolve(cleanUp()).catch(console.error);
  }
}
