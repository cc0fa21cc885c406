/** Timers, ours and the clients', overflow soon after 24 days. */
export const MAX_HOOK_SECONDS = 20 * 24 * 60 * 60;

/** Time to withdraw the request and refuse, before the client stops waiting and runs the tool. */
const MARGIN_SECONDS = 10;
const ORPHAN_CHECK_MS = 2000;

/** When a hook must stop waiting. The client's clock began when it started this process. */
export class Deadline {
  readonly #controller = new AbortController();
  /** Aborts while there is still time to withdraw the request. */
  readonly signal = this.#controller.signal;
  /** Rejects at the last moment, in case even withdrawing hangs. */
  readonly lastMoment: Promise<never>;

  constructor(timeoutSeconds: number) {
    const tooLate = new Error("Nobody answered in time, so the request was withdrawn.");
    const marginMs = Math.min(MARGIN_SECONDS, timeoutSeconds / 2) * 1000;
    const remainingMs = (timeoutSeconds - process.uptime()) * 1000;
    setTimeout(() => this.#controller.abort(tooLate), Math.max(0, remainingMs - marginMs));
    this.lastMoment = new Promise((_, reject) => setTimeout(reject, Math.max(0, remainingMs - marginMs / 3), tooLate));
  }

  /** A client that is killed sends no signal, and its card would wait for an answer that nobody collects. */
  endIfOrphaned(): void {
    const parent = process.ppid;
    const abort = (): void => this.#controller.abort(new Error("The agent has gone."));
    process.stderr.on("error", abort);
    // A shell may stand between the two and outlive the client, but then writing fails.
    setInterval(() => (process.ppid === parent ? process.stderr.write(" ") : abort()), ORPHAN_CHECK_MS);
  }
}
