import { z } from "zod";
import { EFFECTS } from "@/lib/contract/effects";
import { percentSchema, requestObject, word } from "@/lib/contract/fields";
import { type Json, jsonObjectSchema, jsonSchema } from "@/lib/contract/json";
import { LIMITS } from "@/lib/contract/limits";
import { readNumber } from "@/lib/core/questions/values";

const ROLES = ["action", "gate", "entity", "relation", "modifier", "preference"] as const;
const TYPES = ["string", "number", "integer", "boolean", "array", "object", "null"] as const;
const MAX_PATTERN_LENGTH = 2000;

function oneOrMore<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item));
}

/** What generators for other languages write in place of JSON's names. */
const TYPE_NAMES = new Map(
  Object.entries({
    string: ["str"],
    integer: ["int", "int32", "int64", "long"],
    number: ["float", "double"],
    boolean: ["bool"],
    array: ["list"],
    object: ["dict", "map"],
  }).flatMap(([type, names]) => names.map((name) => [name, type] as const)),
);
const typeName = z.preprocess(
  (name) => (typeof name === "string" ? (TYPE_NAMES.get(name.toLowerCase()) ?? name.toLowerCase()) : name),
  z.enum(TYPES),
);

/** Protocol Buffers write a 64-bit number as text. */
function numeric(schema: z.ZodNumber): z.ZodType<number> {
  return z.preprocess((value) => (typeof value === "string" ? (readNumber(value) ?? value) : value), schema);
}

const size = numeric(z.number().min(0).multipleOf(1));
const branches = z.array(jsonSchema).max(LIMITS.optionsPerQuestion);
/** A fault in an annotation is no reason to refuse a schema. */
const annotation = z.string().optional().catch(undefined);

export const effectListSchema = oneOrMore(word(EFFECTS));
export const nameListSchema = oneOrMore(z.string());

/** The keywords of one schema object that Sayso reads. Any other is an annotation, as JSON Schema says. */
export const keywordsSchema = z
  .object({
    $ref: z.string(),
    $dynamicRef: z.string(),
    title: annotation,
    description: annotation,
    default: jsonSchema,
    examples: jsonSchema,
    example: jsonSchema,
    writeOnly: z.boolean(),
    type: oneOrMore(typeName),
    const: jsonSchema,
    enum: z.array(jsonSchema).max(LIMITS.optionsPerQuestion, "A menu takes at most 1,000 options"),
    minimum: numeric(z.number()),
    maximum: numeric(z.number()),
    // Booleans in draft 4 and OpenAPI 3.0.
    exclusiveMinimum: z.union([z.number(), z.boolean()]),
    exclusiveMaximum: z.union([z.number(), z.boolean()]),
    multipleOf: z.number().positive(),
    minLength: size,
    maxLength: size,
    pattern: z.string().max(MAX_PATTERN_LENGTH),
    format: annotation,
    items: jsonSchema,
    prefixItems: z.array(jsonSchema).max(LIMITS.optionsPerQuestion),
    additionalItems: jsonSchema,
    unevaluatedItems: jsonSchema,
    contains: jsonSchema,
    minContains: size,
    maxContains: size,
    minItems: size,
    maxItems: size,
    uniqueItems: z.boolean(),
    properties: jsonObjectSchema,
    patternProperties: jsonObjectSchema,
    additionalProperties: jsonSchema,
    unevaluatedProperties: jsonSchema,
    propertyNames: jsonSchema,
    minProperties: size,
    maxProperties: size,
    // Some servers still write draft 3's `required: true` on a property, where it says nothing.
    required: z.preprocess((value) => (typeof value === "boolean" ? [] : value), z.array(z.string())),
    dependencies: jsonObjectSchema,
    dependentRequired: jsonObjectSchema,
    dependentSchemas: jsonObjectSchema,
    allOf: branches,
    anyOf: branches,
    oneOf: branches,
    not: jsonSchema,
    if: jsonSchema,
    then: jsonSchema,
    else: jsonSchema,
    "x-when": jsonObjectSchema,
    "x-effects": jsonSchema,
    "x-safe": jsonSchema,
    "x-aliases": jsonSchema,
    "x-match": requestObject({ threshold: percentSchema.optional(), caseSensitive: z.boolean().optional() }),
    "x-role": word(ROLES),
    "x-carry": z.boolean(),
    "x-null-if-absent": z.boolean(),
    "x-same-as": z.string().trim().min(1).max(200),
  })
  .partial();

export type Keywords = z.infer<typeof keywordsSchema>;
export type Role = (typeof ROLES)[number];
export type JsonType = (typeof TYPES)[number];

export function hasType(value: Json, type: JsonType): boolean {
  if (type === "integer") return Number.isInteger(value);
  if (value === null) return type === "null";
  return type === (Array.isArray(value) ? "array" : typeof value);
}
