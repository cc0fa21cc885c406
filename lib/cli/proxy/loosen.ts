// Many servers take more than their schemas say. What they commonly take is left for the server to refuse.
import { isJsonObject, type Json, type JsonObject } from "@/lib/contract/json";
import { withChanges } from "@/lib/core/changes";
import { withinBudget } from "@/lib/core/questions/schema/budget";
import { compileSchema } from "@/lib/core/questions/schema/compile";
import { MAP_KEYWORDS } from "@/lib/core/questions/schema/read-schema";
import { asList, own, sameValue } from "@/lib/core/questions/values";
import { ifMarksPassword } from "@/lib/sdk/secrets";
import { objectIn } from "./lines";

/** How many values inside one argument are read another way. */
const MAX_REREADINGS = 100;
const HOLDS_NAMES = new Set<string>([...MAP_KEYWORDS, "$defs", "definitions", "dependencies", "dependentRequired"]);
const HOLDS_VALUES = new Set(["const", "enum", "default", "x-effects"]);

export function withoutKeywords(schema: JsonObject, isDropped: (keyword: string, value: Json) => boolean): JsonObject {
  function strip(part: Json, holdsNames = false): Json {
    if (Array.isArray(part)) return part.map((item) => strip(item));
    if (!isJsonObject(part)) return part;
    return Object.fromEntries(
      Object.entries(part).flatMap(([key, value]) => {
        if (holdsNames) return [[key, strip(value)]];
        if (isDropped(key, value)) return [];
        return [[key, HOLDS_VALUES.has(key) ? value : strip(value, HOLDS_NAMES.has(key))]];
      }),
    );
  }
  return objectIn(strip(schema));
}

/** A format is only a note in JSON Schema, and most servers drop an unknown key. */
function isSeldomEnforced(keyword: string, value: Json): boolean {
  return keyword === "format" ? value !== "password" : keyword === "additionalProperties" && value === false;
}

/** A number or a list that came as text, or text that came as a number. Nothing stands for a key left out. */
function reread(value: Json | undefined): Json | undefined {
  if (value === null) return undefined;
  if (typeof value === "number") return String(value);
  try {
    return typeof value === "string" ? (JSON.parse(value) as Json) : value;
  } catch {
    return value;
  }
}

function rereadAt(part: Json | undefined, [key, ...rest]: string[]): Json | undefined {
  if (key === undefined) return reread(part);
  if (Array.isArray(part)) return part.map((item, at) => (String(at) === key ? (rereadAt(item, rest) ?? null) : item));
  return isJsonObject(part) ? withChanges(part, [{ path: [key], value: rereadAt(own(part, key), rest) }]) : part;
}

/** False for what fits as it is. */
function fitsOnceReread(sent: JsonObject, schema: JsonObject): boolean {
  let input = sent;
  for (let turn = 0; turn < MAX_REREADINGS; turn++) {
    const fault = withinBudget(() => compileSchema(schema).faultIn(input));
    if (!fault) return turn > 0;
    const next = objectIn(rereadAt(input, fault.path.map(String)));
    if (sameValue(next, input)) return false;
    input = next;
  }
  return false;
}

/** The schema, less what this call breaks and a lenient server would let pass. The call itself is never changed. */
export function loosenedFor(input: JsonObject, listed: JsonObject): JsonObject {
  const schema = withoutKeywords(listed, isSeldomEnforced);
  const { $defs = {}, definitions = {} } = schema;
  const properties = objectIn(schema.properties);
  const required = asList(schema.required ?? []);
  const eachAlone = { $defs, definitions, properties };

  function isLetPass(name: string, property: Json): boolean {
    const value = own(input, name);
    const { default: fallback, nullable, type } = objectIn(property);
    if (value === undefined)
      return fallback !== undefined && type !== "boolean" && !/"(?:enum|const|\$ref)"/.test(JSON.stringify(property));
    if (value === null) return nullable === true || !required.includes(name);
    // A password or a risk must be found where the schema says that it is.
    const reached = JSON.stringify(property).includes('"$ref"') ? eachAlone : property;
    if (ifMarksPassword(reached) ?? JSON.stringify(reached).includes('"x-effects"')) return false;
    return fitsOnceReread({ [name]: value }, eachAlone);
  }

  const passed = Object.entries(properties).flatMap(([name, property]) => (isLetPass(name, property) ? [name] : []));
  return {
    ...schema,
    properties: { ...properties, ...Object.fromEntries(passed.map((name) => [name, {}])) },
    required: required.filter((name) => !passed.includes(String(name))),
  };
}
