// An owned agent's decisions are its owner's business, until a rule or an escalation makes one somebody else's too.
import type { Stage } from "@/lib/contract/decision";
import { type Actor, canSeeProject, isOwnedAgent, type Person } from "@/lib/core/actor";
import type { DecisionState } from "./state";

/** Among a decision's guests, everyone who can see its project. */
export const EVERYONE = "*";

/** A gate that its owner cannot pass alone, and that names nobody, would otherwise wait for ever. */
function guestsOfStage(stage: Stage | null): string[] {
  if (stage?.kind !== "gate") return [];
  const { approvers, needed } = stage.approvals;
  return approvers ?? (needed > 1 ? [EVERYONE] : []);
}

function currentGuests({ assessment, escalatedTo }: DecisionState): string[] {
  return [...guestsOfStage(assessment.stage), ...escalatedTo];
}

/** Whoever was once asked goes on seeing it, and so learns what became of it. */
export function withGuests<State extends DecisionState>(state: State): State {
  const added = isOwnedAgent(state.agent.id) ? currentGuests(state) : [];
  return added.length > 0 ? { ...state, guests: [...new Set([...(state.guests ?? []), ...added])] } : state;
}

function isAmong(guests: string[], email: string): boolean {
  return guests.includes(email) || guests.includes(EVERYONE);
}

/** Whether a person sees all that an agent does in a project that they can see: its runs, plans and scopes too. */
export function oversees({ id, role }: Person, { agent, owner }: Pick<DecisionState, "agent" | "owner">): boolean {
  return role !== "approver" || !isOwnedAgent(agent.id) || owner?.id === id;
}

/** `visibleWhere` says the same of rows. */
export function canSee(actor: Actor, state: DecisionState): boolean {
  if (actor.kind === "agent") return state.agent.id === actor.id;
  return canSeeProject(actor, state.project) && (oversees(actor, state) || isAmong(state.guests ?? [], actor.email));
}

/** For someone who can see it and whose role answers. A guest may only while the card names them. */
export function mayAnswer(person: Person, state: DecisionState): boolean {
  return oversees(person, state) || isAmong(currentGuests(state), person.email);
}

/** Whether it is this person's to move on, given that they can answer in its project. An admin who merely could is not awaited. */
export function waitsFor({ id, email }: Pick<Person, "id" | "email">, state: DecisionState): boolean {
  const { stage } = state.assessment;
  const { approvers = undefined, by = [] } = stage?.kind === "gate" ? stage.approvals : {};
  if (by.some((signer) => signer.id === id)) return false;
  if (isAmong(currentGuests(state), email)) return true;
  return approvers === undefined && (!isOwnedAgent(state.agent.id) || state.owner?.id === id);
}
