import type { Effect } from "@/lib/contract/effects";
import type { Json } from "@/lib/contract/json";
import { isRoutine } from "@/lib/core/actions/effects";
import { admissionsOfValue } from "./admissions";
import { shapesOf } from "./field-set";
import { faultInOffer, type Offer } from "./interpret";
import type { Field, Shape } from "./model";
import type { QuestionContext } from "./types";
import { asList } from "./values";

export type Carried = QuestionContext["carried"][number];

/** These mean something else in every skill. */
const BARE_NAMES = /^(id|name)$/i;

export function effectsOfValue(value: Json, shape: Shape): Effect[] {
  const chosen = (shape.multiple ? asList(value) : [value]).flatMap((item) => shape.menu.find(item)?.effects ?? []);
  return value === false || value === null ? chosen : [...shape.effects, ...chosen];
}

export function isHarmless(effects: Effect[]): boolean {
  return effects.every(isRoutine);
}

/** Whether a confirmation of this value says anything about another action. It holds for giver and taker alike. */
export function canCarry(field: Field, shape: Shape, value: Json): boolean {
  const isExcluded = field.isListed || shape.neverCarried || shape.isSecret || shape.role === "action";
  if (isExcluded || typeof value === "boolean") return false;
  return effectsOfValue(value, shape).length + admissionsOfValue(field, shape, value).length === 0;
}

/** The name under which a run knows a field's value. */
export function carriedName(field: Field, { sameAs }: Shape): string {
  return sameAs ?? field.id;
}

/** Whether the run holds a value that this field might take, whichever shape it turns out to have. */
export function mayCarry(field: Field, { carried }: QuestionContext): boolean {
  if (field.isGroup || carried.length === 0) return false;
  return shapesOf(field).some((shape) => carried.some((row) => row.field === carriedName(field, shape)));
}

/** The newest value that a person confirmed for this parameter, if it may be used here. */
export function findCarried(field: Field, offer: Offer, { carried, skill }: QuestionContext): Carried | undefined {
  const { shape } = offer;
  const staysInSkill = shape.sameAs === undefined && BARE_NAMES.test(field.id);
  const isSameSkill = (other: string | null): boolean => other !== null && other === skill?.name;
  const earlier = carried.find(
    (row) => row.field === carriedName(field, shape) && (!staysInSkill || isSameSkill(row.skill)),
  );
  if (!earlier || !canCarry(field, shape, earlier.value)) return undefined;
  // A person confirms a field's value by its id, so another branch must not be able to put another value there.
  if (shapesOf(field).some(({ sameAs }) => sameAs !== undefined && sameAs !== shape.sameAs)) return undefined;
  return faultInOffer(earlier.value, offer) ? undefined : earlier;
}
