import { randomUUID } from "node:crypto";
import { DAY_SECONDS, secondsAfter } from "@/lib/core/time";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import type { Delivery } from "@/lib/record/generated/sqlite/client";
import { newId } from "@/lib/record/ids";
import type { Store } from "@/lib/record/store";
import { MAX_RETRY_AFTER_SECONDS } from "./retry-after";

export interface OutboxJob extends Delivery {
  /** Its last lease ran out, so a server may have died while sending it. */
  isTakenOver?: boolean;
}

export type NewOutboxJob = Pick<OutboxJob, "destinationId" | "recipient" | "type" | "decisionId" | "title" | "payload">;

/** `interrupted` is a send that shutdown cut short, and is no attempt. A receiver that `isGone` asked for no more. */
export type SendResult =
  | { status: "sent" | "interrupted" }
  | { status: "skipped"; error?: string }
  | { status: "failed"; error: string; isGone: boolean; retryAfterSeconds?: number };

/** Ten attempts in about a day and a half. */
const RETRY_AFTER_SECONDS = [1, 5, 30, 120, 600, 1800, 7200, 21_600, 86_400];
/** Well over the time that a send may take. If a server dies while sending, another takes over after this. */
const LEASE_SECONDS = 45;
const KEEP_SECONDS = 14 * DAY_SECONDS;
/** Within every database's limit on the parameters of one statement. */
export const MAX_JOBS = 500;
export const ERASED_TITLE = "An erased decision";

export function newJob(job: NewOutboxJob): Delivery {
  const at = new Date().toISOString();
  return {
    ...job,
    id: newId("msg"),
    status: "pending",
    attempts: 0,
    at,
    lease: null,
    heldUntil: null,
    error: null,
    createdAt: at,
  };
}

export async function enqueue({ tx }: Commit, jobs: NewOutboxJob[]): Promise<void> {
  if (jobs.length > 0) await tx.delivery.createMany({ data: jobs.map(newJob) });
}

export function dueAt(
  destinationId: string,
  now: string,
): { destinationId: string; status: string; at: { lte: string } } {
  return { destinationId, status: "pending", at: { lte: now } };
}

/** Takes due jobs for this server alone. Moving their time forward is what hides them from the others. */
export function lease(store: Store, destinationId: string, recipient: string, take: number): Promise<OutboxJob[]> {
  return store.write(async ({ tx }) => {
    const now = new Date().toISOString();
    const due = { ...dueAt(destinationId, now), recipient };
    const found = await tx.delivery.findMany({
      where: due,
      select: { id: true, lease: true },
      orderBy: { at: "asc" },
      take,
    });
    const leased = await tx.delivery.updateManyAndReturn({
      where: { ...due, id: { in: found.map(({ id }) => id) } },
      data: { lease: randomUUID(), at: secondsAfter(now, LEASE_SECONDS) },
    });
    const lapsed = new Set(found.flatMap((job) => (job.lease === null ? [] : job.id)));
    return leased
      .map((job) => ({ ...job, isTakenOver: lapsed.has(job.id) }))
      .sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  });
}

function afterResult(attemptsBefore: number, result: SendResult, now: string): Partial<Delivery> {
  const attempts = attemptsBefore + 1;
  switch (result.status) {
    case "interrupted":
      return { at: now };
    case "skipped":
      return { status: "skipped", at: now, payload: null, error: result.error ?? null };
    case "sent":
      return { status: "sent", at: now, attempts, error: null, payload: null };
    case "failed": {
      const delay = RETRY_AFTER_SECONDS[attemptsBefore];
      if (delay === undefined) return { status: "failed", at: now, attempts, error: result.error };
      const pause = Math.min(result.retryAfterSeconds ?? 0, MAX_RETRY_AFTER_SECONDS);
      const heldUntil = pause > 0 ? secondsAfter(now, pause) : null;
      return { at: secondsAfter(now, Math.max(delay, pause)), heldUntil, attempts, error: result.error };
    }
  }
}

/** Keeps the last result on the destination, where the settings page shows it. */
export async function noteAttempt({ tx }: Commit, destinationId: string, lastError: string | null): Promise<void> {
  const lastAttemptAt = new Date().toISOString();
  await tx.destination.updateMany({ where: { id: destinationId }, data: { lastAttemptAt, lastError } });
}

/** Ends the lease on jobs that went, or failed, together. A lease that another server has since taken is left alone. */
export async function finish({ tx }: Commit, jobs: OutboxJob[], result: SendResult): Promise<void> {
  const now = new Date().toISOString();
  for (const attempts of new Set(jobs.map((job) => job.attempts))) {
    await tx.delivery.updateMany({
      where: { id: { in: jobs.map(({ id }) => id) }, attempts, lease: jobs[0]?.lease },
      data: { ...afterResult(attempts, result, now), lease: null },
    });
  }
}

/** In small steps, so that decisions are not kept waiting for the writer. */
export async function pruneDeliveries(store: Store, signal: AbortSignal): Promise<void> {
  const where = { at: { lt: secondsAfter(new Date().toISOString(), -KEEP_SECONDS) } };
  while (!signal.aborted) {
    const old = await store.reader.delivery.findMany({ where, select: { id: true }, take: MAX_JOBS });
    if (old.length === 0) return;
    await store.write(({ tx }) => tx.delivery.deleteMany({ where: { ...where, id: { in: old.map(({ id }) => id) } } }));
  }
}

export async function skipUnsent(_app: App, { tx }: Commit): Promise<void> {
  await tx.delivery.updateMany({
    where: { status: { in: ["pending", "failed"] } },
    data: { status: "skipped", at: new Date().toISOString(), lease: null, payload: null, error: null },
  });
}

/** What has not gone yet never will. Without its lease, a send that is under way cannot put it back in the queue. */
export async function blankDeliveries(_app: App, { tx }: Commit, ids: string[]): Promise<void> {
  const where = { decisionId: { in: ids } };
  await tx.delivery.updateMany({
    where: { ...where, status: { in: ["pending", "failed"] } },
    data: { status: "skipped", at: new Date().toISOString(), lease: null, error: null },
  });
  await tx.delivery.updateMany({ where, data: { title: ERASED_TITLE, payload: null } });
}
