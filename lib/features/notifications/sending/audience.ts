import { canAnswerIn, isSelected, type Member } from "@/lib/contract/team";
import { isOwnedAgent } from "@/lib/core/actor";
import { type DecisionState, isWaiting } from "@/lib/core/decision/state";
import { waitsFor } from "@/lib/core/decision/visibility";
import type { DestinationSettings } from "./destination-rows";

/** The people who can move a pending decision on. */
export function audienceOf(state: DecisionState, team: Member[]): Member[] {
  return isWaiting(state) ? team.filter((member) => canAnswerIn(member, state.project) && waitsFor(member, state)) : [];
}

/** Whom a destination that people read should tell: each person for email, and otherwise its one shared address, "". */
export function recipientsAt(
  destination: DestinationSettings,
  type: string,
  state: DecisionState,
  team: Member[],
): string[] {
  if (state.status !== "pending" || !isSelected(destination.projects, state.project)) return [];
  const isShared = destination.channel !== "email" && (destination.people === "all" || destination.people.length > 1);
  if (isShared && isOwnedAgent(state.agent.id)) return [];
  // A shared channel hears even when nobody can answer, since someone there can put that right.
  if (destination.channel !== "email" && destination.people === "all") return [""];
  const emails = audienceOf(state, team)
    .map(({ email }) => email)
    .filter((email) => isSelected(destination.people, email))
    .filter((email) => type !== "decision.escalated" || state.escalatedTo.includes(email));
  if (destination.channel === "email") return emails;
  return emails.length > 0 ? [""] : [];
}
