import { setImmediate as nextTurn } from "node:timers/promises";
import type { Change } from "@/lib/contract/audit";
import type { ChainPosition } from "@/lib/core/audit/chain";
import { Refusal } from "@/lib/core/refusal";
import { Batch } from "./batch";
import type { Database, Transaction } from "./database";
import { isUniqueViolation, StorageFailure, WriteConflict } from "./errors";

/** A job may run twice, so it must change nothing outside its batch. Throwing rolls back all that it wrote. */
export type Job<T> = (batch: Batch) => T | Promise<T>;

interface Queued {
  job: Job<unknown>;
  resolve: (value: unknown) => void;
  reject: (error: unknown) => void;
}

const MAX_GROUP = 64;
const TRANSACTION_LIMITS = { maxWait: 10_000, timeout: 60_000 };

function classify(error: unknown): Error {
  if (error instanceof Refusal || error instanceof WriteConflict) return error;
  return isUniqueViolation(error) ? new WriteConflict({ cause: error }) : new StorageFailure(error);
}

/** Writing the head takes the lock that orders this commit among those of other processes. */
async function lockHead(tx: Transaction): Promise<ChainPosition> {
  const [head] = await tx.$queryRaw<[ChainPosition]>`UPDATE "ChainHead" SET "seq" = "seq" RETURNING "seq", "hash"`;
  return { seq: Number(head.seq), hash: head.hash };
}

/** The one writer of a process. It commits whatever has queued as one transaction, so they share one disk sync. */
export class Writer {
  private readonly queue: Queued[] = [];
  private draining: Promise<void> | null = null;

  constructor(
    private readonly database: Database,
    private readonly onCommit: (changes: Change[]) => void,
  ) {}

  /** Resolves only once the job is on disk. */
  write<T>(job: Job<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      this.queue.push({ job, resolve: resolve as Queued["resolve"], reject });
      this.draining ??= this.drain();
    });
  }

  async idle(): Promise<void> {
    await this.draining;
  }

  private async drain(): Promise<void> {
    while (this.queue.length > 0) {
      // Requests that have already arrived get to join the group.
      await nextTurn();
      await this.commit(this.queue.splice(0, MAX_GROUP));
    }
    this.draining = null;
  }

  private async commit(group: Queued[]): Promise<void> {
    const results: unknown[] = [];
    let jobAtFault = false;
    let changes: Change[];
    try {
      changes = await this.database.writeClient.$transaction(async (tx) => {
        const batch = new Batch(tx, this.database.inserter, await lockHead(tx));
        jobAtFault = true;
        for (const { job } of group) results.push(await job(batch));
        const appended = await batch.flush();
        // A commit that fails may still have landed, so from here on nothing is run again.
        jobAtFault = false;
        return appended;
      }, TRANSACTION_LIMITS);
    } catch (error) {
      if (jobAtFault && group.length > 1) await this.commitInHalves(group);
      else for (const { reject } of group) reject(classify(error));
      return;
    }
    this.onCommit(changes);
    group.forEach(({ resolve }, index) => resolve(results[index]));
  }

  /** Narrows a failure down to the job that caused it, so that only that one fails. */
  private async commitInHalves(group: Queued[]): Promise<void> {
    const middle = group.length >> 1;
    await this.commit(group.slice(0, middle));
    await this.commit(group.slice(middle));
  }
}
