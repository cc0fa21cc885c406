import { type DeviceNotice, DIGEST_TAG } from "@/lib/contract/push";
import type { Card } from "@/lib/core/card/card";
import { fit } from "@/lib/core/card/fit";
import { notification, type Room, ROOMS } from "@/lib/core/card/rooms";
import { shorten } from "@/lib/core/shorten";
import { DAY_SECONDS } from "@/lib/core/time";
import type { Message } from "@/lib/features/notifications/sending/message";
import type { Config } from "@/lib/http/app";
import { isOn } from "./device-name";
import type { DeviceRow } from "./devices";
import { proofOf } from "./keys";

// JSON spends at most six bytes on a code unit, so with these a push stays within the 4,096 that every service takes.
const MAX_TITLE = 100;
const MAX_BODY = 400;
const MAX_LISTED = 4;
const MAX_LISTED_LENGTH = 90;
/** The longest that push services keep anything. */
const MAX_KEEP_SECONDS = 28 * DAY_SECONDS;

type Recipient = Pick<DeviceRow, "id" | "name" | "endsAt">;

/** Android's buttons come with its expanded view. Apple's systems can cut a notice to one row. */
function roomOn({ name }: Recipient): Room {
  if (isOn(name, "Android")) return ROOMS.push;
  return notification(isOn(name, "Mac", "iPhone", "iPad") ? 1 : 4);
}

function cardsOf({ items }: Message): Card[] {
  return items.flatMap(({ card }) => card ?? []);
}

function aboutOne(config: Config, device: Recipient, card: Card): Omit<DeviceNotice, "title"> {
  const { id: decisionId, gist, reasons, facts } = card;
  const fitted = fit(card, roomOn(device));
  const buttons = fitted.buttons.map(({ label, reply, version }) => {
    const answer = { subscriptionId: device.id, decisionId, version, reply };
    return { title: label, answer: { ...answer, proof: proofOf(config, answer) } };
  });
  const whole = fitted.blocks.flatMap(({ label, text }) => (label === undefined ? text : [label, text]));
  const lines = buttons.length > 0 ? whole : [gist, ...reasons.slice(0, 1), facts.join(" · ")];
  const body = buttons.length > 0 ? lines.join("\n") : shorten(lines.join("\n"), MAX_BODY);
  return { body, path: `/d/${decisionId}`, tag: decisionId, decisionIds: [decisionId], buttons };
}

function aboutSeveral(cards: Card[], more: number): Omit<DeviceNotice, "title"> {
  const listed = cards.slice(0, MAX_LISTED).map(({ asker, gist }) => shorten(`${asker}: ${gist}`, MAX_LISTED_LENGTH));
  const rest = cards.length + more - listed.length;
  const body = [...listed, ...(rest > 0 ? [`and ${rest} more`] : [])].join("\n");
  return { body, path: "/", tag: DIGEST_TAG, decisionIds: more > 0 ? [] : cards.map(({ id }) => id), buttons: [] };
}

export function noticeFor(config: Config, device: Recipient, message: Message): DeviceNotice {
  const cards = cardsOf(message);
  const [first, second] = cards;
  const title = shorten(message.heading ?? message.subject, MAX_TITLE);
  if (!first) return { title, body: "Notices arrive here.", path: "/", tag: "test", decisionIds: [], buttons: [] };
  return { title, ...(second ? aboutSeveral(cards, message.more) : aboutOne(config, device, first)) };
}

/** How long a push service should try: until the last deadline, and no longer than the device's sign-in. */
export function secondsToKeep({ endsAt }: Recipient, message: Message): number {
  const until = (at: string | null): number => (at ? (Date.parse(at) - Date.now()) / 1000 : Infinity);
  const deadlines = cardsOf(message).map(({ expiresAt }) => until(expiresAt));
  const wanted = deadlines.length > 0 ? Math.max(...deadlines) : 60;
  // Microsoft's service refuses 0.
  return Math.max(1, Math.floor(Math.min(wanted, until(endsAt), MAX_KEEP_SECONDS)));
}
