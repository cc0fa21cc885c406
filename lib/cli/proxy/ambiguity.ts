import { repeatsKey } from "@/lib/cli/repeated-key";
import type { JsonObject } from "@/lib/contract/json";
import { objectIn } from "./lines";

/**
 * Whether a server could find another call in this line than the one in `message`, which was parsed from it.
 * Some parsers take the first of a repeated key, and some ignore letter case.
 */
export function isAmbiguous(line: string, message: JsonObject): boolean {
  if (hasLookalike(message, ["method", "params"])) return true;
  if (message.method === "tools/call" && hasLookalike(objectIn(message.params), ["name", "arguments"])) return true;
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
