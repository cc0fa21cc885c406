import { setImmediate as nextTurn } from "node:timers/promises";
import type { Change } from "@/lib/contract/audit";
import type { DecisionState } from "@/lib/core/decision/state";
import { Refusal } from "@/lib/core/refusal";
import { Commit } from "./commit";
import type { Database } from "./database";
import { isDiskFailure, isUniqueViolation, StorageFailure, WriteConflict } from "./errors";

/** A job may run twice, so it must change nothing outside its commit. Throwing rolls back all that it wrote. */
export type Job<T> = (commit: Commit) => T | Promise<T>;

interface Queued {
  job: Job<unknown>;
  resolve: (value: unknown) => void;
  reject: (error: unknown) => void;
}

const MAX_GROUP = 64;
/** Once a group has recorded this much, its other jobs are left for the next. */
const MAX_GROUP_BYTES = 1024 ** 2;
/** The next group may be slow, or be waiting for another server's lock. */
const LONGEST_HOLD_MS = 10;
const TRANSACTION_LIMITS = { maxWait: 10_000, timeout: 60_000 };

function classify(error: unknown): Error {
  if (error instanceof Refusal || error instanceof WriteConflict) return error;
  return isUniqueViolation(error) ? new WriteConflict({ cause: error }) : new StorageFailure(error);
}

/** The one writer of a process. It commits whatever has queued as one transaction, so they share one disk sync. */
export class Writer {
  /** By the monotonic clock. Null once a later commit has shown that the disk works. */
  diskFailedAt: number | null = null;
  private readonly queue: Queued[] = [];
  private readonly interludes: (() => Promise<void>)[] = [];
  private held: { send: () => void; timer: NodeJS.Timeout } | null = null;
  private draining: Promise<void> | null = null;

  constructor(
    private readonly database: Database,
    private readonly onCommit: (changes: Change[], changed: DecisionState[]) => void,
  ) {}

  /** Resolves only once the job is on disk. */
  write<T>(job: Job<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      this.queue.push({ job, resolve: resolve as Queued["resolve"], reject });
      this.draining ??= this.drain();
    });
  }

  /** Jobs queue up while it runs. */
  betweenCommits<T>(work: () => Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      this.interludes.push(() => work().then(resolve, reject));
      this.draining ??= this.drain();
    });
  }

  async idle(): Promise<void> {
    await this.draining;
  }

  private async drain(): Promise<void> {
    while (this.queue.length + this.interludes.length > 0) {
      // Requests that have already arrived get to join the group.
      await nextTurn();
      if (this.queue.length > 0) await this.commitGroup(this.queue.splice(0, MAX_GROUP));
      if (this.interludes.length > 0) await this.interludes.shift()?.();
    }
    this.releaseReplies();
    this.draining = null;
  }

  private async commitGroup(group: Queued[]): Promise<void> {
    const results: unknown[] = [];
    let jobAtFault = false;
    let committed: { changes: Change[]; commit: Commit };
    try {
      committed = await this.database.writeClient.$transaction(async (tx) => {
        const [head] = await this.database.lockHead(tx);
        if (!head) throw new Error("The chain has no head");
        const commit = new Commit(this.database, tx, head);
        jobAtFault = true;
        for (const { job } of group) {
          results.push(await job(commit));
          if (commit.bytes > MAX_GROUP_BYTES) this.queue.unshift(...group.splice(results.length));
        }
        const flushing = commit.flush();
        this.releaseReplies();
        const appended = await flushing;
        // A commit that fails may still have landed, so from here on nothing is run again.
        jobAtFault = false;
        return { changes: appended, commit };
      }, TRANSACTION_LIMITS);
    } catch (error) {
      if (isDiskFailure(error)) this.diskFailedAt = performance.now();
      if (jobAtFault && group.length > 1) await this.commitInHalves(group);
      else for (const { reject } of group) reject(classify(error));
      return;
    }
    if (committed.commit.provesDisk) this.diskFailedAt = null;
    for (const sequel of committed.commit.sequels) sequel();
    this.onCommit(committed.changes, [...committed.commit.changed.values()]);
    this.reply(() => group.forEach(({ resolve }, index) => resolve(results[index])));
  }

  /**
   * Replies bring new requests, which would take the thread just as the next group needs it, and then leave it idle
   * while PostgreSQL inserts. So when a group is waiting, they are held until its rows are on their way.
   */
  private reply(send: () => void): void {
    this.releaseReplies();
    if (this.queue.length === 0) return send();
    this.held = { send, timer: setTimeout(() => this.releaseReplies(), LONGEST_HOLD_MS) };
  }

  private releaseReplies(): void {
    clearTimeout(this.held?.timer);
    this.held?.send();
    this.held = null;
  }

  /** Narrows a failure down to the job that caused it, so that only that one fails. */
  private async commitInHalves(group: Queued[]): Promise<void> {
    const middle = group.length >> 1;
    await this.commitGroup(group.slice(0, middle));
    await this.commitGroup(group.slice(middle));
  }
}
