// No message here quotes a URL or a header: either may hold a secret, and clients keep what the proxy prints.
import { unescape } from "node:querystring";
import { MASK } from "@/lib/contract/mask";
import { isLoopback } from "@/lib/core/actions/addresses";
import { HEADER_NAME } from "./mirrored-headers";

const SET_BY_PROXY = /^(mcp-.*|accept(-encoding)?|content-(type|length)|transfer-encoding|last-event-id)$/;
/** Shorter values, and a path's shorter parts, are ordinary words. */
const SHORTEST_SECRET = 6;
const SHORTEST_IN_PATH = 12;

type Environment = Record<string, string | undefined>;

export interface Address {
  /** Without a user or password, which have become a header. */
  url: URL;
  headers: Record<string, string>;
  /** Whether a secret would cross a network in the clear. */
  isExposed: boolean;
  hideSecrets(text: string): string;
}

/** Not `${NAME}`, which clients fill in themselves, and so put on the command line. */
function withVariable(text: string, env: Environment): string {
  return text.trim().replace(/(?<=^|\s)env:\s*(\w+)$/i, (_word, name: string) => {
    const value = env[name]?.trim();
    if (!value) throw new Error(`${name} is not set. Put it in the "env" of this server, in the client's settings.`);
    return value;
  });
}

function readHeader(given: string, env: Environment): [string, string] {
  const colon = given.indexOf(":");
  const name = given.slice(0, Math.max(0, colon)).trim().toLowerCase();
  if (!HEADER_NAME.test(name) || name === "env") throw new Error('Write each --header as "Name: value".');
  if (SET_BY_PROXY.test(name)) throw new Error(`The proxy sets the header ${name} itself.`);
  const value = withVariable(given.slice(colon + 1), env);
  if (!/^[\t -~]+$/.test(value)) throw new Error("A --header's value must be one line of ASCII, and not empty.");
  return [name, value];
}

function secretsIn(url: URL, headers: Record<string, string>): string[] {
  const values = [
    ...Object.values(headers).flatMap((value) => [value, ...value.split(/[\s;]+|=(?=[^=\s;])/).slice(1)]),
    ...url.search.split(/[?&]/).map((pair) => pair.slice(pair.indexOf("=") + 1)),
    ...url.pathname.split("/").filter(({ length }) => length >= SHORTEST_IN_PATH),
    url.username,
    url.password,
  ];
  return values
    .flatMap((value) => [value, unescape(value), encodeURIComponent(value)])
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1)])
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .sort((left, right) => right.length - left.length);
}

export function readAddress(givenUrl: string, givenHeaders: string[], env: Environment): Address {
  const typed = withVariable(givenUrl, env);
  if (/\s/.test(typed)) throw new Error("--url has a space in it. Take it out, or write it as %20.");
  const url = URL.parse(typed);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Error("--url must be https:// or http://, and then a valid host and port.");
  const headers = Object.fromEntries(givenHeaders.map((header) => readHeader(header, env)));
  if (Object.keys(headers).length < givenHeaders.length) throw new Error("Give each --header once.");
  const key = env.SAYSO_KEY?.trim();
  if (key && [url.href, ...Object.values(headers)].some((text) => text.includes(key)))
    throw new Error("SAYSO_KEY is for Sayso alone. Give the MCP server a credential of its own.");
  if (url.username || url.password)
    headers.authorization ??= `Basic ${Buffer.from(unescape(`${url.username}:${url.password}`)).toString("base64")}`;

  const secrets = secretsIn(url, headers);
  url.username = url.password = "";
  return {
    url,
    headers,
    isExposed: url.protocol === "http:" && secrets.length > 0 && !isLoopback(url.hostname),
    hideSecrets: (text) => secrets.reduce((hidden, secret) => hidden.replaceAll(secret, MASK), text),
  };
}
