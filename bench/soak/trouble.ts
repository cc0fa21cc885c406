import { setTimeout as sleep } from "node:timers/promises";
import { ApiClient } from "@/test/support/client";
import type { ServerProcess } from "@/test/support/process";
import { pick, type Random } from "@/test/support/random";
import type { FailingDisk } from "./failing-disk";
import type { DiskFault, FaultAccount } from "./notes";
import type { Rig } from "./rig";
import type { Agent, World } from "./world";

const PATIENCE_MS = 240_000;
/** For what takes a request to find out. Each that fails costs the server a line in its log. */
const ASK_EVERY_MS = 100;
const BLOWS_PER_REPORT = 10;
const DISK_FAULTS = (["write", "sync", "full"] as const).flatMap((kind) =>
  [false, true].map((isLasting): DiskFault => ({ kind, isLasting })),
);

interface Probe {
  isTaken: boolean;
}

/** False if it does not come about. */
async function comesAbout(holds: () => boolean | Promise<boolean>, everyMs = 20): Promise<boolean> {
  const deadline = performance.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (performance.now() > deadline) return false;
    await sleep(everyMs);
  }
  return true;
}

async function healthOf({ url }: ServerProcess): Promise<number> {
  return (await new ApiClient(url).get("/api/health").catch(() => null))?.status ?? 0;
}

/** Kills servers and fails their disk, one thing at a time. Its own stream of chance makes the plan the same each time. */
export class Trouble {
  constructor(
    private readonly rig: Rig,
    private readonly world: World,
    private readonly prober: Agent,
    private readonly random: Random,
  ) {}

  async cause(kills: number, faults: number): Promise<void> {
    const plan = Array.from({ length: kills + faults }, (_, at) => ({
      fault: at < faults ? DISK_FAULTS[at % DISK_FAULTS.length] : undefined,
      place: this.random(),
    })).sort((a, b) => a.place - b.place);
    const startedAt = performance.now();
    for (const [at, { fault }] of plan.entries()) {
      await this.letWorkGoOn();
      if (this.world.isOver) return;
      if (fault && this.rig.disk) await this.failDisk(this.rig.disk, fault);
      else {
        const victim = pick(this.random, this.rig.servers);
        await this.kill(victim);
        await this.startAgain(victim);
        this.world.notes.kills++;
      }
      if ((at + 1) % BLOWS_PER_REPORT === 0) this.reportProgress(at + 1, plan.length, performance.now() - startedAt);
    }
    await this.letWorkGoOn();
  }

  private reportProgress(done: number, planned: number, ms: number): void {
    const { creates, mishaps } = this.world.notes;
    console.log(
      `${this.rig.storage.provider}: ${done} of ${planned} kills and faults in ${(ms / 60_000).toFixed(1)} min, ` +
        `${creates} decisions, ${mishaps.length} mishaps`,
    );
  }

  /** Waiting for work rather than for time makes each blow land in the thick of it, on a machine of any speed. */
  private async letWorkGoOn(): Promise<void> {
    const { world } = this;
    const until = world.notes.creates + 30 + this.random() * 60;
    const wentOn = await comesAbout(async () => {
      await this.supervise();
      return world.isOver || world.notes.creates >= until;
    });
    if (!wentOn) throw new Error("The clients' work came to a halt.");
  }

  /** PostgreSQL gives up on a disk that keeps failing, and is started again as a supervisor would. Sayso must not. */
  private async supervise(): Promise<void> {
    if (this.rig.cluster?.hasExited()) await this.awaitDatabase();
    for (const server of this.rig.servers) if (this.hasExitedByItself(server)) await this.startAgain(server);
  }

  private hasExitedByItself(server: ServerProcess): boolean {
    this.rig.evidence.takeOutput(server);
    const cause = server.child.exitCode ?? server.child.signalCode;
    if (cause !== null) this.world.notes.mishap(`The server on port ${server.port} exited by itself, with ${cause}.`);
    return cause !== null;
  }

