import { Refusal } from "@/lib/core/refusal";

export interface Allowance {
  limit: number;
  windowSeconds: number;
  /** What the caller is told when it runs out. */
  refusal: string;
}

/** Counts in fixed windows, in this server's memory. */
export class Throttle {
  private readonly windows = new Map<string, { count: number; endsAt: number }>();

  take(key: string, { limit, windowSeconds, refusal }: Allowance): void {
    const now = Date.now();
    let window = this.windows.get(key);
    if (!window || window.endsAt <= now) {
      window = { count: 0, endsAt: now + windowSeconds * 1000 };
      this.windows.set(key, window);
    }
    if (window.count >= limit) {
      const retryAfterSeconds = Math.ceil((window.endsAt - now) / 1000);
      throw new Refusal("rate_limited", `${refusal} Try again in ${retryAfterSeconds} seconds.`, { retryAfterSeconds });
    }
    window.count++;
  }

  giveBack(key: string): void {
    const window = this.windows.get(key);
    if (window && window.count > 0) window.count--;
  }

  forgetEnded(): void {
    const now = Date.now();
    for (const [key, { endsAt }] of this.windows) if (endsAt <= now) this.windows.delete(key);
  }
}
