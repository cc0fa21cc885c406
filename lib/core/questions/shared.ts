// A step's side of a parameter that several steps of a plan take. `lib/core/plan/share.ts` works out what each is told.
import { holdsMask } from "@/lib/contract/mask";
import { labelOf } from "./ask";
import { faultInOffer, type Offer } from "./interpret";
import type { Field } from "./model";
import type { Proposal } from "./proposals";
import { type Open, open, settle, type Settled, type Situation } from "./settle";
import type { FieldStanding, SharedField } from "./types";
import { quote } from "./values";
import type { Doubt } from "./weigh";

const VALUES_IN_A_REASON = 5;

export function sharedFieldOf(field: Field, { context }: Situation): SharedField | undefined {
  return field.isGroup ? undefined : context.shared?.find((shared) => shared.field === field.id);
}

/** An optional field takes what the others have. An action's input is the whole call, so what it leaves out stays out. */
export function isWantedByPlan(shared: SharedField | undefined, { request }: Situation): boolean {
  return !request.action && (shared?.given ?? shared?.isAsked) !== undefined;
}

function doubtAbout(shared: SharedField, offer: Offer): Doubt {
  const sides = shared.given ?? [];
  const fitting = sides.filter(({ value }) => !faultInOffer(value, offer));
  if (sides.length > 1 && fitting.length === sides.length)
    return { reason: "The steps were given different values.", rivals: sides, blocks: true };
  const told = sides
    .slice(0, VALUES_IN_A_REASON)
    .map(({ value, source }) => `${quote(labelOf(value, offer.shape))} was given for ${source}. `);
  const rivals = offer.shape.type === "whole" && fitting.length > 0 ? fitting : undefined;
  return { reason: `${told.join("")}One value must suit every step that takes it.`, couldBe: fitting, rivals };
}

export function settleShared(
  shared: SharedField,
  field: Field,
  offer: Offer,
  proposals: Proposal[],
  situation: Situation,
): Settled | Open {
  if (!shared.isAsked) {
    const lent = (shared.given ?? []).map(({ value, source }) => ({ value, source, priority: 0 }));
    return settle(field, offer, [...proposals, ...lent], situation);
  }
  const own = settle(field, offer, proposals, situation);
  const isAnswered = own.kind === "settled" && own.source === "person";
  const isAskedAnyway = own.kind === "open" && !shared.given;
  return isAnswered || isAskedAnyway ? own : open(field, offer, doubtAbout(shared, offer), situation);
}

/** Nothing for a group or a secret, which are never shared. */
export function standingOf(
  field: Field,
  state: Settled | { kind: "open" | "waiting" | "absent" },
  proposals: Proposal[],
): FieldStanding[] {
  const { id, shape, layers } = field;
  if (field.isGroup || shape.isSecret || holdsMask(proposals.map(({ value }) => value))) return [];
  if (state.kind === "settled") {
    const { kind, value, source, shape: taken } = state;
    return taken.isSecret ? [] : [{ id, sameAs: taken.sameAs, kind, value, source }];
  }
  const mayChange = proposals.length + layers.length > 0 || shape.menu.choices.some(({ when }) => when);
  return [{ id, sameAs: shape.sameAs, kind: state.kind === "waiting" && mayChange ? "unsure" : state.kind }];
}
