import { applyEdits, modify, parse, printParseErrorCode, type JSONPath, type ParseError } from "jsonc-parser";
import type { Json, JsonObject } from "@/lib/contract/json";
import { isObject } from "@/lib/sdk/is-object";

const OUR_COMMAND = / hook [a-z-]+ --connection /;

/** Settings may hold comments, so they are edited as text, and all that is not ours stays as it is. */
export function addHooks(
  text: string,
  entries: [event: string, entry: JsonObject][],
  required: JsonObject = {},
): string {
  let edited = removeHooks(text.trim() === "" ? "{}\n" : text);
  for (const [key, value] of Object.entries(required)) {
    if (!Object.hasOwn(parseSettings(edited), key)) edited = change(edited, [key], value);
  }
  return entries.reduce((soFar, [event, entry]) => change(soFar, ["hooks", event, -1], entry), edited);
}

export function removeHooks(text: string): string {
  const path = findOurs(parseSettings(text).hooks, ["hooks"]);
  return path ? removeHooks(change(text, path, undefined)) : text;
}

export function parseSettings(text: string): JsonObject {
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw new Error(`it is not valid JSON (${printParseErrorCode(errors[0].error)} on line ${line})`);
  }
  if (!isObject(settings)) throw new Error("it does not hold a JSON object");
  return settings;
}

/** The path of one of our hooks, or of the largest part around it that holds nothing else. */
function findOurs(value: Json | undefined, path: JSONPath): JSONPath | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  if (isOnlyOurs(value)) return path;
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const found = findOurs(child, [...path, key]);
    if (found) return found;
  }
  return undefined;
}

function isOnlyOurs(value: Json): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (isObject(value) && typeof value.command === "string") return OUR_COMMAND.test(value.command);
  const children = isObject(value) && Array.isArray(value.hooks) ? value.hooks : Object.values(value);
  return children.length > 0 && children.every(isOnlyOurs);
}

function change(text: string, path: JSONPath, value: Json | undefined): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}
