export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export class Interrupted extends Error {
  constructor(readonly signal: NodeJS.Signals) {
    super("Interrupted. The request was withdrawn.");
  }
}

/** Runs `work` with a signal that aborts, with `Interrupted`, when this process is told to stop. */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => controller.abort(new Interrupted(signal));
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  }
}

/** The exit code that a shell gives a process that this signal ended. */
export function exitCodeOf(signal: NodeJS.Signals): number {
  return 128 + process.getBuiltinModule("os").constants.signals[signal];
}
