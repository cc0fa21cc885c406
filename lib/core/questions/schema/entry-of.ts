import type { Json } from "@/lib/contract/json";
import { isDateFormat } from "@/lib/core/questions/dates";
import { plainChoice, type Shape } from "@/lib/core/questions/model";
import { withoutGaps } from "@/lib/core/questions/values";
import { dateInPattern } from "./date-pattern";
import { exampleOf } from "./formats";
import type { JsonType, Keywords } from "./keywords";
import { listChoices, menuOf, splitUnion } from "./menu-of";
import { compilePattern } from "./pattern";
import { branchesOf, descendantsOf, isSecret, type SchemaNode, unwrap } from "./read-schema";
import type { Validator } from "./validator";

export type Entry = Pick<
  Shape,
  | "type"
  | "min"
  | "max"
  | "integer"
  | "itemType"
  | "item"
  | "multiple"
  | "allowOther"
  | "multipleOf"
  | "format"
  | "pattern"
  | "examples"
> &
  Partial<Pick<Shape, "menu">>;
type Allows = (value: Json) => boolean;

const MAX_EXAMPLES = 3;
const MAX_EXAMPLE_LENGTH = 200;
export const WHOLE: Entry = { type: "whole" };

export function firstKeyword<Name extends keyof Keywords>(nodes: SchemaNode[], name: Name): Keywords[Name] {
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

export function limitsOf(nodes: SchemaNode[], name: keyof Keywords): number[] {
  return nodes.map(({ keywords }) => keywords[name]).filter((limit) => typeof limit === "number");
}

// zod bounds every integer by 2^53, which tells a person nothing.
export function bounds(lows: number[], highs: number[]): Pick<Shape, "min" | "max"> {
  const [min, max] = [Math.max(...lows), Math.min(...highs)];
  return { ...(min > Number.MIN_SAFE_INTEGER && { min }), ...(max < Number.MAX_SAFE_INTEGER && { max }) };
}

function numberEntry(nodes: SchemaNode[], integer: boolean): Entry {
  const [lows, highs] = [limitsOf(nodes, "minimum"), limitsOf(nodes, "maximum")];
  const [above, below] = [limitsOf(nodes, "exclusiveMinimum"), limitsOf(nodes, "exclusiveMaximum")];
  const multipleOf = firstKeyword(nodes, "multipleOf");
  if (!integer) return { type: "number", multipleOf, ...bounds([...lows, ...above], [...highs, ...below]) };
  const wholeLows = [...lows.map(Math.ceil), ...above.map((limit) => Math.floor(limit) + 1)];
  const wholeHighs = [...highs.map(Math.floor), ...below.map((limit) => Math.ceil(limit) - 1)];
  return { type: "number", integer, multipleOf, ...bounds(wholeLows, wholeHighs) };
}

function examplesOf(nodes: SchemaNode[], { format, pattern }: Pick<Entry, "format" | "pattern">): string[] {
  const written = [firstKeyword(nodes, "examples") ?? [], firstKeyword(nodes, "example") ?? []].flat();
  // A date is respelt to suit its pattern when it is read.
  const fits = (text: string): boolean => !pattern || isDateFormat(format) || compilePattern(pattern).test(text);
  return [...written, exampleOf(format)]
    .filter((one) => typeof one === "string")
    .slice(0, MAX_EXAMPLES)
    .filter((text) => text.length <= MAX_EXAMPLE_LENGTH && fits(text));
}

function textEntry(nodes: SchemaNode[]): Entry {
  const [named, pattern] = [firstKeyword(nodes, "format"), firstKeyword(nodes, "pattern")];
  const date = pattern && !named ? dateInPattern(pattern) : undefined;
  const format = named ?? date?.format;
  const examples = date ? [date.example] : examplesOf(nodes, { format, pattern });
  return {
    type: "text",
    ...bounds(limitsOf(nodes, "minLength"), limitsOf(nodes, "maxLength")),
    format,
    pattern,
    examples: examples.length > 0 ? examples : undefined,
  };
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
  if (descendantsOf(parts).some(isSecret)) return WHOLE;
  const { menu: _menu, type: _type, integer, ...rules } = withoutGaps(item);
  const ruled = Object.keys(rules).length > 0 ? withoutGaps({ type: item.type, integer, ...rules }) : undefined;
  return { type: "list", itemType: item.type, item: ruled, integer, ...counts };
}

/** `owners` are the schemas of an array around these, which may annotate its items' values. */
export function entryOf(nodes: SchemaNode[], allows: Allows, validator: Validator, owners: SchemaNode[] = []): Entry {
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
      return textEntry(nodes);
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
export function humanise(name: string): string {
  const words = name
    .replace(
      /(\p{Ll})(\p{Lu})(?=\p{Ll})/gu,
      (_all, before: string, after: string) => `${before} ${after.toLowerCase()}`,
    )
    .replace(/[_\s-]+/g, " ")
    .trim();
  return words === "" ? JSON.stringify(name) : words.replace(/^\p{Ll}/u, (first) => first.toUpperCase());
}
