// What an answer leaves behind for later requests: a scope with a yes, a never with a no.
import type { Answer } from "@/lib/contract/commands";
import type { GateStage } from "@/lib/contract/decision";
import type { EventData } from "@/lib/contract/events/catalogue";
import { type Scope, SCOPES } from "@/lib/contract/scopes";
import type { Person } from "@/lib/core/actor";
import { mayGive } from "@/lib/core/policy/scopes/mine";
import { neverKeysOf } from "@/lib/core/policy/scopes/nevers";
import { keysOnOffer, neverScopesOf } from "@/lib/core/policy/scopes/wording";
import { refuseField } from "@/lib/core/refusal";
import type { WaitingDecision } from "./state";

function notOffered(field: string, scope: Scope, offered: Scope[]): Error {
  const advice = offered.length > 0 ? `Use ${offered.join(" or ")}.` : "It offers none.";
  return refuseField("invalid_request", field, `This card does not offer the scope ${scope}. ${advice}`);
}

function scopeOf({ remember }: Pick<Answer, "remember">): Scope | undefined {
  return remember === true ? "project" : remember || undefined;
}

export function remembering(
  state: WaitingDecision,
  stage: GateStage,
  answer: Answer,
  by: Person,
): Pick<EventData<"gate.signed">, "remembered" | "scope"> {
  if (answer.never) throw refuseField("invalid_request", "never", "It goes with a no.");
  const scope = scopeOf(answer);
  if (scope === undefined) return {};
  const offered = SCOPES.filter((one) => mayGive(by, one, state) && keysOnOffer(state, stage, one).length > 0);
  if (!offered.includes(scope)) throw notOffered("remember", scope, offered);
  return { remembered: keysOnOffer(state, stage, scope), scope };
}

export function neverOf(
  state: WaitingDecision,
  scope: Scope | undefined,
  by: Person,
): EventData<"decision.denied">["never"] {
  if (scope === undefined) return undefined;
  const { stage } = state.assessment;
  if (stage.kind !== "gate") throw notOffered("never", scope, []);
  const offered = neverScopesOf(state).filter((one) => mayGive(by, one, state));
  if (!offered.includes(scope)) throw notOffered("never", scope, offered);
  return { scope, keys: neverKeysOf(state, state.id, stage.ruled) };
}

/** Only a gate has either to offer, and to drop one in silence would let the person think that it holds. */
export function requireNothingRemembered(answer: Answer): void {
  if (answer.never) throw notOffered("never", answer.never, []);
  if (typeof answer.remember === "string") throw notOffered("remember", answer.remember, []);
}