  private async kill(server: ServerProcess): Promise<void> {
    if (this.hasExitedByItself(server)) return;
    this.rig.evidence.log(`killing the server on port ${server.port}`);
    await server.stop("SIGKILL");
  }

  private async awaitDatabase(): Promise<void> {
    const { cluster, storage } = this.rig;
    if (!cluster) return;
    const isBack = await comesAbout(async () => {
      // It refuses to start while a process of its last life is still ending.
      if (cluster.hasExited()) await cluster.start().catch(() => {});
      return (await storage.sql("SELECT 1").catch(() => null)) !== null;
    }, ASK_EVERY_MS);
    if (!isBack) throw new Error("PostgreSQL did not come back.");
  }

  private async startAgain(server: ServerProcess): Promise<void> {
    const start = (): Promise<void> => this.awaitDatabase().then(() => server.start());
    await start().catch((error: unknown) => {
      // PostgreSQL may have answered just before it went down with the last fault. SQLite has no such excuse.
      if (this.rig.cluster) this.rig.evidence.log(String(error));
      else this.world.notes.mishap(`A server did not start: ${String(error)}`);
      return start();
    });
  }

  private async failDisk(disk: FailingDisk, fault: DiskFault): Promise<void> {
    const { servers, evidence } = this.rig;
    const [callsToSpare, holdMs] = [Math.floor(this.random() * 8), 500 + this.random() * 1000];
    // What a failed commit left in the files must do no harm when they are next opened.
    const victim = fault.isLasting && this.random() < 0.5 ? pick(this.random, servers) : undefined;
    const noted: FaultAccount = {
      ...fault,
      strikes: 0,
      health: [],
      tookAWrite: false,
      endedInKill: victim !== undefined,
      hasRecovered: false,
    };
    this.world.notes.faults.push(noted);
    let probes: Probe[] | undefined;
    evidence.log(`disk fault ${this.world.notes.faults.length}: ${JSON.stringify(fault)}`);
    disk.arm(fault, callsToSpare);
    try {
      if ((await comesAbout(() => disk.strikes > 0)) && fault.isLasting) {
        probes = this.probe();
        noted.health = await Promise.all(servers.map((server) => this.watchHealth(server, holdMs)));
        noted.tookAWrite = probes.some(({ isTaken }) => isTaken);
      }
      if (victim) await this.kill(victim);
    } finally {
      disk.lift();
    }
    noted.strikes = disk.strikes;
    evidence.log(`lifted after ${noted.strikes} failed calls`);
    if (victim) await this.startAgain(victim);
    noted.hasRecovered = await this.recovers(probes ?? this.probe());
  }

  private recovers(probes: Probe[]): Promise<boolean> {
    return comesAbout(async () => {
      await this.supervise();
      if (!probes.every(({ isTaken }) => isTaken)) return false;
      return (await Promise.all(this.rig.servers.map(healthOf))).every((status) => status === 200);
    }, ASK_EVERY_MS);
  }

  /** Sends each server a new create, and repeats it until it is acknowledged. */
  private probe(): Probe[] {
    return this.rig.servers.map(({ url }) => {
      const probe = { isTaken: false };
      this.world.ask({ ...this.prober, url }, { command: "git status", mayPassBy: "routine" }).then(
        () => (probe.isTaken = true),
        (error: unknown) => this.world.notes.mishap(String(error)),
      );
      return probe;
    });
  }

  private async watchHealth(server: ServerProcess, holdMs: number): Promise<number[]> {
    if (!(await comesAbout(async () => (await healthOf(server)) === 503, ASK_EVERY_MS))) return [];
    const statuses = [503];
    for (const end = performance.now() + holdMs; performance.now() < end; await sleep(ASK_EVERY_MS))
      statuses.push(await healthOf(server));
    return statuses;
  }
}
