import { secondsAfter } from "@/lib/core/time";
import type { Store } from "@/lib/record/store";
import { isPersonal } from "./audience";
import type { SealedDestination } from "./destination-rows";
import { dueAt } from "./outbox";
import { notLooking } from "./readers";

/** A message waits for a lull this long, so that a burst is over before it is summed up... */
const LULL_SECONDS = 2;
/** ...but no longer than this. */
const MAX_GATHER_SECONDS = 15;

/** Those of these recipients whose receiver has not asked for a pause. */
async function notHeld({ reader }: Store, destinationId: string, recipients: string[]): Promise<string[]> {
  if (recipients.length === 0) return recipients;
  const later = { gt: new Date().toISOString() };
  const held = await reader.delivery.groupBy({
    by: "recipient",
    where: { destinationId, status: "pending", at: later, heldUntil: later },
  });
  return recipients.filter((recipient) => !held.some((job) => job.recipient === recipient));
}

async function notJustWrittenTo(
  store: Store,
  { id, digestSeconds }: SealedDestination,
  recipients: string[],
): Promise<string[]> {
  if (recipients.length === 0) return recipients;
  const at = { gt: secondsAfter(new Date().toISOString(), -digestSeconds) };
  const recent = await store.reader.delivery.groupBy({
    by: "recipient",
    where: { destinationId: id, status: "sent", at, decisionId: { not: null } },
  });
  return recipients.filter((recipient) => !recent.some((sent) => sent.recipient === recipient));
}

export async function hasDueWebhook(store: Store, destinationId: string): Promise<boolean> {
  const where = dueAt(destinationId, new Date().toISOString());
  const due = await store.reader.delivery.findFirst({ where, select: { recipient: true } });
  return due !== null && (await notHeld(store, destinationId, [due.recipient])).length > 0;
}

/** At a personal destination, a job for nobody is an errand, such as changing a message that was sent. It waits for no lull. */
export function isErrand(destination: SealedDestination, recipient: string): boolean {
  return recipient === "" && isPersonal(destination);
}

/** Those whose notices have stopped arriving, who were not written to a moment ago, and who are not at the inbox. */
export async function dueRecipients(store: Store, destination: SealedDestination): Promise<string[]> {
  const now = new Date().toISOString();
  const waiting = await store.reader.delivery.groupBy({
    by: "recipient",
    where: dueAt(destination.id, now),
    _min: { createdAt: true },
    _max: { createdAt: true },
  });
  const gathered = waiting.filter(
    ({ recipient, _min: oldest, _max: newest }) =>
      isErrand(destination, recipient) ||
      (newest.createdAt ?? "") <= secondsAfter(now, -LULL_SECONDS) ||
      (oldest.createdAt ?? "") <= secondsAfter(now, -MAX_GATHER_SECONDS),
  );
  const free = await notHeld(
    store,
    destination.id,
    gathered.map(({ recipient }) => recipient),
  );
  const readers = free.filter((recipient) => !isErrand(destination, recipient));
  const ready = await notJustWrittenTo(store, destination, await notLooking(store, destination, readers));
  return [...ready, ...free.filter((recipient) => isErrand(destination, recipient))];
}
