// Why a remote server gave no reply, in words that are safe for the model, the log and the record.
import { type IncomingMessage, STATUS_CODES } from "node:http";
import { DROPPED, MAY_HAVE_RUN } from "@/lib/cli/proxy/outcome";
import type { Address } from "./address";
import type { Session } from "./session";

const WRONG_ADDRESS = "Is --url its Streamable HTTP address?";
const UNKNOWN_AUTHORITY = /SELF_SIGNED|ISSUER|LEAF_SIGNATURE/;

/** The server has not acted on the request. */
export class NotDelivered extends Error {}

/** The server may have acted on the request. */
export class Unanswered extends Error {}

export function isUnauthorized({ statusCode }: IncomingMessage): boolean {
  return statusCode === 401 || statusCode === 403;
}

/** For a connection that was never made. Node's own message can quote the URL, so only its code is used. */
export function unreachable({ host }: URL, code = "no cause given"): Error {
  if (UNKNOWN_AUTHORITY.test(code))
    return new NotDelivered(
      `${host} has a certificate from an unknown authority (${code}). To trust one, name its file in NODE_EXTRA_CA_CERTS.`,
    );
  if (code === "ERR_TLS_CERT_ALTNAME_INVALID") return new NotDelivered(`${host} has a certificate for another name.`);
  if (code.includes("CERT")) return new NotDelivered(`${host} has a certificate that is not valid (${code}).`);
  if (code === "EPROTO") return new NotDelivered(`${host} would not start TLS. Does it serve https:// on that port?`);
  return new NotDelivered(`${host} could not be reached (${code}).`);
}

export function notHttp({ host }: URL): Error {
  return new Unanswered(`${host} did not answer in HTTP. ${WRONG_ADDRESS}`);
}

/** Only the origin is named, since the rest of an address may be a secret. */
export function redirection(from: URL, to: URL | null): string {
  if (!to || to.origin === "null") return `${from.host} redirects to no web address. ${WRONG_ADDRESS}`;
  if (to.origin === from.origin) return `${from.host} redirects to another of its pages. ${WRONG_ADDRESS}`;
  return `${from.host} redirects to ${to.origin}. If you trust that, give it as --url.`;
}

export function locationOf({ headers: { location } }: IncomingMessage, from: URL): URL | null {
  return location ? URL.parse(location, from.href) : null;
}

export function failureOf(response: IncomingMessage, { url, headers }: Address, session: Session | undefined): Error {
  const { statusCode = 0 } = response;
  const answered = `${url.host} answered HTTP ${statusCode} (${STATUS_CODES[statusCode] ?? "unknown"})`;
  if (isUnauthorized(response)) {
    const advice =
      Object.keys(headers).length > 0
        ? "it refuses the credential, which may have expired or lack a permission."
        : 'it wants a credential. Give one with --header "Authorization: Bearer env:NAME".';
    return new NotDelivered(`${answered}: ${advice} The proxy does not support OAuth sign-in.`);
  }
  // Such a redirect may follow a request that has run, and a gateway says 5xx of one that it has passed on.
  if (statusCode < 400) return new Unanswered(`${answered}. ${redirection(url, locationOf(response, url))}`);
  if (statusCode >= 500) return new Unanswered(`${answered}.`);
  if (statusCode === 404)
    return new Unanswered(`${answered}. ${session?.id ? "The session has ended." : WRONG_ADDRESS}`);
  return new NotDelivered(`${answered}.${statusCode === 405 ? ` ${WRONG_ADDRESS}` : ""}`);
}

export function noReplyIn({ headers }: IncomingMessage, { url }: Address): Error {
  const isPage = /html/i.test(headers["content-type"] ?? "");
  return new Unanswered(`${url.host} gave ${isPage ? "a web page and " : ""}no MCP reply. ${WRONG_ADDRESS}`);
}

export function explain(error: unknown, isCall: boolean): string {
  if (error instanceof NotDelivered) return `${isCall ? "Not run. " : ""}${error.message}`;
  const cause = error instanceof Unanswered ? error.message : DROPPED;
  return isCall ? `${cause} ${MAY_HAVE_RUN}` : cause;
}
