import { parseTree } from "jsonc-parser";
import type { JsonObject } from "@/lib/contract/json";
import { isObject } from "@/lib/sdk/is-object";

/**
 * Whether a server could find another call in this line than the one in `message`, which was parsed from it.
 * Some parsers take the first of a repeated key, and some ignore letter case.
 */
export function isAmbiguous(line: string, message: JsonObject): boolean {
  if (hasLookalike(message, ["method", "params"])) return true;
  // A tool call is written afresh, so the server never sees a key of it twice.
  if (message.method !== "tools/call") return repeatsMethod(line);
  return isObject(message.params) && hasLookalike(message.params, ["name", "arguments"]);
}

function hasLookalike(object: JsonObject, names: string[]): boolean {
  return Object.keys(object).some((key) =>
    names.some((name) => key !== name && key.toUpperCase() === name.toUpperCase()),
  );
}

function repeatsMethod(line: string): boolean {
  try {
    const keys = parseTree(line)?.children?.map((property) => property.children?.[0]?.value) ?? [];
    return keys.indexOf("method") !== keys.lastIndexOf("method");
  } catch {
    // It is nested too deeply to tell.
    return true;
  }
}
