import type { Delivery, DeliveryFilter, DeliveryPage } from "@/lib/contract/notifications";
import type { Person } from "@/lib/core/actor";
import { Refusal } from "@/lib/core/refusal";
import { findDeliveries, findDelivery, insertDelivery, type LoggedDelivery, makeDeliveryDue } from "./queries";
import { isPersonal } from "./sending/audience";
import { webhookBody } from "./sending/channels/webhook";
import { enabledDestinations, toSealed } from "./sending/destination-rows";
import { isErrand } from "./sending/due";
import { testMessage } from "./sending/message";
import { newJob, noteAttempt } from "./sending/outbox";
import { notLooking } from "./sending/readers";
import { send } from "./sending/send";
import type { App } from "@/lib/http/app";
import type { Store } from "@/lib/record/store";
import { loadDestination } from "./destinations";

const TEST = "test";

function present(job: LoggedDelivery): Delivery {
  const { id, destinationId, recipient, type, decisionId, title, attempts, error, createdAt } = job;
  const status = job.status as Delivery["status"];
  const nextAttemptAt = status === "pending" && job.lease === null ? job.at : null;
  const subject = { id, destinationId, recipient: recipient || null, type, decisionId, title };
  return { ...subject, status, attempts, error, createdAt, nextAttemptAt };
}

async function deferredAmong(store: Store, jobs: LoggedDelivery[]): Promise<Set<LoggedDelivery>> {
  const deferred = new Set<LoggedDelivery>();
  for (const destination of await enabledDestinations(store)) {
    const waiting = jobs
      .filter(({ destinationId, status, lease }) => destinationId === destination.id && status === "pending" && !lease)
      .filter(({ recipient }) => !isErrand(destination, recipient));
    const away = await notLooking(
      store,
      destination,
      waiting.map(({ recipient }) => recipient),
    );
    for (const job of waiting) if (!away.includes(job.recipient)) deferred.add(job);
  }
  return deferred;
}

export async function listDeliveries({ store }: App, filter: DeliveryFilter): Promise<DeliveryPage> {
  const { limit = 50 } = filter;
  const rows = await findDeliveries(store.reader, filter, limit + 1);
  const deferred = await deferredAmong(store, rows);
  const items = rows
    .slice(0, limit)
    .map((row): Delivery => ({ ...present(row), deferred: deferred.has(row) || undefined }));
  return { items, nextCursor: rows.length > limit ? (items.at(-1)?.id ?? null) : null };
}

/** Sent at once and never retried, so that whoever pressed the button sees what happened. On a personal channel it goes to them. */
export async function sendTest(app: App, by: Person, destinationId: string): Promise<Delivery> {
  const destination = toSealed(await loadDestination(app.store.reader, destinationId));
  const message = testMessage(app.config.publicUrl, by.name);
  const recipient = isPersonal(destination) ? by.email : "";
  const payload = webhookBody(TEST, { destinationId });
  const job = newJob({ destinationId, recipient, type: TEST, decisionId: null, title: message.subject, payload });
  const result = await send(app, destination, { job, message });
  const error = result.status === "failed" ? result.error : null;
  const status = result.status === "interrupted" ? "skipped" : result.status;
  const logged = { ...job, status, attempts: 1, error, payload: null };
  await app.store.write(async (commit) => {
    await insertDelivery(commit.tx, logged);
    if (status !== "skipped") await noteAttempt(commit, destinationId, error);
  });
  return present(logged);
}

export function retryDelivery({ store }: App, id: string): Promise<Delivery> {
  return store.write(async ({ tx }) => {
    const job = await findDelivery(tx, id);
    if (job === null) throw new Refusal("not_found", `There is no delivery ${id}.`);
    if (job.type === TEST) throw new Refusal("conflict", "A test is not retried. Send another.");
    if (job.lease !== null) throw new Refusal("conflict", "It is being sent now.");
    if (job.status === "sent" || job.status === "skipped")
      throw new Refusal("conflict", `It was already ${job.status}.`);
    return present(await makeDeliveryDue(tx, id));
  });
}
