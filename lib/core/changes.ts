import { isJsonObject, type Json, type JsonObject } from "@/lib/contract/json";
import { own, sameValue } from "./questions/values";

/** What a path of keys comes to hold. `undefined` is a key that is gone. */
export interface ValueChange {
  path: string[];
  value: Json | undefined;
}

/** The fewest values to replace, so that `before` becomes `after`. A list is one value. */
export function changesBetween(before: Json | undefined, after: Json | undefined, path: string[] = []): ValueChange[] {
  if (isJsonObject(before) && isJsonObject(after)) {
    const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
    return [...keys].flatMap((key) => changesBetween(own(before, key), own(after, key), [...path, key]));
  }
  const isSame = before === undefined || after === undefined ? before === after : sameValue(before, after);
  return isSame ? [] : [{ path, value: after }];
}

function withChange(object: JsonObject, { path: [key = "", ...rest], value }: ValueChange): JsonObject {
  const inner = own(object, key);
  const next = rest.length > 0 ? withChange(isJsonObject(inner) ? inner : {}, { path: rest, value }) : value;
  if (next !== undefined) return { ...object, [key]: next };
  return Object.fromEntries(Object.entries(object).filter(([name]) => name !== key));
}

export function withChanges(object: JsonObject, changes: ValueChange[]): JsonObject {
  return changes.reduce(withChange, object);
}
