import type { Decision } from "@/lib/contract/decision";
import type { AskOptions } from "@/lib/sdk/client";
import { interruptibly } from "./interrupts";

const CLEAR_LINE = "\r\x1b[K";

/** Text from agents and people, with control characters spelled out so that it cannot drive the terminal. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, (mark) => `\\u{${mark.charCodeAt(0).toString(16)}}`);
}

/** Standard output is kept for data, so everything addressed to the person goes to standard error. */
export function tell(text: string): void {
  console.error(printable(text));
}

/** Runs a wait for a person: shows the link and, on a terminal, a clock. An interrupt withdraws the request. */
export async function waitInTerminal<T>(work: (options: AskOptions) => Promise<T>): Promise<T> {
  let clock: NodeJS.Timeout | undefined;
  const onPending = ({ verdict, url }: Decision): void => {
    tell(`${verdict.message}\nWaiting for an answer: ${url}`);
    if (!process.stderr.isTTY) return;
    const startedAt = Date.now();
    clock = setInterval(() => process.stderr.write(CLEAR_LINE + statusLine(Date.now() - startedAt)), 1000);
  };
  try {
    return await interruptibly((signal) => work({ signal, onPending }));
  } finally {
    clearInterval(clock);
    if (clock) process.stderr.write(CLEAR_LINE);
  }
}

function statusLine(elapsedMs: number): string {
  const seconds = Math.round(elapsedMs / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}  Ctrl+C withdraws the request`;
}
