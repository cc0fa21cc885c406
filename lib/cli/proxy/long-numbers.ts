// A number past 2^53 loses digits when it is parsed, so Sayso takes none. It is shown and sealed as the text of its
// digits, and the server still gets it as a number.
import { applyEdits, type Edit, visit } from "jsonc-parser";
import type { Json, JsonObject } from "@/lib/contract/json";
import { asList } from "@/lib/core/questions/values";
import { objectIn, parseLine } from "./lines";

export function holdsLongNumber(value: Json): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === "object" && value !== null && Object.values(value).some(holdsLongNumber);
}

/** The arguments of the call in this line, which were parsed as `parsed`. */
export function withLongNumbersAsText(line: string, parsed: JsonObject): JsonObject {
  if (!holdsLongNumber(parsed)) return parsed;
  const edits: Edit[] = [];
  visit(line, {
    onLiteralValue(value: Json, offset, length) {
      if (holdsLongNumber(value)) edits.push({ offset, length, content: `"${line.slice(offset, offset + length)}"` });
    },
  });
  return objectIn(objectIn(objectIn(parseLine(applyEdits(line, edits))).params).arguments);
}

/** The schema, taking text wherever it takes a number. */
export function takingNumbersAsText(schema: JsonObject): JsonObject {
  const widen = (key: string, value: Json): Json =>
    key === "type" && asList(value).some((type) => type === "integer" || type === "number")
      ? [...new Set([...asList(value), "string"])]
      : value;
  return JSON.parse(JSON.stringify(schema, widen)) as JsonObject;
}
