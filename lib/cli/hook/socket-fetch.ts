// Node's HTTP client takes a tenth of a hook's whole time to warm up for its one request. So plain HTTP, which is how a
// server on the same machine is reached, goes straight over a socket that the server then closes.
import { nodeFetch } from "@/lib/cli/node-fetch";
import type { Fetch } from "@/lib/sdk/connection";

type Reply = Awaited<ReturnType<Fetch>>;

/** A server that refuses a larger one might close before all is sent, and the refusal would then look like an outage. */
const LONGEST_BODY = 16 * 1024;

/** Undefined if it was cut short. */
function joinChunks(bytes: Buffer): Buffer | undefined {
  const chunks: Buffer[] = [];
  for (let at = 0; ;) {
    const start = bytes.indexOf("\r\n", at) + 2;
    const size = start < 2 ? NaN : parseInt(bytes.toString("latin1", at, start), 16);
    if (!(size > 0)) return size === 0 ? Buffer.concat(chunks) : undefined;
    chunks.push(bytes.subarray(start, start + size));
    at = start + size + 2;
  }
}

/** Undefined for all but a whole, final reply. */
function parseReply(bytes: Buffer): Reply | undefined {
  const headEnd = bytes.indexOf("\r\n\r\n");
  const [first = "", ...lines] = bytes.toString("latin1", 0, Math.max(0, headEnd)).split("\r\n");
  const status = first.startsWith("HTTP/1.") ? Number(first.split(" ")[1]) : NaN;
  const get = (name: string): string | null =>
    lines
      .find((line) => line.toLowerCase().startsWith(`${name}:`))
      ?.slice(name.length + 1)
      .trim() ?? null;
  const rest = bytes.subarray(headEnd + 4);
  const body = get("transfer-encoding") === null ? rest : joinChunks(rest);
  if (!(status >= 200) || !body || body.length < Number(get("content-length"))) return undefined;
  return { status, headers: { get }, text: async () => body.toString() };
}

export const socketFetch: Fetch = (url, init) => {
  const { protocol, host, hostname, port, pathname, search } = new URL(url);
  const { method, headers, body = "", signal } = init;
  if (protocol !== "http:" || body.length > LONGEST_BODY) return nodeFetch(url, init);
  const fields = Object.entries({ host, connection: "close", "content-length": Buffer.byteLength(body), ...headers });
  const head = [`${method} ${pathname}${search} HTTP/1.1`, ...fields.map((field) => field.join(": "))];
  return new Promise((resolve, reject) => {
    const address = hostname.startsWith("[") ? hostname.slice(1, -1) : hostname;
    const socket = process.getBuiltinModule("net").connect(Number(port || 80), address);
    const received: Buffer[] = [];
    const finish = (error: unknown = new Error("the reply is not whole, or not HTTP")): void => {
      const reply = parseReply(Buffer.concat(received));
      if (reply) resolve(reply);
      else reject(error);
    };
    signal.addEventListener("abort", () => socket.destroy(signal.reason));
    socket.on("data", (chunk) => received.push(chunk));
    socket.on("error", finish).on("end", finish);
    socket.write(`${head.join("\r\n")}\r\n\r\n${body}`);
  });
};
