import { randomInt, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { hashPassword } from "better-auth/crypto";
import pLimit from "p-limit";
import { Lanes } from "@/lib/http/lanes";

/** Each hash takes 32 MiB and one of Node's four worker threads, which files and name look-ups need too. */
const AT_ONCE = 2;
const TIMES_KEPT = 16;

/**
 * Where all work on passwords waits its turn. A lane, which is one account or one link, has one job in the queue at a
 * time, so a busy lane holds up the others by one job at most.
 */
export class PasswordQueue {
  private readonly inTurn = pLimit(AT_ONCE);
  private readonly lanes = new Lanes();
  private readonly recentMs: number[] = [];

  run<T>(lane: string, job: () => Promise<T>): Promise<T> {
    return this.lanes.run(lane, () => this.inTurn(job));
  }

  /** As `run`, for one check of a password, whose time `feignCheck` then copies. */
  check<T>(lane: string, job: () => Promise<T>): Promise<T> {
    return this.run(lane, () => this.timed(job));
  }

  /** Takes as long as a check, and does no work, so made-up emails neither stand out nor keep anyone waiting. */
  feignCheck(lane: string): Promise<void> {
    return this.lanes.run(lane, async () => {
      const ms = await this.inTurn(async () => {
        if (this.recentMs.length > 0) return this.recentMs[randomInt(this.recentMs.length)];
        await this.timed(() => hashPassword(randomUUID()));
        return 0;
      });
      await sleep(ms);
    });
  }

  private async timed<T>(job: () => Promise<T>): Promise<T> {
    const startedAt = performance.now();
    try {
      return await job();
    } finally {
      if (this.recentMs.push(performance.now() - startedAt) > TIMES_KEPT) this.recentMs.shift();
    }
  }
}
