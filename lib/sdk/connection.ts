import { isObject } from "./is-object";
import type { Problem } from "@/lib/contract/problem";
import { messageOf, SaysoError } from "./errors";

export const DEFAULT_URL = "http://127.0.0.1:4100";

const DEFAULT_RETRY_SECONDS = 60;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 3000;
/** How long the server may take beyond the wait that was asked of it, before the connection counts as dead. */
const REPLY_MS = 15_000;
const PASSING_STATUSES = [408, 429, 502, 503, 504];

/** The part of `fetch` that the SDK uses. */
export type Fetch = (
  url: string,
  init: { method: string; headers: Record<string, string>; body?: string; signal: AbortSignal },
) => Promise<{ status: number; headers: { get(name: string): string | null }; text(): Promise<string> }>;

export interface ConnectionOptions {
  /** `SAYSO_URL`, else `http://127.0.0.1:4100`. */
  url?: string;
  /** An agent's key. `SAYSO_KEY` by default. */
  key?: string;
  /** How long to keep trying while the server is unreachable or busy. 60 by default. */
  retrySeconds?: number;
  fetch?: Fetch;
}

export interface ApiRequest {
  method: "GET" | "POST" | "PUT";
  /** Under `/api/v1`. */
  path: string;
  body?: unknown;
  waitSeconds?: number;
  idempotencyKey?: string;
  /** The time, in milliseconds since 1970, to keep trying until, if that is later than the usual. */
  retryUntil?: number;
  /** A repeat could do more than the first did, so none is sent after a reply that may have been lost. */
  isOnce?: boolean;
  signal?: AbortSignal;
}

type Attempt<Reply> = { reply: Reply } | { error: SaysoError; isPassing: boolean; retryAfterMs?: number };

/** Sends requests, and repeats those that fail for a passing reason. */
export class Connection {
  readonly #url: string;
  readonly #key: string;
  readonly #retryMs: number;
  readonly #fetch: Fetch;

  constructor(options: ConnectionOptions) {
    const environment = globalThis.process?.env ?? {};
    this.#url = serverUrl(options.url ?? environment.SAYSO_URL);
    this.#key = (options.key ?? environment.SAYSO_KEY ?? "").trim();
    this.#retryMs = (options.retrySeconds ?? DEFAULT_RETRY_SECONDS) * 1000;
    this.#fetch = options.fetch ?? ((url, init) => fetch(url, init));
    if (!this.#key) {
      throw new SaysoError("not_configured", "No key. Set SAYSO_KEY to one from `sayso key create --agent NAME`.");
    }
    if (!/^[!-~]+$/.test(this.#key)) {
      throw new SaysoError("not_configured", "The key holds a space or a character that no key has. Copy it again.");
    }
  }

  async send<Reply>(call: ApiRequest): Promise<Reply> {
    const body = call.body === undefined ? undefined : JSON.stringify(call.body, refuseHidden);
    let giveUpAt: number | undefined;
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
      call.signal?.throwIfAborted();
      const attempt = await this.#attempt<Reply>(call, body);
      if ("reply" in attempt) return attempt.reply;
      call.signal?.throwIfAborted();

      giveUpAt ??= Math.max(Date.now() + this.#retryMs, call.retryUntil ?? 0);
      // The jitter keeps a restarted server from getting every waiter back at once.
      const delayMs = attempt.retryAfterMs ?? pauseMs * (0.5 + Math.random() / 2);
      if (!attempt.isPassing || Date.now() + delayMs > giveUpAt) throw attempt.error;
      await pause(delayMs, call.signal);
    }
  }

  async #attempt<Reply>(call: ApiRequest, body: string | undefined): Promise<Attempt<Reply>> {
    const { method, path, waitSeconds = 0, idempotencyKey, signal } = call;
    const headers: Record<string, string> = { authorization: `Bearer ${this.#key}` };
    if (body !== undefined) headers["content-type"] = "application/json";
    if (idempotencyKey !== undefined) headers["idempotency-key"] = idempotencyKey;

    const attempt = new AbortController();
    const abort = (): void => attempt.abort(new Error("no reply in time"));
    const timer = setTimeout(abort, waitSeconds * 1000 + REPLY_MS);
    signal?.addEventListener("abort", abort);
    try {
      const url = `${this.#url}/api/v1${path}${waitSeconds > 0 ? `?wait=${waitSeconds}` : ""}`;
      const response = await this.#fetch(url, { method, headers, body, signal: attempt.signal });
      return this.#read(response.status, await response.text(), response.headers.get("retry-after"));
    } catch (error) {
      const cause = messageOf((error instanceof Error && error.cause) || error) || "no connection";
      return {
        error: new SaysoError("unreachable", `Cannot reach Sayso at ${this.#url} (${cause}).`),
        isPassing: !call.isOnce,
      };
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }

  #read<Reply>(status: number, text: string, retryAfter: string | null): Attempt<Reply> {
    const reply = parseObject(text);
    if (reply && status >= 200 && status < 300) return { reply: reply as Reply };

    const problem =
      typeof reply?.code === "string" && typeof reply.detail === "string" ? (reply as Problem) : undefined;
    const error = problem
      ? new SaysoError(problem.code, problem.detail, problem)
      : new SaysoError("bad_response", `${this.#url} answered ${status}, and not as Sayso does. Check the address.`);
    return { error, isPassing: PASSING_STATUSES.includes(status), retryAfterMs: parseRetryAfter(retryAfter) };
  }
}

/** The server's address in one spelling, without a closing slash. */
export function serverUrl(typed: string | undefined): string {
  const url = typed?.trim() || DEFAULT_URL;
  // It is never quoted, since it may hold a password, or be the key in the wrong place.
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new SaysoError("not_configured", `The URL given is not a server's address. Write it like ${DEFAULT_URL}.`);
  const { href, username, password } = new URL(url);
  if (username || password)
    throw new SaysoError("not_configured", "The server's address cannot hold a user name or a password.");
  return href.replace(/\/+$/, "");
}

function refuseHidden(key: string, value: unknown): unknown {
  if (isHidden(value)) throw new TypeError(`"${key}" is ${String(value)}, which JSON cannot show to a person.`);
  return value;
}

/** JSON turns NaN into `null`, and a Map, a RegExp or a Blob into `{}`: a person would not see what runs. */
function isHidden(value: unknown): boolean {
  if (typeof value === "number") return !Number.isFinite(value);
  if (value instanceof Map || value instanceof Set) return true;
  if (!isObject(value) || ArrayBuffer.isView(value)) return false;
  return Object.prototype.toString.call(value) !== "[object Object]" && Object.keys(value).length === 0;
}

function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function parseRetryAfter(header: string | null): number | undefined {
  if (!header) return undefined;
  const delayMs = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return delayMs > 0 ? delayMs : undefined;
}

/** Ends early on abort. */
export function pause(delayMs: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", finish);
      resolve();
    };
    const timer = setTimeout(finish, delayMs);
    signal?.addEventListener("abort", finish);
  });
}
