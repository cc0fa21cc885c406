// The JSON-RPC messages in a server's HTTP reply.
import type { IncomingMessage } from "node:http";
import { createParser } from "eventsource-parser";
import type { Json, JsonObject } from "@/lib/contract/json";
import { MIB } from "@/lib/contract/limits";
import { isObject } from "@/lib/sdk/is-object";
import { objectIn, parseLine, setIn } from "@/lib/cli/proxy/lines";
import type { Address } from "./address";
import { Unanswered } from "./failures";
import { isEventStream } from "./http";

const MAX_MESSAGE_MIB = 32;

export interface Message {
  line: string;
  body: JsonObject;
}

/** Where an event stream has got to, so that it can be taken up again. */
export interface StreamPlace {
  lastEventId?: string;
  retryMs?: number;
}

export function isMessage(value: Json | undefined): value is JsonObject {
  return isObject(value) && value.jsonrpc === "2.0";
}

export function asMessage(body: JsonObject): Message {
  return { line: JSON.stringify(body), body };
}

/** In JSON a line break can only be white space. */
export function messagesIn(text: string): Message[] {
  const parsed = parseLine(text);
  if (Array.isArray(parsed)) return parsed.filter(isMessage).map(asMessage);
  return isMessage(parsed) ? [{ line: text.replace(/[\r\n]/g, ""), body: parsed }] : [];
}

/** Errors quote the request, and the model must not learn the credential from one. A good result is data, and stays whole. */
export function lineForClient({ line, body }: Message, { hideSecrets }: Address): string {
  const key = objectIn(body.result).isError === true ? "result" : "error";
  if (body[key] === undefined) return line;
  const masked = JSON.stringify(body[key], (_key, value: Json) =>
    typeof value === "string" ? hideSecrets(value) : value,
  );
  return masked === JSON.stringify(body[key]) ? line : setIn(line, [key], parseLine(masked));
}

async function* chunksOf(response: IncomingMessage): AsyncGenerator<Buffer> {
  try {
    yield* response as AsyncIterable<Buffer>;
  } catch {
    // Whoever waits for a reply sees that none came.
  }
}

/** The body, or each event of a stream. It ends quietly when the connection drops, and throws at one that is too large. */
export async function* textsIn(response: IncomingMessage, place: StreamPlace = {}): AsyncGenerator<string> {
  const isStream = isEventStream(response);
  const texts: string[] = [];
  let heldBytes = 0;
  const parser = createParser({
    onEvent({ id, event = "message", data }) {
      heldBytes = 0;
      if (id) place.lastEventId = id;
      if (event === "message") texts.push(data);
    },
    onRetry: (retryMs) => (place.retryMs = retryMs),
  });
  const decoder = new TextDecoder();
  for await (const chunk of chunksOf(response)) {
    heldBytes += chunk.length;
    if (heldBytes > MAX_MESSAGE_MIB * MIB)
      throw new Unanswered(`The server sent a message over the limit of ${MAX_MESSAGE_MIB} MiB.`);
    const text = decoder.decode(chunk, { stream: true });
    if (isStream) {
      parser.feed(text);
      yield* texts.splice(0);
    } else texts.push(text);
  }
  if (!isStream) yield texts.join("");
}
