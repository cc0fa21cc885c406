import { SETTLING_EVENTS } from "@/lib/core/decision/events";
import type { Feed } from "@/lib/store/feed";

/** An agent that polls without holding a request open still counts as waiting for this long. */
const POLL_GRACE_MS = 15_000;

/** The requests that this server holds open. The feed wakes them, so none costs any database work while it waits. */
export class Waiters {
  private readonly wakers = new Map<string, Set<() => void>>();
  /** For each pending decision: until when its agent counts as waiting. */
  private readonly attendedUntil = new Map<string, number>();
  /** The decisions whose agents wait on other servers. */
  elsewhere = new Set<string>();

  constructor(feed: Feed, closing: AbortSignal) {
    feed.subscribe(({ type, decisionId }) => {
      if (decisionId === null || !SETTLING_EVENTS.includes(type)) return;
      this.attendedUntil.delete(decisionId);
      this.wake(decisionId);
    });
    closing.addEventListener("abort", () => this.wakers.forEach((_wakers, id) => this.wake(id)));
  }

  /** How many decisions have a request waiting. */
  get count(): number {
    return this.wakers.size;
  }

  /** Calls `wake` when the decision settles or the server closes. Returns the function that stops watching. */
  watch(id: string, wake: () => void): () => void {
    const wakers = this.wakers.get(id) ?? new Set();
    this.wakers.set(id, wakers.add(wake));
    return () => {
      if (wakers.delete(wake) && wakers.size === 0) this.wakers.delete(id);
    };
  }

  noteAgentWaiting(id: string, forMs = 0): void {
    this.attendedUntil.set(id, Date.now() + forMs + POLL_GRACE_MS);
  }

  isAgentWaiting(id: string): boolean {
    return (this.attendedUntil.get(id) ?? 0) > Date.now() || this.elsewhere.has(id);
  }

  /** The decisions whose agents wait on this server. */
  attended(): string[] {
    const now = Date.now();
    for (const [id, until] of this.attendedUntil) if (until <= now) this.attendedUntil.delete(id);
    return [...this.attendedUntil.keys()];
  }

  private wake(id: string): void {
    for (const wake of this.wakers.get(id) ?? []) wake();
  }
}
