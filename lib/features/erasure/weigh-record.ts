import type { Weight } from "@/lib/contract/erasure";
import type { Person } from "@/lib/core/actor";
import { Refusal } from "@/lib/core/refusal";
import type { App } from "@/lib/http/app";

const DAY_MS = 86_400_000;
const DAYS = 7;
/** About what the empty tables and indexes take, which would make a new record seem to grow fast. */
const EMPTY_BYTES = 500_000;

async function timeOf({ store }: App, seq: number): Promise<number> {
  const event = await store.reader.event.findUnique({ where: { seq }, select: { at: true } });
  return event ? Date.parse(event.at) : 0;
}

/** Events are in order of time, so some twenty lookups find a moment among a million. */
async function countEventsBefore(app: App, time: number): Promise<number> {
  let [low, high] = [0, app.store.feed.seq];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((await timeOf(app, middle)) < time) low = middle;
    else high = middle - 1;
  }
  return low;
}

export async function weighRecord(app: App, reader: Person): Promise<Weight> {
  if (reader.projects)
    throw new Refusal("forbidden", "The weight is that of every project, and you are limited to some.");
  const now = Date.now();
  const [events, bytes] = [app.store.feed.seq, await app.store.size()];
  const recent = events - (await countEventsBefore(app, now - DAYS * DAY_MS));
  const days = Math.max(1, Math.min(DAYS, (now - (await timeOf(app, 1))) / DAY_MS));
  return {
    events,
    bytes,
    eventsPerDay: Math.round(recent / days),
    bytesPerDay: Math.round((Math.max(0, bytes - EMPTY_BYTES) * recent) / Math.max(1, events) / days),
  };
}
