import { isJsonObject, type Json } from "@/lib/contract/json";
import { LIMITS } from "@/lib/contract/limits";
import { NO_MENU, plainChoice, type Shape } from "@/lib/core/questions/model";
import { describeFormat, faultText } from "./faults";
import type { JsonType, Keywords } from "./keywords";
import { effectsOf, effectsWithin, listChoices, menuOf, splitUnion } from "./menu-of";
import { branchesOf, isSecret, refuseSchema, type SchemaNode, unwrap } from "./read-schema";
import type { Validator } from "./validator";

type Entry = Pick<Shape, "type" | "min" | "max" | "integer" | "itemType" | "multiple" | "allowOther"> &
  Partial<Pick<Shape, "menu">>;
type Allows = (value: Json) => boolean;

const WHOLE: Entry = { type: "whole" };
const ACTION_NAMES = /^(action|operation|method)$/i;

function firstKeyword<Name extends keyof Keywords>(nodes: SchemaNode[], name: Name): Keywords[Name] {
  return nodes.find(({ keywords }) => keywords[name] !== undefined)?.keywords[name];
}

/** The types other than `null` that all the schemas allow, or nothing if none of them names a type. */
export function typesOf(nodes: SchemaNode[]): JsonType[] | undefined {
  const lists = nodes.map(({ keywords }) => keywords.type).filter((list) => list !== undefined);
  if (lists.length === 0) return undefined;
  const isShared = (type: JsonType): boolean =>
    lists.every((list) => list.includes(type) || (type === "integer" && list.includes("number")));
  const shared = [...new Set(lists.flat())].filter((type) => type !== "null" && isShared(type));
  return shared.includes("number") ? shared.filter((type) => type !== "integer") : shared;
}

function limitsOf(nodes: SchemaNode[], name: keyof Keywords): number[] {
  return nodes.map(({ keywords }) => keywords[name]).filter((limit) => typeof limit === "number");
}

// zod bounds every integer by 2^53, which tells a person nothing.
function bounds(lows: number[], highs: number[]): Pick<Shape, "min" | "max"> {
  const [min, max] = [Math.max(...lows), Math.min(...highs)];
  return { ...(min > Number.MIN_SAFE_INTEGER && { min }), ...(max < Number.MAX_SAFE_INTEGER && { max }) };
}

function numberEntry(nodes: SchemaNode[], integer: boolean): Entry {
  const [lows, highs] = [limitsOf(nodes, "minimum"), limitsOf(nodes, "maximum")];
  const [above, below] = [limitsOf(nodes, "exclusiveMinimum"), limitsOf(nodes, "exclusiveMaximum")];
  if (!integer) return { type: "number", ...bounds([...lows, ...above], [...highs, ...below]) };
  const wholeLows = [...lows.map(Math.ceil), ...above.map((limit) => Math.floor(limit) + 1)];
  const wholeHighs = [...highs.map(Math.floor), ...below.map((limit) => Math.ceil(limit) - 1)];
  return { type: "number", integer, ...bounds(wholeLows, wholeHighs) };
}

function arrayEntry(nodes: SchemaNode[], validator: Validator): Entry {
  const parts = nodes.map(({ items }) => items).filter((items) => items !== undefined);
  const itemNodes = unwrap(parts);
  if (nodes.some(({ prefixItems }) => prefixItems) || typesOf(itemNodes)?.includes("array")) return WHOLE;
  const allows: Allows = (value) => parts.every((part) => !validator.faultIn(part, value));
  const item = entryOf(itemNodes, allows, validator, nodes);
  const counts = bounds(limitsOf(nodes, "minItems"), limitsOf(nodes, "maxItems"));
  if (item.type === "choice") return { ...item, multiple: true, ...counts };
  if (item.type === "whole" || item.type === "list") return WHOLE;
  return { type: "list", itemType: item.type, integer: item.integer, ...counts };
}

/** `owners` are the schemas of an array around these, which may annotate its items' values. */
function entryOf(nodes: SchemaNode[], allows: Allows, validator: Validator, owners: SchemaNode[] = []): Entry {
  const annotating = [...owners, ...nodes];
  const listed = listChoices(nodes);
  if (listed) return { type: "choice", menu: menuOf(listed, annotating, allows) };

  const union = nodes.find((node) => branchesOf(node).length > 1);
  const types = typesOf(nodes);
  if (union) {
    const { choices, others } = splitUnion(union);
    const isOrText = choices.length > 0 && others.every((other) => typesOf(unwrap([other]))?.join() === "string");
    if (isOrText) return { type: "choice", allowOther: true, menu: menuOf(choices, annotating, allows) };
  }
  switch (types?.join()) {
    case "boolean": {
      const menu = menuOf([true, false].map(plainChoice), annotating, allows);
      return { type: menu.choices.length === 2 ? "boolean" : "choice", menu };
    }
    case "string":
      return { type: "text", ...bounds(limitsOf(nodes, "minLength"), limitsOf(nodes, "maxLength")) };
    case "number":
    case "integer":
      return numberEntry(nodes, types?.[0] === "integer");
    case "array":
      return arrayEntry(nodes, validator);
    default:
      return WHOLE;
  }
}

/** `target_type` and `targetType` both read "Target type". */
function humanise(name: string): string {
  const words = name
    .replace(
      /(\p{Ll})(\p{Lu})(?=\p{Ll})/gu,
      (_all, before: string, after: string) => `${before} ${after.toLowerCase()}`,
    )
    .replace(/[_\s-]+/g, " ")
    .trim();
  return words === "" ? JSON.stringify(name) : words.replace(/^\p{Ll}/u, (first) => first.toUpperCase());
}

/** Works out how a field is asked from all the schemas that apply to it. */
export function shapeOf(parts: SchemaNode[], path: string[], validator: Validator, isGroup = false): Shape {
  const nodes = unwrap(parts);
  const name = path.at(-1) ?? "";
  const faultIn = (value: Json): string | undefined => {
    const fault = parts.map((part) => validator.faultIn(part, value)).find(Boolean);
    return fault && faultText(fault);
  };
  const { menu = NO_MENU, ...entry } = isGroup ? WHOLE : entryOf(nodes, (value) => !faultIn(value), validator);
  const unplaced = menu === NO_MENU && nodes.find(({ keywords }) => isJsonObject(keywords["x-effects"]));
  if (unplaced) throw refuseSchema(`${unplaced.path}.x-effects`, "Only a menu or a yes/no has effects for each value.");
  if (menu.choices.length > LIMITS.optionsPerQuestion) {
    throw refuseSchema(parts[0]?.path ?? "schema", "A menu takes at most 1,000 options.");
  }

  const format = describeFormat(firstKeyword(nodes, "format"));
  const groups = path.slice(0, -1).map(humanise);
  return {
    menu,
    faultIn,
    // A title behind a `$ref` names a type, such as Pydantic's "ColourEnum", and not this field.
    title: firstKeyword(parts, "title")?.trim() || humanise(name),
    header: groups.length > 0 ? groups.join(" › ") : undefined,
    description: firstKeyword(nodes, "description")?.trim() || (format && `Give ${format}.`),
    default: firstKeyword(nodes, "default"),
    role: firstKeyword(nodes, "x-role") ?? (entry.type === "choice" && ACTION_NAMES.test(name) ? "action" : undefined),
    effects: menu === NO_MENU && !isGroup ? effectsWithin(parts) : effectsOf(nodes),
    isSecret: nodes.some(isSecret),
    neverCarried: nodes.some(({ keywords }) => keywords["x-carry"] === false),
    sameAs: firstKeyword(nodes, "x-same-as"),
    ...entry,
  };
}
