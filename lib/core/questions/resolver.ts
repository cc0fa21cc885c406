import type { Effect } from "@/lib/contract/effects";
import type { Json, JsonObject } from "@/lib/contract/json";
import { effectsOfValue, mayCarry } from "./carry";
import type { FieldSet } from "./field-set";
import type { Offer } from "./interpret";
import type { Choice, Condition, Field, Fork, Shape, WrittenWhen } from "./model";
import type { Proposals } from "./proposals";
import { spend } from "./schema/budget";
import { carryToOptional, isAskable, open, type Open, settle, type Settled, type Situation } from "./settle";
import { isWantedByPlan, settleShared, sharedFieldOf } from "./shared";
import { type Restriction, restrictShape } from "./transition-fields";
import { asList, put, quote, sameValue } from "./values";
import { bringUp, heed, LEFT_OUT } from "./words/heed";
import type { Words } from "./words/words";

export type FieldState =
  | Settled
  | Open
  /** `fallback` is the default of an optional field, which the tool will apply. */
  | { kind: "absent"; fallback?: Json }
  | { kind: "waiting"; mayBeAsked: boolean };

/** `undefined` until an open question is answered. */
type Truth = boolean | undefined;

const STEPS_PER_FIELD = 50;
const ABSENT: FieldState = { kind: "absent" };

function all<Item>(items: Item[], test: (item: Item) => Truth): Truth {
  let truth: Truth = true;
  for (const item of items) {
    const one = test(item);
    if (one === false) return false;
    if (one === undefined) truth = undefined;
  }
  return truth;
}

function not(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}

function isUndecided({ kind }: FieldState): boolean {
  return kind === "open" || kind === "waiting";
}

/** Puts a value at a path, making the objects on the way. */
export function putAt(target: JsonObject, path: string[], value: Json): void {
  const [name, ...rest] = path;
  if (name === undefined) return;
  if (rest.length === 0) return put(target, name, value);
  if (!Object.hasOwn(target, name)) put(target, name, {});
  putAt(target[name] as JsonObject, rest, value);
}

/**
 * Works out each field's state, and first that of the fields it depends on. A field that depends on an open one
 * waits, so the open ones are exactly what can be asked now.
 */
export class Resolver {
  private readonly states = new Map<Field, FieldState>();
  /** The way that each fork takes, null for none, or the question that will tell. */
  private readonly forks = new Map<Fork, number | null | Open>();

  constructor(
    private readonly fields: FieldSet,
    private readonly proposals: Proposals,
    private readonly restriction: Restriction | undefined,
    private readonly situation: Situation,
    private readonly words?: Words,
  ) {}

  /** The state of each of these fields, after the forks that they wait for. */
  statesOf(fields: Field[]): { field: Field; state: FieldState }[] {
    const states = fields.map((field) => ({ field, state: this.stateOf(field) }));
    const asked = [...this.forks].flatMap(([{ field }, state]) =>
      state === null || typeof state === "number" ? [] : { field, state },
    );
    return [...asked, ...states];
  }

  stateOf(field: Field): FieldState {
    const known = this.states.get(field);
    if (known) return known;
    // Two fields may require or constrain each other. While one is worked out, the other sees only its answer.
    const answer = this.situation.answered.get(field.id);
    this.states.set(
      field,
      answer === undefined ? ABSENT : { kind: "settled", value: answer, source: "person", shape: field.shape },
    );
    const state = this.resolve(field);
    this.states.set(field, state);
    return state;
  }

  /** The effects of a field's value or of the default that stands in for it, and of a group's conditions. */
  effectsOf(field: Field): Effect[] {
    const chosen = this.chosenFor(field);
    if (!chosen) return [];
    const isSettled = this.stateOf(field).kind === "settled";
    const met = isSettled ? (field.effectsIf ?? []).filter(({ conditions }) => this.holdAll(conditions)) : [];
    return [...effectsOfValue(chosen.value, chosen.shape), ...met.flatMap(({ effects }) => effects)];
  }

  /** A field's value, or the default that stands in for it. */
  chosenFor(field: Field): { value: Json; shape: Shape } | undefined {
    const state = this.stateOf(field);
    if (state.kind === "settled") return state;
    return state.kind === "absent" && state.fallback !== undefined
      ? { value: state.fallback, shape: field.shape }
      : undefined;
  }

