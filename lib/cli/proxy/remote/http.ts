// Not `fetch`, which gives up on a reply after five minutes and cannot say whether a failed request left this machine.
import { type IncomingMessage, request as requestHttp } from "node:http";
import { request as requestHttps } from "node:https";
import type { Address } from "./address";
import { locationOf, NotDelivered, notHttp, redirection, unreachable } from "./failures";

const MAX_REDIRECTS = 3;
const DISCARD_MS = 1000;
const OWN_HEADERS = { "user-agent": "sayso-mcp-proxy", "accept-encoding": "identity" };

export interface HttpRequest {
  method: "GET" | "POST" | "DELETE";
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
}

export function postOf(body: string, headers: Record<string, string>): Omit<HttpRequest, "signal"> {
  const types = { accept: "application/json, text/event-stream", "content-type": "application/json" };
  return { method: "POST", headers: { ...headers, ...types }, body };
}

function requestOnce(url: URL, { body, ...options }: HttpRequest): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const isSecure = url.protocol === "https:";
    let isConnected = false;
    const outgoing = (isSecure ? requestHttps : requestHttp)(url, options, resolve);
    outgoing
      .on("socket", (socket) => {
        if (outgoing.reusedSocket) isConnected = true;
        else socket.once(isSecure ? "secureConnect" : "connect", () => (isConnected = true));
      })
      .on("error", (error: NodeJS.ErrnoException) => {
        if (!isConnected) reject(unreachable(url, error.code));
        else reject(error.code?.startsWith("HPE_") ? notHttp(url) : error);
      })
      .on("close", () => reject(notHttp(url)))
      .end(body);
  });
}

/** A body that ends soon leaves its connection fit to use again. One that goes on is cut off. */
export function discard(response: IncomingMessage): void {
  const timer = setTimeout(() => response.destroy(), DISCARD_MS).unref();
  response.once("close", () => clearTimeout(timer)).resume();
}

/** Follows a redirect only within the origin, which alone may see the credential. No address is sent the request twice. */
export async function exchange(address: Address, request: HttpRequest): Promise<IncomingMessage> {
  const headers = { ...OWN_HEADERS, ...address.headers, ...request.headers };
  const tried: string[] = [];
  for (let { url } = address; ;) {
    request.signal.throwIfAborted();
    const response = await requestOnce(url, { ...request, headers });
    if (response.statusCode !== 307 && response.statusCode !== 308) return response;
    discard(response);
    tried.push(url.pathname + url.search);
    const next = locationOf(response, url);
    if (next?.origin !== url.origin) throw new NotDelivered(redirection(url, next));
    if (tried.length > MAX_REDIRECTS || tried.includes(next.pathname + next.search))
      throw new NotDelivered(`${url.host} redirects in a circle, or too many times.`);
    url = next;
  }
}

export function isAccepted({ statusCode = 0 }: IncomingMessage): boolean {
  return statusCode >= 200 && statusCode < 300;
}

export function isEventStream(response: IncomingMessage): boolean {
  return isAccepted(response) && /^text\/event-stream/i.test(response.headers["content-type"] ?? "");
}
