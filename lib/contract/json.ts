import { z } from "zod";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

// Both pass the parsed value through untouched: `z.record` would drop a `__proto__` key, and then
// what a person approves would not be what the agent sent.
export const jsonSchema = z.unknown().refine((value) => value !== undefined, "Required") as z.ZodType<Json>;
export const jsonObjectSchema = z.custom<JsonObject>(isJsonObject, "Expected an object").meta({ type: "object" });
