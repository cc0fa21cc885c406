// The official client's transport parses and rewrites each message, which rounds long numbers. Here lines stay text.
import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { tell } from "@/lib/cli/terminal";
import type { Json } from "@/lib/contract/json";
import type { Gate } from "@/lib/cli/proxy/gate";
import { objectIn, parseLine, REVISION_KEY, setIn } from "@/lib/cli/proxy/lines";
import type { Address } from "./address";
import { explain, failureOf, NotDelivered, Unanswered } from "./failures";
import { discard, exchange, type HttpRequest, isAccepted, postOf } from "./http";
import { lineForClient, type Message, asMessage } from "./messages";
import { mirroredHeaders } from "./mirrored-headers";
import { headersOf, type Session } from "./session";
import { Streams } from "./streams";

/** For a ping, and for ending the session. */
const ERRAND_MS = 5000;
/** The protocol says 404 for a session that has ended, and many servers say 400. */
const MAY_MEAN_EXPIRY = [400, 404];
/** Their replies come only when the server stops. */
const ENDLESS = ["subscriptions/listen", "events/stream"];
const INITIALIZED = '{"jsonrpc":"2.0","method":"notifications/initialized"}';
const TOOLS_CHANGED = '{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}';

interface Posted {
  response: IncomingMessage;
  /** The one that the message was sent in. */
  session?: Session;
}

/** Carries the gate's lines to a Streamable HTTP server, and the server's back. */
export class RemoteServer {
  readonly #closed = new AbortController();
  /** What stops each request that has no reply yet, and its id. */
  readonly #requests = new Map<AbortController, Json>();
  readonly #unfinished = new Set<Promise<void>>();
  readonly #streams: Streams;
  #session: Session | undefined;
  /** Of the latest request that named its own, for the notifications that do not. */
  #revision: string | undefined;
  /** Requests may overtake each other, but none the handshake. */
  #handshake: Promise<unknown> = Promise.resolve();
  #renewal: Promise<void> | undefined;

