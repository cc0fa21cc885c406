import { isJsonObject, type Json, type JsonObject } from "@/lib/contract/json";
import { MASK } from "@/lib/contract/mask";
import type { Condition } from "@/lib/contract/policy";
import { matchesGlob } from "@/lib/core/actions/glob";

/**
 * `null` is "cannot tell": the value is missing, given twice, masked, of another type, or differs only in letter case or
 * outer spaces.
 */
export type Truth = boolean | null;

export function valueAt(root: Json | undefined, path: string): Json | undefined {
  if (Array.isArray(root) || isJsonObject(root)) {
    const members = root as JsonObject;
    if (Object.hasOwn(members, path)) return members[path];
    const dot = path.indexOf(".");
    const head = path.slice(0, dot);
    if (dot > 0 && Object.hasOwn(members, head)) return valueAt(members[head], path.slice(dot + 1));
  }
  return undefined;
}

/** Through upper case first, so that `ſ` and the Kelvin sign fold as Go's JSON reader folds them. */
export function foldCase(key: string): string {
  return key.toUpperCase().toLowerCase();
}

/** Kept, because an input may have thousands of keys and a policy hundreds of conditions. */
const foldedMembers = new WeakMap<object, Map<string, Json[]>>();

function membersNamed(root: Json, name: string): Json[] {
  if (typeof root !== "object" || root === null) return [];
  let members = foldedMembers.get(root);
  if (!members) {
    foldedMembers.set(root, (members = new Map()));
    for (const [key, value] of Object.entries(root)) {
      const twins = members.get(foldCase(key));
      if (twins) twins.push(value);
      else members.set(foldCase(key), [value]);
    }
  }
  return members.get(foldCase(name)) ?? [];
}

/** How many values a tool could take for this path: `cents` or `Cents`, and `"a.b"` or `b` inside `a`. */
export function countReadings(root: Json, path: string): number {
  const dot = path.indexOf(".");
  const parents = dot > 0 ? membersNamed(root, path.slice(0, dot)) : [];
  const nested = parents.reduce<number>((sum, parent) => sum + countReadings(parent, path.slice(dot + 1)), 0);
  return membersNamed(root, path).length + nested;
}

/** Undefined unless there is exactly one. */
export function soleValueAt(root: JsonObject, path: string): Json | undefined {
  return countReadings(root, path) > 1 ? undefined : valueAt(root, path);
}

function compareText(actual: string, expected: string, test: (expected: string, actual: string) => boolean): Truth {
  if (test(expected, actual)) return true;
  return test(expected.trim().toLowerCase(), actual.trim().toLowerCase()) ? null : false;
}

function equals(actual: Json, expected: Json): Truth {
  if (typeof actual === "string" && typeof expected === "string") return compareText(actual, expected, Object.is);
  if (actual === expected) return true;
  return typeof actual === typeof expected && typeof actual !== "object" ? false : null;
}

const ORDERINGS = {
  "<": (a: number, b: number) => a < b,
  "<=": (a: number, b: number) => a <= b,
  ">": (a: number, b: number) => a > b,
  ">=": (a: number, b: number) => a >= b,
};

export function evaluateCondition({ path, op, value }: Condition, subject: JsonObject): Truth {
  const actual = soleValueAt(subject, path);
  if (actual === undefined) return null;
  if (typeof actual === "string" && actual.includes(MASK)) return null;
  switch (op) {
    case "==":
      return equals(actual, value);
    case "!=": {
      const same = equals(actual, value);
      return same === null ? null : !same;
    }
    case "in": {
      if (!Array.isArray(value)) return null;
      const results = value.map((item) => equals(actual, item));
      return results.includes(true) || (results.includes(null) ? null : false);
    }
    case "glob":
      return typeof actual === "string" && typeof value === "string" ? compareText(actual, value, matchesGlob) : null;
    default:
      return typeof actual === "number" && typeof value === "number" ? ORDERINGS[op](actual, value) : null;
  }
}
