// What only the caller's side can do to keep its secrets out of the record.
import type { JsonObject } from "@/lib/contract/json";
import { isObject } from "./is-object";

/** A tool's schema goes with its call only if it marks a password, which the server could not tell otherwise. */
export function ifMarksPassword(schema: unknown): JsonObject | undefined {
  return isObject(schema) && /"format":"password"|"writeOnly":true/.test(JSON.stringify(schema)) ? schema : undefined;
}
