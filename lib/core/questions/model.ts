import type { Effect } from "@/lib/contract/effects";
import type { Json, JsonObject } from "@/lib/contract/json";
import type { Question } from "@/lib/contract/question";
import { createMatcher, type Match, type MatchSettings } from "./match";
import type { Role } from "./schema/keywords";
import { describeValue, keyOf } from "./values";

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
  private matcher: ((input: string) => Match<Choice>) | undefined;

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
    const exact = this.find(value);
    if (exact) return { items: [exact], kind: "exact", confidence: 100 };
    this.matcher ??= createMatcher(
      this.choices.map((item) => ({ item, names: [describeValue(item.value), item.label], aliases: item.aliases })),
      this.settings,
    );
    return this.matcher(typeof value === "string" ? value : JSON.stringify(value));
  }

  /** The one choice that a value or label names beyond doubt. */
  named(value: Json): Choice | undefined {
    const { items, kind } = this.match(value);
    return items.length === 1 && (kind === "exact" || kind === "alias") ? items[0] : undefined;
  }
}

export const NO_MENU = new Menu([]);

export function plainChoice(value: Json): Choice {
  return { label: describeValue(value), value, effects: [], safe: false, aliases: [] };
}

/** What a field takes and how it is asked. */
export interface Shape extends Pick<
  Question,
  "header" | "description" | "multiple" | "allowOther" | "min" | "max" | "integer" | "itemType"
> {
  /** `whole` cannot be asked: its value passes through as it is. */
  type: "choice" | "boolean" | "number" | "text" | "list" | "whole";
  title: string;
  menu: Menu;
  default?: Json;
  role?: Role;
  /** The effects of giving it any value but `false` or `null`. */
  effects: Effect[];
  isSecret?: boolean;
  neverCarried?: boolean;
  /** What is wrong with a value, as the rest of a sentence about the field. */
  faultIn: (value: Json) => string | undefined;
}

export type Condition =
  | { kind: "equals"; field: string; values: Json[] }
  | { kind: "present"; field: string }
  /** JSON Schema's `if`: a test of an object made of these members. */
  | { kind: "if"; fields: string[]; holds: (members: JsonObject) => boolean }
  /** A test of what the agent sent for this group. */
  | { kind: "sent"; group: Field; holds: (sent: JsonObject) => boolean };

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

/** A field that no schema condition touches. */
export function simpleField(path: string[], shape: Shape, rest: Partial<Field> = {}): Field {
  return { id: path.join("."), path, shape, layers: [], shapeWith: () => shape, requiredIf: [], when: [], ...rest };
}

export function wholeShape(title: string): Shape {
  return { type: "whole", title, menu: NO_MENU, effects: [], faultIn: () => undefined };
}
