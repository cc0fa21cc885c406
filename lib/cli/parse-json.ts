import type { JsonObject } from "@/lib/contract/json";
import { messageOf } from "@/lib/sdk/errors";
import { isObject } from "@/lib/sdk/is-object";

/** `subject` begins the message if these bytes are not a JSON object. */
export function parseJsonObject(bytes: Uint8Array, subject: string): JsonObject {
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (error) {
    throw new Error(`${subject} is not valid JSON: ${messageOf(error)}`, { cause: error });
  }
  if (!isObject(value)) throw new Error(`${subject} is not a JSON object.`);
  return value;
}
