// A message follows its decisions. A job names only the decision, and each message is drawn when its turn comes.
import type { WebClient } from "@slack/web-api";
import { MESSAGE_UPDATE } from "@/lib/contract/slack";
import type { DecisionState } from "@/lib/core/decision/state";
import { oneLine } from "@/lib/core/invisible";
import { findDestinations } from "@/lib/features/notifications/queries";
import { DESTINATION_EVENTS, settingsOf } from "@/lib/features/notifications/sending/destination-rows";
import { enqueue, ERASED_TITLE, type NewOutboxJob, type OutboxJob } from "@/lib/features/notifications/sending/outbox";
import { type App, perApp } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import type { DecisionChange } from "@/lib/record/decisions";
import type { Prisma, SlackCard } from "@/lib/record/generated/sqlite/client";
import { findDecisionIn } from "@/lib/record/states";
import type { Store } from "@/lib/record/store";
import { drawMessage, paragraph, type Slot } from "./blocks";
import { slackCodeOf } from "./failure";
import { markOf, readerOf, viewOf } from "./views";

type Place = Pick<SlackCard, "destinationId" | "channel" | "ts">;

const UNREACHABLE = ["message_not_found", "channel_not_found", "cant_update_message", "edit_window_closed"];
/** About what Slack's rate limit lets through at once. */
const MAX_RETIRED = 50;
const RETIRED = "Sayso no longer answers or updates messages here. Look in its inbox.";
/** No view has this mark, so the message is drawn again. */
const UNKNOWN = "unknown";
const SHOWN_NOWHERE = ["decision.seen", "decision.reminded"];

/** One that is off counts too: its updates wait, so that turning it on leaves no old button or erased text behind. */
function hasSlackApp({ cache, reader }: Store): Promise<boolean> {
  return cache.get("has a Slack app", DESTINATION_EVENTS, async () =>
    (await findDestinations(reader)).some((row) => settingsOf(row).channel === "slackApp"),
  );
}

function jobFor(destinationId: string, decisionId: string, state: DecisionState | null): NewOutboxJob {
  const title = state && !state.erasure ? oneLine(state.title) : ERASED_TITLE;
  return { destinationId, recipient: "", type: MESSAGE_UPDATE, decisionId, title, payload: null };
}

async function queueFor(app: App, commit: Commit, ids: string[], state: DecisionState | null): Promise<void> {
  if (!(await hasSlackApp(app.store))) return;
  const shown = await commit.tx.slackCard.groupBy({
    by: ["destinationId", "decisionId"],
    where: { decisionId: { in: ids } },
  });
  await enqueue(
    commit,
    shown.map(({ destinationId, decisionId }) => jobFor(destinationId, decisionId, state)),
  );
}

export async function queueSlackUpdates(app: App, commit: Commit, change: DecisionChange): Promise<void> {
  const { before, events, state } = change;
  if (before?.status === "pending" && events.some(({ type }) => !SHOWN_NOWHERE.includes(type)))
    await queueFor(app, commit, [state.id], state);
}

export function queueSlackBlanking(app: App, commit: Commit, erasedIds: string[]): Promise<void> {
  return queueFor(app, commit, erasedIds, null);
}

/**
 * Notes what a message now shows. A decision may have moved on while Slack was being called, or another server's newer
 * update may have been overwritten, so this looks again under the writer's lock.
 */
export function noteShown(app: App, place: Place, userId: string, shown: Slot[]): Promise<void> {
  const { destinationId } = place;
  return app.store.write(async (commit) => {
    const { tx } = commit;
    await commit.flush();
    await tx.slackCard.deleteMany({ where: place });
    if ((await tx.destination.count({ where: { id: destinationId } })) === 0) return;
    const reader = await readerOf(tx, userId);
    let isBlankForGood = true;
    for (const { decisionId, view } of shown) {
      const state = await findDecisionIn(tx, decisionId);
      const isCurrent = markOf(viewOf(app, reader, state)) === markOf(view);
      if (!isCurrent) await enqueue(commit, [jobFor(destinationId, decisionId, state)]);
      isBlankForGood &&= isCurrent && state?.erasure !== undefined;
    }
    if (isBlankForGood) return;
    await tx.slackCard.createMany({
      data: shown.map(({ decisionId, view, isBrief }, position) => ({
        ...place,
        userId,
        position,
        decisionId,
        shown: markOf(view),
        isBrief,
      })),
    });
  });
}