  constructor(
    private readonly address: Address,
    private readonly gate: Pick<Gate, "fromServer" | "lose" | "schemaOf">,
    untilClientReads: () => Promise<unknown>,
  ) {
    this.#streams = new Streams(address, async (message, session) => {
      this.#hear(message, session);
      await untilClientReads();
    });
  }

  send(line: string): void {
    const body = objectIn(parseLine(line));
    const { id = null, method } = body;
    // It answers what an earlier session asked, or what the server has withdrawn.
    if (method === undefined && this.#session && !this.#session.asked.delete(id)) return;
    if (method === "notifications/cancelled") {
      for (const [stop, requestId] of this.#requests) if (requestId === objectIn(body.params).requestId) stop.abort();
      // Without a handshake, closing the request's stream is the cancellation.
      if (!this.#session) return;
    }
    const sending = this.#deliver({ line, body });
    if (method === "initialize" || method === "notifications/initialized") this.#handshake = sending;
    if (ENDLESS.includes(String(method))) return;
    this.#unfinished.add(sending);
    void sending.then(() => this.#unfinished.delete(sending));
  }

  async untilAnswered(): Promise<void> {
    while (this.#unfinished.size > 0) await Promise.all(this.#unfinished);
  }

  async close(): Promise<void> {
    this.#closed.abort();
    for (const stop of this.#requests.keys()) stop.abort();
    this.#session?.ended.abort();
    if (this.#session?.id) await this.#errand({ method: "DELETE", headers: headersOf(this.#session) });
  }

  #hear(message: Message, session?: Session): void {
    const { id, method, params } = message.body;
    if (id !== undefined && method !== undefined) {
      if (session?.ended.signal.aborted) return;
      // A request in the middle of a handshake belongs to no session yet.
      (session ?? this.#session)?.asked.add(id);
    }
    if (method === "notifications/cancelled") session?.asked.delete(objectIn(params).requestId ?? null);
    this.gate.fromServer(lineForClient(message, this.address));
  }

  /** It never throws: a request ends with its reply, or with the reason that there is none. */
  async #deliver(message: Message): Promise<void> {
    const { id, method } = message.body;
    const isRequest = id !== undefined && method !== undefined;
    const stop = isRequest ? new AbortController() : this.#closed;
    if (this.#closed.signal.aborted) return;
    if (isRequest) this.#requests.set(stop, id);
    try {
      // A server may ping in the middle of the handshake, and wait for the reply.
      if (method !== undefined) await this.#handshake;
      if (method === "initialize") return this.#hear(await this.#open(message.line, stop.signal));
      const { response, session } = await this.#post(message, stop.signal);
      if (isRequest) return this.#hear(await this.#streams.replyIn(response, id, session, stop.signal));
      discard(response);
      if (!isAccepted(response)) throw failureOf(response, this.address, session);
      if (method === "notifications/initialized") this.#listen();
    } catch (error) {
      if (stop.signal.aborted) return;
      const cause = explain(error, method === "tools/call");
      // A client tries this one on every server, and takes a refusal to mean an older revision.
      if (method !== "server/discover") tell(`Sayso: ${cause}`);
      if (isRequest) this.gate.lose(id, cause);
    } finally {
      // A reply that was left unread would keep its connection, and so the process, alive.
      if (this.#requests.delete(stop)) stop.abort();
    }
  }

  async #post({ line, body }: Message, signal: AbortSignal): Promise<Posted> {
    const { method } = body;
    const params = objectIn(body.params);
    const isCall = method === "tools/call";
    const named = objectIn(params._meta)[REVISION_KEY];
    if (typeof named === "string") this.#revision = named;
    if (this.#revision && typeof method === "string" && (named !== undefined || !this.#session)) {
      const schema = isCall ? await this.gate.schemaOf(String(params.name), params._meta) : undefined;
      const headers = { "mcp-protocol-version": this.#revision, ...mirroredHeaders(method, params, schema) };
      return { response: await exchange(this.address, { ...postOf(line, headers), signal }) };
    }

    const post = async (): Promise<Posted> => {
      const session = this.#session;
      return { session, response: await exchange(this.address, { ...postOf(line, headersOf(session)), signal }) };
    };
    // A session may well end while a person thinks. That is found out first, since a call is never sent twice.
    if (isCall) return this.#renewIfEnded(this.#session).then(post);
    const posted = await post();
    if (method === undefined || body.id === undefined || !MAY_MEAN_EXPIRY.includes(posted.response.statusCode ?? 0))
      return posted;
    await this.#renewIfEnded(posted.session);
    return this.#session === posted.session ? posted : post();
  }

  /** Gives the reply to this `initialize`. */
  async #open(opening: string, signal: AbortSignal): Promise<Message> {
    const response = await exchange(this.address, { ...postOf(opening, {}), signal });
    const reply = await this.#streams.replyIn(response, objectIn(parseLine(opening)).id, undefined, signal);
    const revision = objectIn(reply.body.result).protocolVersion;
    if (typeof revision !== "string") return reply;
    this.#endSession();
    const id = response.headers["mcp-session-id"]?.toString();
    this.#session = { opening, id, revision, ended: new AbortController(), asked: new Set() };
    return reply;
  }

  /** The next session numbers its requests afresh, so a late answer to one of these would be taken for another's. */
  #endSession(): void {
    this.#session?.ended.abort();
    for (const requestId of this.#session?.asked ?? []) {
      const params = { requestId, reason: "The session has ended." };
      this.#hear(asMessage({ jsonrpc: "2.0", method: "notifications/cancelled", params }), this.#session);
    }
  }

  async #renewIfEnded(session: Session | undefined): Promise<void> {
    if (!session?.id) return;
    const ping = JSON.stringify({ jsonrpc: "2.0", id: `sayso-${randomUUID()}`, method: "ping" });
    const status = await this.#errand(postOf(ping, headersOf(session)));
    if (MAY_MEAN_EXPIRY.includes(status) && this.#session === session && !this.#renewal) {
      this.#renewal = this.#renew(session).finally(() => (this.#renewal = undefined));
      this.#handshake = this.#renewal.catch(() => undefined);
    }
    await this.#renewal;
  }

  /** The client cannot be told to start again, so its handshake is repeated for it. */
  async #renew({ opening }: Session): Promise<void> {
    const { signal } = this.#closed;
    try {
      const { result } = (await this.#open(setIn(opening, ["id"], `sayso-${randomUUID()}`), signal)).body;
      if (!result) throw new Unanswered("The server refused.");
      discard(await exchange(this.address, { ...postOf(INITIALIZED, headersOf(this.#session)), signal }));
      this.#listen();
      if (objectIn(objectIn(objectIn(result).capabilities).tools).listChanged) this.gate.fromServer(TOOLS_CHANGED);
    } catch (error) {
      throw new NotDelivered(`The session has ended, and no new one could be started. ${explain(error, false)}`);
    }
  }

  /** Gives the status, or 0 if none came in time. */
  async #errand(request: Omit<HttpRequest, "signal">): Promise<number> {
    try {
      const response = await exchange(this.address, { ...request, signal: AbortSignal.timeout(ERRAND_MS) });
      discard(response);
      return response.statusCode ?? 0;
    } catch {
      return 0;
    }
  }

  #listen(): void {
    if (!this.#session || this.#closed.signal.aborted) return;
    this.#streams
      .listen(this.#session)
      .catch((error: unknown) => tell(`Sayso: ${explain(error, false)} Its notifications are no longer heard.`));
  }
}
