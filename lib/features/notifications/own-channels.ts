import { type Channel, CHANNELS, LOOKING_SECONDS, type OwnChannel } from "@/lib/contract/notifications";
import { isSelected } from "@/lib/contract/team";
import { canSeeProject, isKey, type Person } from "@/lib/core/actor";
import { Refusal } from "@/lib/core/refusal";
import { secondsAfter } from "@/lib/core/time";
import { ALLOWED } from "@/lib/http/access";
import type { App } from "@/lib/http/app";
import { saveLooking } from "./queries";
import { hasOneReader } from "./sending/audience";
import { enabledDestinations } from "./sending/destination-rows";
import { channelsTurnedOff } from "./sending/readers";

/** The channels that are set up to reach this person alone. */
async function channelsReaching({ store }: App, person: Person): Promise<OwnChannel[]> {
  if (!ALLOWED.approver.includes(person.role)) return [];
  const theirs = (await enabledDestinations(store))
    .filter((destination) => hasOneReader(destination) && isSelected(destination.people, person.email))
    .filter(({ projects }) => projects === "all" || projects.some((project) => canSeeProject(person, project)));
  const off = (await channelsTurnedOff(store)).get(person.id);
  return CHANNELS.filter((channel) => theirs.some((destination) => destination.channel === channel)).map((channel) => ({
    channel,
    on: !off?.has(channel),
  }));
}

/** Push is left out, since each device has its own switch. */
export async function listOwnChannels(app: App, person: Person): Promise<OwnChannel[]> {
  return (await channelsReaching(app, person)).filter(({ channel }) => channel !== "push");
}

export async function chooseChannel(app: App, by: Person, channel: Channel, on: boolean): Promise<OwnChannel> {
  const own = (await listOwnChannels(app, by)).find((each) => each.channel === channel);
  if (!own) throw new Refusal("not_found", `No ${channel} destination is set up to reach you alone.`);
  if (own.on !== on)
    await app.store.write(async (commit) => commit.record({ type: "channel.chosen", by, data: { channel, on } }));
  return { channel, on };
}

/** It is kept on the sign-in, where every server finds it, and is no event. With no channel to hold back, nothing is written. */
export async function noteLooking(app: App, person: Person, isLooking: boolean): Promise<void> {
  if (isKey(person.credential)) throw new Refusal("forbidden", "This is for the inbox in a browser, and takes no key.");
  if (!(await channelsReaching(app, person)).some(({ on }) => on)) return;
  const until = isLooking ? secondsAfter(new Date().toISOString(), LOOKING_SECONDS) : null;
  await app.store.write(({ tx }) => saveLooking(tx, person.credential, until));
}