/** After a call whose result nobody noted. It may have reached Slack after another server's newer one. */
async function forgetShown(store: Store, where: Prisma.SlackCardWhereInput): Promise<void> {
  await store.write(({ tx }) => tx.slackCard.updateMany({ where, data: { shown: UNKNOWN } }));
}

async function updateMessage(
  app: App,
  slack: WebClient,
  { userId, ...place }: Place & { userId: string },
): Promise<boolean> {
  const { store, config } = app;
  const rows = await store.reader.slackCard.findMany({ where: place, orderBy: { position: "asc" } });
  const reader = await readerOf(store.reader, userId);
  const wanted: Slot[] = [];
  for (const { decisionId, isBrief } of rows)
    wanted.push({ decisionId, isBrief, view: viewOf(app, reader, await findDecisionIn(store.reader, decisionId)) });
  const views = wanted.map(({ view }) => view);
  if (views.every((view, at) => markOf(view) === rows[at]?.shown)) return false;
  // An update cannot turn off unfurling or formatting for its `text`, so that holds nothing of the agent's.
  const text = views.some(({ kind }) => kind === "asks") ? "An agent is waiting for you" : "Nothing here waits for you";
  const { blocks, slots } = drawMessage(wanted, 0, config.publicUrl);
  try {
    await slack.chat.update({ channel: place.channel, ts: place.ts, text, blocks });
  } catch (error) {
    if (!UNREACHABLE.includes(slackCodeOf(error) ?? "")) {
      await forgetShown(store, place);
      throw error;
    }
    await store.write(({ tx }) => tx.slackCard.deleteMany({ where: place }));
    return false;
  }
  await noteShown(app, place, userId, slots);
  return true;
}

/**
 * The cards of a burst are often answered together. Their jobs take turns at the message, and most find it done.
 * Those behind one that fails share its failure, so that a rate limit is met only once.
 */
const turnsOf = perApp(() => new Map<string, Promise<unknown>>());

async function inTurn(app: App, key: string, work: () => Promise<boolean>): Promise<boolean> {
  const turns = turnsOf(app);
  const turn = Promise.resolve(turns.get(key)).then(work);
  turns.set(key, turn);
  try {
    return await turn;
  } finally {
    if (turns.get(key) === turn) turns.delete(key);
  }
}

/** Whether any message needed it. After a failure, those that were done are not done again. */
export async function updateMessages(app: App, slack: WebClient, job: OutboxJob): Promise<boolean> {
  await app.store.directory.read();
  const where = { destinationId: job.destinationId, decisionId: job.decisionId ?? "" };
  if (job.isTakenOver) await forgetShown(app.store, where);
  const messages = await app.store.reader.slackCard.findMany({
    where,
    select: { destinationId: true, channel: true, ts: true, userId: true },
  });
  let wasNeeded = false;
  for (const message of messages)
    if (await inTurn(app, JSON.stringify(message), () => updateMessage(app, slack, message))) wasNeeded = true;
  return wasNeeded;
}

/** Before an app is removed: empties its newest messages that still ask, or whose update has yet to go. */
export async function retireMessages({ store }: App, slack: WebClient, destinationId: string): Promise<void> {
  const unsent = await store.reader.delivery.findMany({
    where: { destinationId, type: MESSAGE_UPDATE, status: { in: ["pending", "failed"] } },
    select: { decisionId: true },
    take: MAX_RETIRED,
  });
  const outdated = { decisionId: { in: unsent.flatMap(({ decisionId }) => decisionId ?? []) } };
  const messages = await store.reader.slackCard.groupBy({
    by: ["ts", "channel"],
    where: { destinationId, OR: [{ shown: { startsWith: "asks" } }, { shown: UNKNOWN }, outdated] },
    orderBy: { ts: "desc" },
    take: MAX_RETIRED,
  });
  const emptied = { text: RETIRED, blocks: [paragraph(RETIRED)] };
  await Promise.allSettled(messages.map((message) => slack.chat.update({ ...message, ...emptied })));
}
