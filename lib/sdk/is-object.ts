import type { JsonObject } from "@/lib/contract/json";

/** The contract has this check too, but importing it loads zod, which takes longer than a whole hook may. */
export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
