// A line is changed as text. Parsed and written again, a number past 2^53 would become another.
import { applyEdits, modify } from "jsonc-parser";
import type { Json, JsonObject } from "@/lib/contract/json";
import type { ValueChange } from "@/lib/core/changes";
import { isObject } from "@/lib/sdk/is-object";

export const INVALID_REQUEST = -32600;
/** Requests carry this from the 2026-07-28 revision on, whose results must name their type. */
export const REVISION_KEY = "io.modelcontextprotocol/protocolVersion";

/** The two ends that the proxy writes to. */
export interface Ends {
  toServer(line: string): void;
  toClient(line: string): void;
}

export function parseLine(line: string): Json | undefined {
  try {
    return JSON.parse(line) as Json;
  } catch {
    return undefined;
  }
}

export function objectIn(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

/** `undefined` removes the key, and a last step of -1 adds to a list. */
export function setIn(line: string, path: (string | number)[], value: Json | undefined): string {
  return applyEdits(line, modify(line, path, value, {}));
}

export function changeIn(line: string, root: string[], changes: ValueChange[]): string {
  return changes.reduce((changed, { path, value }) => setIn(changed, [...root, ...path], value), line);
}

export function errorLine(id: Json, code: number, message: string): string {
  return JSON.stringify({ jsonrpc: "2.0", id, error: { code, message: `Sayso: ${message}` } });
}

export function resultLine(id: Json, result: JsonObject): string {
  return JSON.stringify({ jsonrpc: "2.0", id, result });
}
