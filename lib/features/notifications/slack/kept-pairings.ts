// An email in Slack can be given to someone else, so an account stays with the first member who had its own.
import { asTyped, type SettingsEventType } from "@/lib/contract/events/catalogue";
import type { Member } from "@/lib/contract/team";
import { SYSTEM } from "@/lib/core/actor";
import { listMembers } from "@/lib/features/people/members";
import { findEventsOfType } from "@/lib/record/events";
import type { Store } from "@/lib/record/store";

const PAIRING_EVENTS: SettingsEventType[] = ["slack.paired", "channel.chosen"];
export const REPAIRING = "Turning Slack off and on again on that person's Account page pairs them anew.";

/** Each account's member in each workspace. Turning the channel on, which takes the account itself, forgets them. */
function keptPairings({ cache, reader }: Store): Promise<Map<string, Map<string, string>>> {
  return cache.get("Slack pairings", PAIRING_EVENTS, async () => {
    const byAccount = new Map<string, Map<string, string>>();
    for (const event of await findEventsOfType(reader, PAIRING_EVENTS)) {
      if (event.type === "slack.paired") {
        const { userId, teamId, memberId } = asTyped<"slack.paired">(event).data;
        const members = byAccount.get(userId) ?? new Map<string, string>();
        // Two servers can each record one, and the first stands.
        byAccount.set(userId, members.has(teamId) ? members : members.set(teamId, memberId));
      } else {
        const { channel, on } = asTyped<"channel.chosen">(event).data;
        if (channel === "slackApp" && on) byAccount.delete(event.actor);
      }
    }
    return byAccount;
  });
}

/** The active account that has an email. It catches up, since Slack was asked first and may have taken a while. */
export async function currentAccount(store: Store, email: string): Promise<Member | undefined> {
  await store.feed.catchUp();
  return (await listMembers(store)).find((member) => member.active && member.email === email);
}

/** Whether this member is the account's. If it has none in that workspace yet, they become it. */
export async function keepsPairing(store: Store, account: Member, teamId: string, memberId: string): Promise<boolean> {
  const kept = async (): Promise<string | undefined> => (await keptPairings(store)).get(account.id)?.get(teamId);
  const known = await kept();
  if (known !== undefined) return known === memberId;
  const data = { userId: account.id, email: account.email, teamId, memberId };
  await store.write(async (commit) => commit.record({ type: "slack.paired", by: SYSTEM, data }));
  await store.feed.catchUp();
  return (await kept()) === memberId;
}
