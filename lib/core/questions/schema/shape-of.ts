import { isJsonObject, type Json } from "@/lib/contract/json";
import { LIMITS } from "@/lib/contract/limits";
import type { Control } from "@/lib/contract/question";
import { isDateFormat } from "@/lib/core/questions/dates";
import { type Inside, NO_MENU, type Shape } from "@/lib/core/questions/model";
import { controlOf } from "./control-of";
import { entryOf, firstKeyword, humanise, WHOLE } from "./entry-of";
import { faultText } from "./faults";
import { describeFormat } from "./formats";
import { effectsOf, effectsWithin } from "./menu-of";
import { descendantsOf, isSecret, listedValues, refuseSchema, type SchemaNode, unwrap } from "./read-schema";
import type { Validator } from "./validator";
import { holdsSecret, optionsIn } from "./walk-value";

const ACTION_NAMES = /^(action|operation|method)$/i;

function insideOf(parts: SchemaNode[], validator: Validator): Inside {
  const all = descendantsOf(parts);
  const mayHoldSecret = all.some(isSecret);
  const hasOptions = all.some(listedValues);
  let built: { control: Control | undefined } | undefined;
  return {
    control: () => (built ??= { control: controlOf(parts, validator) }).control,
    mayHoldSecret,
    holdsSecret: (value) => mayHoldSecret && holdsSecret(value, parts, validator),
    optionsIn: (value) => (hasOptions ? optionsIn(value, parts) : []),
  };
}

/** Works out how a field is asked from all the schemas that apply to it. */
export function shapeOf(parts: SchemaNode[], path: string[], validator: Validator, isGroup = false): Shape {
  const nodes = unwrap(parts);
  const name = path.at(-1) ?? "";
  const faultIn = (value: Json): string | undefined => {
    const fault = parts.map((part) => validator.faultIn(part, value)).find(Boolean);
    return fault && faultText(fault, value);
  };
  const { menu = NO_MENU, ...entry } = isGroup ? WHOLE : entryOf(nodes, (value) => !faultIn(value), validator);
  const unplaced = menu === NO_MENU && nodes.find(({ keywords }) => isJsonObject(keywords["x-effects"]));
  if (unplaced) throw refuseSchema(`${unplaced.path}.x-effects`, "Only a menu or a yes/no has effects for each value.");
  if (menu.choices.length > LIMITS.optionsPerQuestion) {
    throw refuseSchema(parts[0]?.path ?? "schema", "A menu takes at most 1,000 options.");
  }

  // A date has a field of its own, in which nobody types the format.
  const format = isDateFormat(entry.format) ? undefined : describeFormat(entry.format);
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
    isNullIfAbsent: firstKeyword(nodes, "x-null-if-absent"),
    sameAs: firstKeyword(nodes, "x-same-as"),
    inside: entry.type === "whole" && !isGroup ? insideOf(parts, validator) : undefined,
    ...entry,
  };
}
