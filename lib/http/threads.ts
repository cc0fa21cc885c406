import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import { Lanes } from "./lanes";
import { outputOf, type TaskOrder, type TaskReport } from "./tasks";

const MOST_THREADS = 4;
/** A thread takes tens of megabytes, and most servers need one rarely. */
const IDLE_MS = 15_000;
/** Taking in a large result holds the main thread, and so does committing it. Other requests pass in between. */
const SLOW_MS = 250;
const REST_MS = 50;
/** Just under the main thread's, so that whatever is too deep for a replay there is refused here. */
const STACK_MB = 1.1;

/** Threads that are started when needed. A caller has one task among them at a time, so the others are left free. */
export class Threads {
  private readonly inPool = pLimit(MOST_THREADS);
  private readonly lanes = new Lanes();
  private readonly idle = new Map<Worker, NodeJS.Timeout>();

  constructor(private readonly script: URL) {}

  run(caller: string, order: TaskOrder): Promise<unknown> {
    return this.lanes.run(caller, () => this.inPool(() => this.runNow(order)));
  }

  private async runNow(order: TaskOrder): Promise<unknown> {
    const startedAt = performance.now();
    const thread = this.takeThread();
    try {
      thread.postMessage(order);
    } catch (error) {
      this.putBack(thread);
      throw error;
    }
    // A thread that throws or runs out of memory ends, and fails this task alone.
    const [report] = (await once(thread, "message")) as [TaskReport];
    this.putBack(thread);
    if (performance.now() - startedAt > SLOW_MS) await sleep(REST_MS);
    return outputOf(report);
  }

  private takeThread(): Worker {
    const [thread, timer] = [...this.idle].at(-1) ?? [];
    if (!thread) return new Worker(this.script, { resourceLimits: { stackSizeMb: STACK_MB } });
    clearTimeout(timer);
    this.idle.delete(thread);
    return thread;
  }

  private putBack(thread: Worker): void {
    const end = (): void => {
      this.idle.delete(thread);
      void thread.terminate();
    };
    this.idle.set(thread, setTimeout(end, IDLE_MS));
  }
}
