import { isJsonObject, type Json, type JsonObject } from "@/lib/contract/json";
import type { Condition } from "@/lib/contract/policy";
import { matchesGlob } from "./glob";

/** `null` is "cannot tell": the value is missing, of another type, or differs only in letter case or outer spaces. */
type Truth = boolean | null;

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
  const actual = valueAt(subject, path);
  if (actual === undefined) return null;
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
