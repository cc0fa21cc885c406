import type { IncomingMessage } from "node:http";
import { setTimeout } from "node:timers/promises";
import type { Json } from "@/lib/contract/json";
import { objectIn, parseLine } from "@/lib/cli/proxy/lines";
import { DROPPED } from "@/lib/cli/proxy/outcome";
import type { Address } from "./address";
import { failureOf, isUnauthorized, noReplyIn, NotDelivered, Unanswered } from "./failures";
import { discard, exchange, isAccepted, isEventStream } from "./http";
import { isMessage, type Message, asMessage, messagesIn, type StreamPlace, textsIn } from "./messages";
import { headersOf, type Session } from "./session";

const RETRY_MS = { least: 100, usual: 1000, backedOff: 30_000, most: 3_600_000 };
const RESUME_TRIES = 3;

/** 409 is for a stream whose end the server has not noticed yet. */
function isLasting(status = 500): boolean {
  return status < 500 && status !== 409 && status !== 429;
}

function pause({ retryMs = RETRY_MS.usual }: StreamPlace, failures: number, signal: AbortSignal): Promise<void> {
  const asked = Math.min(Math.max(retryMs, RETRY_MS.least), RETRY_MS.most);
  return setTimeout(Math.max(asked, Math.min(asked * 2 ** failures, RETRY_MS.backedOff)), undefined, { signal });
}

/** Reads what a server sends. A stream that breaks is taken up again, if the server numbers its events. */
export class Streams {
  constructor(
    private readonly address: Address,
    /** Takes every message but a reply that is waited for. No more is read until it has. */
    private readonly hear: (message: Message, session: Session | undefined) => Promise<void>,
  ) {}

  /** The reply to the request `id`, which the server answered with `first`. */
  async replyIn(
    first: IncomingMessage,
    id: Json | undefined,
    session: Session | undefined,
    signal: AbortSignal,
  ): Promise<Message> {
    if (!isAccepted(first)) return this.#refusalIn(first, id, session);
    const isReply = ({ body }: Message): boolean => body.method === undefined && body.id === id;
    const place: StreamPlace = {};
    let response: IncomingMessage | undefined = first;
    for (let failures = 0; failures < RESUME_TRIES; failures = response ? 0 : failures + 1) {
      const reply = response && (await this.#relay(response, session, place, isReply));
      if (reply) return reply;
      if (first.complete && !isEventStream(first)) throw noReplyIn(first, this.address);
      if (!session || place.lastEventId === undefined) break;
      await pause(place, failures, signal);
      response = await this.#open(session, place, signal);
      if (response && !isEventStream(response)) response = undefined;
    }
    throw new Unanswered(DROPPED);
  }

  /** Hears what the server says of its own accord, for as long as it offers a stream for that. */
  async listen(session: Session): Promise<void> {
    const { signal } = session.ended;
    const place: StreamPlace = {};
    for (let failures = 0; !signal.aborted; failures++) {
      const response = await this.#open(session, place, signal);
      if (response && isEventStream(response)) {
        failures = 0;
        await this.#relay(response, session, place);
      } else if (isLasting(response?.statusCode)) return;
      await pause(place, failures, signal).catch(() => {});
    }
  }

  /** Reads until the end, or the message that is wanted. */
  async #relay(
    response: IncomingMessage,
    session: Session | undefined,
    place: StreamPlace,
    isWanted?: (message: Message) => boolean,
  ): Promise<Message | undefined> {
    for await (const text of textsIn(response, place)) {
      const messages = messagesIn(text);
      const wanted = isWanted && messages.find(isWanted);
      for (const message of messages) if (message !== wanted) await this.hear(message, session);
      if (wanted) return wanted;
    }
    return undefined;
  }

  /** The server's own error, if it gives one. Any other body is left out, since error pages quote URLs and headers. */
  async #refusalIn(response: IncomingMessage, id: Json | undefined, session: Session | undefined): Promise<Message> {
    const failure = failureOf(response, this.address, session);
    if (isUnauthorized(response)) throw failure;
    for await (const text of textsIn(response)) {
      const body = objectIn(parseLine(text));
      const error = objectIn(body.error);
      // A gateway's error can have the same shape, and must not hide that a call may have run.
      if (typeof error.code === "number" && (isMessage(body) || failure instanceof NotDelivered))
        return asMessage({ jsonrpc: "2.0", id: id ?? null, error });
    }
    throw failure;
  }

  /** A reply that is no stream is good only for its status. */
  async #open(
    session: Session,
    { lastEventId }: StreamPlace,
    signal: AbortSignal,
  ): Promise<IncomingMessage | undefined> {
    const headers = {
      ...headersOf(session),
      accept: "text/event-stream",
      ...(lastEventId && { "last-event-id": lastEventId }),
    };
    const response = await exchange(this.address, { method: "GET", headers, signal }).catch(() => undefined);
    if (response && !isEventStream(response)) discard(response);
    return response;
  }
}
