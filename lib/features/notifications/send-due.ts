import { SYSTEM } from "@/lib/core/actor";
import { isOverdue } from "@/lib/core/decision/state";
import { asSeenBy } from "@/lib/core/decision/visibility";
import { recipientsAt } from "./sending/audience";
import type { SealedDestination } from "./sending/destination-rows";
import { hasDueWebhook, isErrand } from "./sending/due";
import { composeMessage, type WordedNotice, wordNotice } from "./sending/message";
import { finish, lease, MAX_JOBS, noteAttempt, type OutboxJob, type SendResult } from "./sending/outbox";
import { listenersAt } from "./sending/readers";
import { send } from "./sending/send";
import type { App } from "@/lib/http/app";
import { listMembers } from "@/lib/features/people/members";
import { pickFromDecisions } from "@/lib/record/state-groups";
import { switchOff } from "./destinations";

const PAYLOADS_AT_ONCE = 16;

async function conclude(
  app: App,
  destination: SealedDestination,
  jobs: OutboxJob[],
  result: SendResult,
): Promise<void> {
  if (jobs.length === 0) return;
  const failure = result.status === "failed" ? result : null;
  if (failure) app.log.warn({ destinationId: destination.id, cause: failure.error }, "A notice was not delivered");
  await app.store.write(async (commit) => {
    await finish(commit, jobs, result);
    if (failure || result.status === "sent") await noteAttempt(commit, destination.id, failure?.error ?? null);
    if (failure?.isGone) await switchOff(commit, SYSTEM, destination);
  });
}

/** Whether to go straight on. A receiver that fails everything gets one round a tick, not the whole backlog. */
async function sendPayloads(app: App, destination: SealedDestination): Promise<boolean> {
  const jobs = await lease(app.store, destination.id, "", PAYLOADS_AT_ONCE);
  const delivered = jobs.map(async (job) => {
    const result = await send(app, destination, { job });
    await conclude(app, destination, [job], result);
    return result.status === "sent";
  });
  return (await Promise.all(delivered)).includes(true);
}

export async function sendDueWebhooks(app: App, destination: SealedDestination): Promise<boolean> {
  return (await hasDueWebhook(app.store, destination.id)) && sendPayloads(app, destination);
}

/** The jobs whose decisions still need their recipient, in their order, each put into words. */
async function stillNeeded(
  app: App,
  destination: SealedDestination,
  jobs: OutboxJob[],
): Promise<(OutboxJob & { notice: WordedNotice })[]> {
  const team = await listMembers(app.store);
  const listeners = await listenersAt(app.store, destination);
  await app.store.directory.read();
  const setting = { app, team, now: new Date().toISOString() };
  const reader = team.find(({ email }) => email === jobs[0]?.recipient);
  const ids = jobs.flatMap(({ decisionId }) => decisionId ?? []);
  const worded = await pickFromDecisions(app.store.reader, { id: { in: ids }, status: "pending" }, (state) =>
    jobs
      .filter(({ decisionId }) => decisionId === state.id && !isOverdue(state, setting.now))
      .filter(({ type, recipient }) => recipientsAt(destination, type, state, listeners).includes(recipient))
      .map(
        ({ id, type }) => [id, wordNotice({ type, state: reader ? asSeenBy(reader, state) : state }, setting)] as const,
      ),
  );
  const notices = new Map(worded.flat());
  return jobs.flatMap((job) => {
    const notice = notices.get(job.id);
    return notice ? { ...job, notice } : [];
  });
}

/** Sends one recipient all that is due to them. It is written now, so it leaves out what no longer needs them. */
export async function sendDueMessage(app: App, destination: SealedDestination, recipient: string): Promise<boolean> {
  if (isErrand(destination, recipient)) return sendPayloads(app, destination);
  const jobs = await lease(app.store, destination.id, recipient, MAX_JOBS);
  const needed = await stillNeeded(app, destination, jobs);
  const outdated = jobs.filter((job) => !needed.some(({ id }) => id === job.id));
  await conclude(app, destination, outdated, { status: "skipped" });
  const [job] = needed;
  if (job === undefined) return jobs.length > 0;
  const latestOfEach = [...new Map(needed.map(({ decisionId, notice }) => [decisionId, notice])).values()];
  const message = composeMessage(latestOfEach, app.config.publicUrl);
  const result = await send(app, destination, { job, message });
  await conclude(app, destination, needed, result);
  return result.status === "sent" || result.status === "skipped";
}
