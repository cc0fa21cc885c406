import { repeatsKey } from "@/lib/cli/repeated-key";
import type { JsonObject } from "@/lib/contract/json";
import { isObject } from "@/lib/sdk/is-object";

/**
 * Whether a server could find another call in this line than the one in `message`, which was parsed from it.
 * Some parsers take the first of a repeated key, and some ignore letter case.
 */
export function isAmbiguous(line: string, message: JsonObject): boolean {
  if (hasLookalike(message, ["method", "params"])) return true;
  // A tool call is written afresh, so the server never sees a key of it twice.
  if (message.method === "tools/call")
    return isObject(message.params) && hasLookalike(message.params, ["name", "arguments"]);
  try {
    return repeatsKey(line, message);
  } catch {
    // It is nested too deeply to tell.
    return true;
  }
}

function hasLookalike(object: JsonObject, names: string[]): boolean {
  return Object.keys(object).some((key) =>
    names.some((name) => key !== name && key.toUpperCase() === name.toUpperCase()),
  );
}
