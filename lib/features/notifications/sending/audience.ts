import { PERSONAL_CHANNELS } from "@/lib/contract/notifications";
import { canAnswerIn, isSelected, type Member } from "@/lib/contract/team";
import { isOwnedAgent } from "@/lib/core/actor";
import { type DecisionState, isWaiting } from "@/lib/core/decision/state";
import { waitsFor } from "@/lib/core/decision/visibility";
import type { DestinationSettings } from "./destination-rows";

/** The people who can move a pending decision on. */
export function audienceOf(state: DecisionState, team: Member[]): Member[] {
  return isWaiting(state) ? team.filter((member) => canAnswerIn(member, state.project) && waitsFor(member, state)) : [];
}

export function isPersonal({ channel }: DestinationSettings): boolean {
  return PERSONAL_CHANNELS.includes(channel);
}

/** Whether each of its messages has one reader: on a personal channel, or at an address that is limited to one person. */
export function hasOneReader(destination: DestinationSettings): boolean {
  return isPersonal(destination) || (destination.people !== "all" && destination.people.length === 1);
}

/** Whom a destination that people read should tell: each person on a personal channel, and otherwise its one address, "". */
export function recipientsAt(
  destination: DestinationSettings,
  type: string,
  state: DecisionState,
  team: Member[],
): string[] {
  if (state.status !== "pending" || !isSelected(destination.projects, state.project)) return [];
  if (!hasOneReader(destination) && isOwnedAgent(state.agent.id)) return [];
  // A shared channel hears even when nobody can answer, since someone there can put that right.
  if (!isPersonal(destination) && destination.people === "all") return [""];
  const emails = audienceOf(state, team)
    .map(({ email }) => email)
    .filter((email) => isSelected(destination.people, email))
    .filter((email) => type !== "decision.escalated" || state.escalatedTo.includes(email));
  if (isPersonal(destination)) return emails;
  return emails.length > 0 ? [""] : [];
}
