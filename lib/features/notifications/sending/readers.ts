// What Sayso knows of the people behind a destination: which channels each has turned off, and who is at the inbox.
import { asTyped, type SettingsEventType } from "@/lib/contract/events/catalogue";
import type { Channel } from "@/lib/contract/notifications";
import type { Member } from "@/lib/contract/team";
import { liveDevices } from "@/lib/features/notifications/push/devices";
import { findLookers } from "@/lib/features/notifications/queries";
import { listMembers } from "@/lib/features/people/members";
import { findEventsOfType } from "@/lib/record/events";
import type { Store } from "@/lib/record/store";
import { hasOneReader } from "./audience";
import type { DestinationSettings } from "./destination-rows";

const CHOOSING_EVENTS: SettingsEventType[] = ["channel.chosen"];

/** By each person's id. */
export function channelsTurnedOff({ cache, reader }: Store): Promise<Map<string, Set<Channel>>> {
  return cache.get("channels turned off", CHOOSING_EVENTS, async () => {
    const byPerson = new Map<string, Set<Channel>>();
    for (const event of await findEventsOfType(reader, CHOOSING_EVENTS)) {
      const { channel, on } = asTyped<"channel.chosen">(event).data;
      const off = byPerson.get(event.actor) ?? new Set();
      off[on ? "delete" : "add"](channel);
      byPerson.set(event.actor, off);
    }
    return byPerson;
  });
}

/** The team, without those who have turned this destination's channel off. One that several read is nobody's to turn off. */
export async function listenersAt(store: Store, destination: DestinationSettings): Promise<Member[]> {
  const team = await listMembers(store);
  if (!hasOneReader(destination)) return team;
  if (destination.channel === "push") {
    const owners = new Set((await liveDevices(store)).map(({ userId }) => userId));
    return team.filter(({ id }) => owners.has(id));
  }
  const off = await channelsTurnedOff(store);
  return team.filter(({ id }) => !off.get(id)?.has(destination.channel));
}

/** Those of these recipients who are not looking at the inbox, on any server. */
export async function notLooking(
  { reader }: Store,
  destination: DestinationSettings,
  recipients: string[],
): Promise<string[]> {
  if (recipients.length === 0 || !hasOneReader(destination)) return recipients;
  const looking = await findLookers(reader, new Date().toISOString());
  return recipients.filter((recipient) => !looking.includes(recipient || (destination.people[0] ?? "")));
}