  private resolve(field: Field): FieldState {
    const parent = field.parent && this.stateOf(field.parent);
    if (parent?.kind === "absent" || (parent?.kind === "settled" && parent.value === null)) return ABSENT;
    const proposals = this.proposals.of(field);
    spend(STEPS_PER_FIELD);
    const isProposed = proposals.length > 0 || this.proposals.sentFor(field) !== undefined;
    const exists = all(field.when, (when) => this.holdsWhen(when, field));
    if (exists === false) return ABSENT;
    const shared = sharedFieldOf(field, this.situation);
    const isWanted =
      isProposed || isWantedByPlan(shared, this.situation) || this.isDemanded(field) || this.isRequired(field);
    if (isWanted === false) return exists && parent?.kind !== "waiting" ? this.leaveOut(field) : ABSENT;

    const offer = exists && isWanted && parent?.kind !== "waiting" ? this.offerOf(field) : undefined;
    if (!offer) {
      const isNarrowed = field.layers.length > 0 || field.shape.menu.choices.some(({ when }) => when);
      return { kind: "waiting", mayBeAsked: !field.isGroup && (!isProposed || isNarrowed || field.isListed === true) };
    }
    if (shared) return this.withWords(field, offer, settleShared(shared, field, offer, proposals, this.situation));
    if (!field.isGroup) return this.withWords(field, offer, settle(field, offer, proposals, this.situation));
    const [sentNull] = this.proposals.sentFor(field) ? [] : proposals;
    return { kind: "settled", shape: field.shape, value: sentNull ? null : {}, source: sentNull?.source ?? "derived" };
  }

  /** An optional field is not asked, but may take a carried value. */
  private leaveOut(field: Field): FieldState {
    const { context, request, answered } = this.situation;
    const absent: FieldState = this.isNullIfAbsent(field)
      ? { kind: "settled", shape: field.shape, value: null, source: "derived", note: "Not given", silent: true }
      : { kind: "absent", fallback: field.shape.default };
    if (request.text !== undefined && answered.get(field.id) === LEFT_OUT) return absent;
    // An action's input is the whole call, so nothing is carried into it.
    const offer = !request.action && mayCarry(field, context) ? this.offerOf(field) : undefined;
    const carried = offer && carryToOptional(field, offer, this.situation);
    if (carried) return this.withWords(field, offer, carried);
    // `completeInput` writes every answer into the call, also one that leaves a field out.
    const hasPlace =
      !request.action || (!request.completeInput && field.parent && this.proposals.sentFor(field.parent));
    return (hasPlace ? this.broughtUp(field) : undefined) ?? absent;
  }

  private withWords(field: Field, offer: Offer, state: Settled | Open): Settled | Open {
    const { words, situation } = this;
    if (!words?.speaksOf(field)) return state;
    return heed(state, this.proposals.of(field), { field, offer, heard: words.about(field, offer.shape), situation });
  }

  /** The question that the user's words raise about an optional field, or its answer. */
  private broughtUp(field: Field): Settled | Open | undefined {
    const { words, situation } = this;
    const answer = situation.request.text === undefined ? undefined : situation.answered.get(field.id);
    const offer = (answer !== undefined || words?.speaksOf(field)) && this.offerOf(field);
    if (!offer) return undefined;
    if (answer !== undefined) return settle(field, offer, [], situation);
    return words && bringUp({ field, offer, heard: words.about(field, offer.shape), situation });
  }

  /** Null would hide a default's effects, and a completed call gains nothing but answers. */
  private isNullIfAbsent({ requiredIf, shape, isListed }: Field): boolean {
    if (!this.fields.root.shape.isNullIfAbsent || isListed || this.situation.request.completeInput) return false;
    const isAlwaysRequired = requiredIf.some((conditions) => conditions.length === 0);
    return isAlwaysRequired && (shape.default ?? null) === null && !shape.faultIn(null);
  }

  private isDemanded({ path }: Field): boolean {
    return this.situation.demanded.some((missing) => path.every((name, at) => missing.path[at] === name));
  }

  /** `x-when` says when a field is needed, so it is asked then unless a default covers it. */
  private isRequired(field: Field): Truth {
    const { requiredIf, when, shape, isGroup } = field;
    if (when.length > 0 && shape.default === undefined && (isGroup || isAskable(shape))) return true;
    if (requiredIf.some((conditions) => conditions.length === 0)) return !this.isNullIfAbsent(field);
    return not(all(requiredIf, (conditions) => not(this.holdAll(conditions))));
  }

