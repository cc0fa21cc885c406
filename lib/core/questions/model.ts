import type { Effect } from "@/lib/contract/effects";
import type { Json, JsonObject } from "@/lib/contract/json";
import type { Control, Question } from "@/lib/contract/question";
import { type Match, Matcher, type MatchSettings, MAX_MISSPELT_LENGTH } from "./match";
import { spend } from "./schema/budget";
import type { Role } from "./schema/keywords";
import { describeValue, keyOf, spell } from "./values";

const STEPS_PER_COMPARISON = 8;

/** An option before it is filtered, ordered and numbered. */
export interface Choice {
  label: string;
  value: Json;
  description?: string;
  effects: Effect[];
  safe: boolean;
  aliases: string[];
  when?: WrittenWhen;
}

/** `{otherId: [values]}`, and where it was written. */
export interface WrittenWhen {
  rule: JsonObject;
  path: string;
}

/** The choices of one field, with quick ways to find one. */
export class Menu {
  private readonly byKey: Map<string, Choice>;
  private builtMatcher: Matcher<Choice> | undefined;

  constructor(
    readonly choices: Choice[],
    private readonly settings?: MatchSettings,
  ) {
    this.byKey = new Map(choices.map((choice) => [keyOf(choice.value), choice]));
  }

  find(value: Json): Choice | undefined {
    return this.byKey.get(keyOf(value));
  }

  match(value: Json): Match<Choice> {
    const exact = this.matchExactly(value);
    if (exact) return exact;
    const text = spell(value);
    spend(this.choices.length * (STEPS_PER_COMPARISON + Math.min(text.length, MAX_MISSPELT_LENGTH)));
    return this.matcher.roughly(text);
  }

  /** The one choice that a value, label or alias names beyond doubt. */
  named(value: Json): Choice | undefined {
    const [choice, rival] = this.matchExactly(value)?.items ?? [];
    return rival ? undefined : choice;
  }

  private matchExactly(value: Json): Match<Choice> | undefined {
    const same = this.find(value);
    return same ? { items: [same], kind: "exact", confidence: 100 } : this.matcher.exactly(spell(value));
  }

  private get matcher(): Matcher<Choice> {
    return (this.builtMatcher ??= new Matcher(
      this.choices.map((item) => ({ item, names: [spell(item.value), item.label], aliases: item.aliases })),
      this.settings,
    ));
  }
}

export const NO_MENU = new Menu([]);

export function plainChoice(value: Json): Choice {
  return { label: describeValue(value), value, effects: [], safe: false, aliases: [] };
}

/** What a field takes and how it is asked. */
export interface Shape extends Pick<
  Question,
  | "header"
  | "description"
  | "multiple"
  | "allowOther"
  | "min"
  | "max"
  | "integer"
  | "itemType"
  | "item"
  | "multipleOf"
  | "format"
  | "pattern"
  | "examples"
> {
  /** A `whole` value is never taken apart: it passes through as it is, or is asked as one question. */
  type: "choice" | "boolean" | "number" | "text" | "list" | "whole";
  title: string;
  menu: Menu;
  default?: Json;
  role?: Role;
  /** The effects of giving it any value but `false` or `null`. */
  effects: Effect[];
  isSecret?: boolean;
  neverCarried?: boolean;
  /** `x-null-if-absent`, which counts on the group of all parameters. */
  isNullIfAbsent?: boolean;
  /** `x-same-as`: the name that this parameter has in other skills. */
  sameAs?: string;
  /** What is wrong with a value, as the rest of a sentence about the field. */
  faultIn: (value: Json) => string | undefined;
  /** Of a `whole` value that a schema describes. */
  inside?: Inside;
}

export interface Inside {
  /** Nothing if every value would need a secret. It is worked out on first use, since most fields are never asked. */
  control: () => Control | undefined;
  mayHoldSecret: boolean;
  holdsSecret: (value: Json) => boolean;
  /** The texts in a value that the schema lists as options. */
  optionsIn: (value: Json) => string[];
}

export type Condition =
  | { kind: "equals"; field: string; values: Json[] }
  | { kind: "present"; field: string }
  /** JSON Schema's `if`: a test of an object made of these members. */
  | { kind: "if"; fields: string[]; holds: (members: JsonObject) => boolean }
  /** The group is filled in this way, counted among its fork's options. */
  | { kind: "way"; fork: Fork; way: number };

/** Several ways to fill a group, of which no field says which. */
export interface Fork {
  /** The menu of ways. It is asked as a field is, but is no parameter. */
  field: Field;
  group: Field;
  /** The ways that the agent's values leave open. */
  waysFor: (sent: JsonObject) => number[];
}

/** A parameter, or a group of them. */
export interface Field {
  /** Dotted, such as `target.region`. */
  id: string;
  path: string[];
  parent?: Field;
  isGroup?: boolean;
  /** A group that takes no key but its members. */
  isClosed?: boolean;
  /** What a group takes under a key that is not one of its members. */
  shapeOfOther?: (name: string) => Shape;
  /** What a group adds to the effects when all the conditions hold. */
  effectsIf?: { conditions: Condition[]; effects: Effect[] }[];
  /** Its shape with no condition met. */
  shape: Shape;
  /** Each further schema that applies when all of its conditions hold. */
  layers: Condition[][];
  shapeWith: (layers: boolean[]) => Shape;
  /** It is required when all the conditions of any one of these hold. */
  requiredIf: Condition[][];
  /** It exists only when all of these hold. */
  when: WrittenWhen[];
  /** The agent listed it as a question, so it always reaches a person. */
  isListed?: boolean;
}

export function memberId(group: Field, name: string): string {
  return [...group.path, name].join(".");
}

/** A field that no schema condition touches. */
export function simpleField(path: string[], shape: Shape, rest: Partial<Field> = {}): Field {
  return { id: path.join("."), path, shape, layers: [], shapeWith: () => shape, requiredIf: [], when: [], ...rest };
}

export function wholeShape(title: string): Shape {
  return { type: "whole", title, menu: NO_MENU, effects: [], faultIn: () => undefined };
}
