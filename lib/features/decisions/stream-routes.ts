import { streamSSE } from "hono/streaming";
import { z } from "zod";
import { credentialsOf } from "@/lib/http/access";
import { endpoint } from "@/lib/http/endpoint";
import { onHangUp } from "@/lib/http/hang-up";
import { Quota } from "@/lib/http/quota";
import { LIMITS } from "@/lib/contract/limits";
import * as declared from "@/lib/contract/endpoints/stream";
import type { Person } from "@/lib/core/actor";
import { Refusal } from "@/lib/core/refusal";
import { validate } from "@/lib/core/validate";
import { identify } from "@/lib/features/people/authenticate";
import { followChanges } from "./follow-changes";

const lastEventIdSchema = z.coerce.number().int().min(0).optional();

const streams = new Quota(LIMITS.eventStreams, `You have the limit of ${LIMITS.eventStreams} event streams open.`);

const events = endpoint(declared.streamChanges, ({ app, actor, http }) => {
  const lastSeen = validate(lastEventIdSchema, http.req.header("last-event-id"), "Last-Event-ID");
  const after = Math.min(lastSeen ?? Infinity, app.store.feed.seq);
  const credentials = credentialsOf(http.req);
  const currentPerson = (): Promise<Person | null> => identify(app, credentials) as Promise<Person | null>;
  const giveBack = streams.take(actor);
  http.header("x-accel-buffering", "no");
  return streamSSE(http, async (stream) => {
    const ending = new AbortController();
    const end = (): void => ending.abort();
    stream.onAbort(end);
    // The reply to a HEAD is never read, and a write to it would wait for ever.
    onHangUp(http, () => stream.abort());
    app.closing.addEventListener("abort", end, { signal: ending.signal });
    try {
      // The id alone gives the browser a place to resume from, even if no change comes before it is cut off.
      await stream.write(`retry: 1000\nid: ${after}\n\n`);
      for await (const changes of followChanges(app, { after, currentPerson, signal: ending.signal })) {
        const messages = changes.map((change) => `id: ${change.seq}\ndata: ${JSON.stringify(change)}\n\n`);
        await stream.write(messages.join("") || ":\n\n");
      }
    } catch (error) {
      if (!(error instanceof Refusal)) app.log.warn({ err: error }, "An event stream ended early");
    } finally {
      end();
      giveBack();
    }
  });
});

export const streamEndpoints = [events];