  private offerOf(field: Field): Offer | undefined {
    const layers = field.layers.map((conditions) => this.holdAll(conditions));
    if (layers.includes(undefined)) return undefined;
    const restriction = this.restriction?.field === field ? this.restriction : undefined;
    const layered = field.shapeWith(layers as boolean[]);
    const shape = restriction ? restrictShape(layered, restriction) : layered;

    const choices = new Set<Choice>();
    for (const choice of shape.menu.choices) {
      const holds = choice.when ? this.holdsWhen(choice.when, field) : true;
      if (holds === undefined) return undefined;
      if (holds && (restriction?.states.includes(choice.value) ?? true)) choices.add(choice);
    }
    const ruledOut = (value: Json): string | undefined => {
      const choice = shape.menu.named(value);
      if (choice && choices.has(choice)) return undefined;
      if (restriction && (choice ?? layered !== shape)) return restriction.explain(choice?.value ?? value);
      return (choice ?? field.shape.menu.named(value)) && `${quote(value)} does not go with what is already settled.`;
    };
    return { shape, choices, ruledOut };
  }

  private holdsWhen(when: WrittenWhen, field: Field): Truth {
    return this.holdAll(this.fields.conditionsOf(when, field));
  }

  private holdAll(conditions: Condition[]): Truth {
    spend(conditions.length);
    // A fork is asked about only once the conditions around it, which come first, are known to hold.
    let isReached = true;
    return all(conditions, (condition) => {
      const truth = condition.kind === "way" && !isReached ? undefined : this.holds(condition);
      isReached &&= truth === true;
      return truth;
    });
  }

  private wayOf({ field, group, waysFor }: Fork): number | null | Open {
    const { shape } = field;
    const answer = this.situation.answered.get(field.id);
    const chosen = shape.menu.choices.findIndex(({ value }) => value === answer);
    if (chosen >= 0) return chosen;
    const ways = waysFor(this.proposals.sentFor(group) ?? {});
    if (ways.length <= 1) return ways[0] ?? null;
    const choices = new Set(ways.flatMap((way) => shape.menu.choices[way] ?? []));
    return open(field, { shape, choices, ruledOut: () => undefined }, {}, this.situation);
  }

  private takes(fork: Fork, way: number): Truth {
    if (fork.group.parent && isUndecided(this.stateOf(fork.group))) return undefined;
    if (!this.forks.has(fork)) this.forks.set(fork, this.wayOf(fork));
    const taken = this.forks.get(fork);
    return taken === null || typeof taken === "number" ? taken === way : undefined;
  }

  private holds(condition: Condition): Truth {
    if (condition.kind === "way") return this.takes(condition.fork, condition.way);
    if (condition.kind === "if") {
      const members = this.membersNamed(condition.fields);
      return members && condition.holds(members);
    }
    const other = this.fields.get(condition.field);
    const state = other ? this.stateOf(other) : ABSENT;
    // An open question will have an answer, so what its presence requires can be asked alongside it.
    if (condition.kind === "present") return state.kind === "waiting" ? undefined : state.kind !== "absent";
    if (isUndecided(state)) return undefined;
    const value = state.kind === "settled" ? state.value : state.kind === "absent" ? state.fallback : undefined;
    if (value === undefined) return false;
    spend(asList(value).length * condition.values.length);
    return [value, ...asList(value)].some((item) => condition.values.some((wanted) => sameValue(item, wanted)));
  }

  /** An object of these sibling fields, once all of them are decided. */
  private membersNamed(ids: string[]): JsonObject | undefined {
    const members: JsonObject = {};
    for (const top of ids.flatMap((id) => this.fields.get(id) ?? [])) {
      const inside = top.isGroup ? this.fields.inside(top) : [];
      for (const field of [top, ...inside]) {
        const state = this.stateOf(field);
        if (isUndecided(state)) return undefined;
        if (state.kind === "settled") putAt(members, field.path.slice(top.path.length - 1), valueToHold(field, state));
      }
    }
    return members;
  }
}

/** A group's members are written into its object, so each use needs a fresh one. */
export function valueToHold(field: Field, { value }: Settled): Json {
  return field.isGroup && value !== null ? {} : value;
}
