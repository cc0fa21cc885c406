import type { Json } from "@/lib/contract/json";
import type { DecisionRequest } from "@/lib/contract/request";
import { refuseField } from "@/lib/core/refusal";
import type { FieldSet } from "./field-set";
import { type Field, Menu, plainChoice, type Shape, simpleField, wholeShape } from "./model";
import type { Proposals } from "./proposals";
import { findState, stateNamed, stateNames, type States, validateTransition } from "./transition";
import { quote } from "./values";

const TARGET_NAME = /^(to|((to|new|next|target)[_-]?)?(state|status))$/i;

/** Narrows one field to the states that may come next. */
export interface Restriction {
  field: Field;
  states: Json[];
  /** Why another state is not on offer. */
  explain: (value: Json) => string;
}

function stateShape(title: string, names: string[]): Shape {
  const menu = new Menu(names.map(plainChoice));
  const faultIn: Shape["faultIn"] = (value) => (menu.find(value) ? undefined : "is not a state");
  return { ...wholeShape(title), type: "choice", menu, faultIn, neverCarried: true };
}

/** The schema's own field for the new state, so that the parameters cannot say other than the transition. */
function findTarget(fields: FieldSet, names: string[]): Field | undefined {
  const holdsStates = ({ type, multiple, menu }: Shape): boolean =>
    type === "choice" && !multiple && names.some((name) => menu.find(name));
  return fields
    .all()
    .find(
      ({ id, shape, isListed }) =>
        !isListed && TARGET_NAME.test(id) && (holdsStates(shape) || (shape.type === "text" && id !== "to")),
    );
}

/** Adds a request's `transition` to what is resolved: a value like any other, limited to the allowed states. */
export function addTransition(
  transition: NonNullable<DecisionRequest["transition"]>,
  states: States | undefined,
  fields: FieldSet,
  proposals: Proposals,
): Restriction | undefined {
  if (!states) throw refuseField("invalid_request", "transition", "It needs a skill that has states.");
  const names = stateNames(states);
  const from = findState(transition.from, states);
  if (from === undefined) {
    const cause = `Unknown state ${quote(transition.from)}.`;
    throw refuseField("invalid_request", "transition.from", cause, { availableOptions: names });
  }
  const { next, confidence } = stateNamed(from, states);

  let field = findTarget(fields, names);
  if (!field && (fields.root.isClosed || fields.get("transition"))) {
    // The parameters have no place for another state, so the agent would never learn of one.
    const check = validateTransition(from, transition.to, states);
    if (check.valid) return undefined;
    throw refuseField("invalid_request", "transition.to", check.error, { availableOptions: next });
  }
  if (!field) {
    field = simpleField(["transition", "to"], stateShape("New state", names));
    const origin = simpleField(["transition", "from"], stateShape("Current state", [from]));
    fields.add([origin, field]);
    proposals.add(origin, { value: from, source: "agent", priority: 0 });
  }
  proposals.add(field, { value: findState(transition.to, states) ?? transition.to, source: "agent", confidence });
  return { field, states: next, explain: (to) => `It cannot go from ${quote(from)} to ${quote(to)}.` };
}

/** A text field for the state is asked as a menu of them. */
export function restrictShape(shape: Shape, { states }: Restriction): Shape {
  if (shape.type === "choice") return shape;
  const menu = new Menu(states.filter((state) => !shape.faultIn(state)).map(plainChoice));
  return { ...shape, type: "choice", min: undefined, max: undefined, menu };
}
