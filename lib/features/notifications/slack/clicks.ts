import type { WebClient } from "@slack/web-api";
import { isSelected } from "@/lib/contract/team";
import { answerThrough } from "@/lib/features/decisions/answer-through";
import { AS_TEXT, escape } from "@/lib/features/notifications/sending/channels/slack";
import { enabledDestinations } from "@/lib/features/notifications/sending/destination-rows";
import type { App } from "@/lib/http/app";
import { findDecisionIn } from "@/lib/record/states";
import { noteModal, paragraph } from "./blocks";
import { isFromSlack } from "./failure";
import { currentAccount, keepsPairing, REPAIRING } from "./kept-pairings";
import { pairByMemberId, teamOf } from "./pairing";
import type { Interaction } from "./press";
import { readerOf, viewOf } from "./views";

const TROUBLE = "Something went wrong, and your answer may not have been taken. Look at it in Sayso.";

/** Does what the person asked for, or says why not. */
async function carryOut(
  app: App,
  slack: WebClient,
  destinationId: string,
  { memberId, teamId, channel, press, note, modalTrigger }: Interaction,
): Promise<string | undefined> {
  const team = await teamOf(slack);
  if (teamId !== undefined && teamId !== team) return "You clicked in another Slack workspace than the app's own.";
  const pairing = await pairByMemberId(slack, team, memberId);
  if ("obstacle" in pairing) return `Your account ${pairing.obstacle}, and so cannot answer here.`;

  const account = await currentAccount(app.store, pairing.email);
  await app.store.directory.read();
  if (account === undefined) return `Sayso has no active account for your Slack email, ${pairing.email}.`;
  if (!(await keepsPairing(app.store, account, team, memberId)))
    return `The Sayso account for ${pairing.email} is paired with another Slack member. ${REPAIRING}`;
  const state = await findDecisionIn(app.store.reader, press.decisionId);
  const view = viewOf(app, await readerOf(app.store.reader, account.id), state);
  if (view.kind === "hidden") return view.words;
  const destination = (await enabledDestinations(app.store)).find(({ id }) => id === destinationId);
  if (
    !destination ||
    !isSelected(destination.people, account.email) ||
    !isSelected(destination.projects, state?.project ?? "")
  )
    return "This cannot be answered from Slack any more. Answer it in Sayso.";

  if (modalTrigger === undefined) {
    const presser = { channel: "slack", userId: account.id, identity: `${team}/${memberId}` } as const;
    const result = await answerThrough(app, presser, { ...press, note });
    return result.ok ? undefined : result.reason;
  }
  const { outcome } = view.card;
  if (view.kind === "tells") return outcome ? `This is already settled. ${outcome}.` : "This waits for someone else.";
  await slack.views.open({ trigger_id: modalTrigger, view: noteModal(view.card, press, channel) });
  return undefined;
}

/** An answer that is taken shows in the message's update. Anything else is told to that person alone. */
export async function handleInteraction(
  app: App,
  slack: WebClient,
  destinationId: string,
  interaction: Interaction,
): Promise<void> {
  const { channel, memberId, note } = interaction;
  const tell = async (words: string): Promise<void> => {
    // The modal has closed by now, and took their text with it.
    const blocks = [paragraph(words), ...(note ? [paragraph("You wrote:", note)] : [])];
    await slack.chat.postEphemeral({ channel, user: memberId, text: escape(words), blocks, ...AS_TEXT });
  };
  const refusal = await carryOut(app, slack, destinationId, interaction).catch(async (error: unknown) => {
    if (!isFromSlack(error)) app.log.error({ err: error }, "A click in Slack could not be carried out");
    await tell(TROUBLE).catch(() => {});
    throw error;
  });
  if (refusal) await tell(refusal);
}
