import type { KnownBlock, WebClient } from "@slack/web-api";
import { SLACK_BOT_SCOPES } from "@/lib/contract/slack";
import { AS_TEXT, escape } from "@/lib/features/notifications/sending/channels/slack";
import { SendFailure, Unreachable } from "@/lib/features/notifications/sending/failure";
import type { Message } from "@/lib/features/notifications/sending/message";
import type { Network } from "@/lib/features/notifications/sending/network";
import type { OutboxJob } from "@/lib/features/notifications/sending/outbox";
import type { App } from "@/lib/http/app";
import { drawMessage, paragraph, type Slot } from "./blocks";
import { asBot, type SlackApp } from "./client";
import { missingScopes } from "./failure";
import { currentAccount, keepsPairing, REPAIRING } from "./kept-pairings";
import { pairByEmail, teamOf } from "./pairing";
import { slackSocketsOf } from "./sockets";
import { appIdIn } from "./tokens";
import { noteShown, updateMessages } from "./updates";

async function postTo(
  slack: WebClient,
  memberId: string,
  { subject }: Message,
  blocks: KnownBlock[],
): Promise<{ channel: string; ts: string; appId?: string }> {
  const opened = (await slack.conversations.open({ users: memberId })).channel?.id ?? memberId;
  const {
    channel = opened,
    ts = "",
    message,
  } = await slack.chat.postMessage({
    channel: opened,
    text: escape(subject),
    blocks,
    ...AS_TEXT,
  });
  return { channel, ts, appId: message?.app_id };
}

/** Tries all that answering needs, in the order that an admin would mend it. */
async function testSlackApp(
  app: App,
  slack: WebClient,
  job: OutboxJob,
  message: Message,
  { appToken }: SlackApp,
): Promise<undefined> {
  const { team_id = "", response_metadata } = await slack.auth.test();
  const lacking = SLACK_BOT_SCOPES.filter((scope) => response_metadata?.scopes?.includes(scope) === false);
  if (lacking.length > 0) throw missingScopes(lacking);
  const fault = await slackSocketsOf(app).faultOf(job.destinationId);
  if (fault) throw new SendFailure(fault);
  const pairing = await pairByEmail(slack, team_id, job.recipient);
  if ("obstacle" in pairing) throw new SendFailure(`The tokens work, but ${job.recipient} ${pairing.obstacle}.`);
  const blocks = message.items.map(({ title, lines }) => paragraph([title, ...lines].join("\n")));
  const { appId } = await postTo(slack, pairing.memberId, message, blocks);
  if (appId && (appIdIn(appToken) ?? appId) !== appId)
    throw new SendFailure("The two tokens belong to different apps, so no click would arrive. Enter them again.");
}

async function sendCards(app: App, slack: WebClient, job: OutboxJob, message: Message): Promise<"skipped" | undefined> {
  const team = await teamOf(slack);
  const pairing = await pairByEmail(slack, team, job.recipient);
  const account = await currentAccount(app.store, job.recipient);
  if ("obstacle" in pairing) throw new Unreachable(`This person ${pairing.obstacle}.`);
  if (account === undefined) return "skipped";
  if (!(await keepsPairing(app.store, account, team, pairing.memberId)))
    throw new Unreachable(`Another Slack member now has this person's email. ${REPAIRING}`);
  const wanted = message.items.flatMap(({ card }): Slot[] =>
    card ? [{ decisionId: card.id, view: { kind: "asks", card } }] : [],
  );
  const { blocks, slots } = drawMessage(wanted, message.more, message.url);
  const { channel, ts } = await postTo(slack, pairing.memberId, message, blocks);
  await noteShown(app, { destinationId: job.destinationId, channel, ts }, account.id, slots);
  return undefined;
}

export function sendThroughSlackApp(
  app: App,
  slackApp: SlackApp,
  { job, message }: { job: OutboxJob; message?: Message },
  network: Network,
): Promise<"skipped" | undefined> {
  return asBot(slackApp, network, async (slack) => {
    if (message === undefined) return (await updateMessages(app, slack, job)) ? undefined : "skipped";
    if (job.decisionId !== null) return sendCards(app, slack, job, message);
    await testSlackApp(app, slack, job, message, slackApp);
  });
}
