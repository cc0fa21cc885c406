import { isIP } from "node:net";
import type { Context } from "hono";
import type { ApiEnv } from "./api-env";
import type { App } from "./app";

/** One subscriber has a whole /64, so its addresses count as one. */
function networkOf(ipv6: string): string {
  const [head = [], tail = []] = ipv6.split("::").map((half) => half.split(":").filter(Boolean));
  const groups = [...head, ...Array<string>(Math.max(0, 8 - head.length - tail.length)).fill("0"), ...tail];
  return `${groups
    .slice(0, 4)
    .map((group) => parseInt(group, 16).toString(16))
    .join(":")}::/64`;
}

/** Some proxies add the port, and a dual-stack socket writes IPv4 as IPv6. */
function bare(address: string): string {
  return address
    .trim()
    .replace(/^\[(.*)\](:\d+)?$/, "$1")
    .replace(/^(?:::ffff:)?(\d+(?:\.\d+){3})(:\d+)?$/i, "$1");
}

/** Each proxy appends the address that it saw, so whatever stands before their entries is the client's own claim. */
export function clientAddress(socketAddress: string, forwardedFor: string | undefined, proxies: number): string {
  const forwarded = bare((proxies > 0 && forwardedFor?.split(",").at(-proxies)) || "");
  const address = isIP(forwarded) ? forwarded : bare(socketAddress);
  return isIP(address) === 6 ? networkOf(address) : address;
}

export function addressOf({ config }: App, http: Context<ApiEnv>): string {
  const socketAddress = http.env?.incoming?.socket.remoteAddress ?? "unknown";
  return clientAddress(socketAddress, http.req.header("x-forwarded-for"), config.proxies);
}
