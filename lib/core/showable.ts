import { LIMITS } from "@/lib/contract/limits";
import { refuseField } from "./refusal";

function refuse(path: (string | number)[], message: string): never {
  throw refuseField("invalid_request", path.join(".").slice(0, 200).toWellFormed() || "body", message);
}

function walk(value: unknown, path: (string | number)[], inSchema: boolean): void {
  if (typeof value === "string" && !value.isWellFormed())
    refuse(path, "Holds a lone surrogate, which is not a character.");
  if (typeof value === "number") {
    if (!Number.isFinite(value)) refuse(path, "This number overflows. Send it as a string.");
    // A schema's bounds are often the limits of a 64-bit integer, and are never handed back as a value.
    if (!inSchema && Math.abs(value) > Number.MAX_SAFE_INTEGER)
      refuse(path, "An integer beyond 2^53 loses digits. Send it as a string.");
  }
  if (typeof value !== "object" || value === null) return;
  if (path.length >= LIMITS.nesting) refuse(path.slice(0, 4), `Is nested deeper than the limit of ${LIMITS.nesting}.`);
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const holdsSchema = key === "schema" && /^(|shared|items\.\d+)$/.test(path.join("."));
    path.push(key);
    if (typeof key === "string" && !key.isWellFormed())
      refuse(path, "This key holds a lone surrogate, which is not a character.");
    walk((value as Record<string, unknown>)[key], path, inSchema || holdsSchema);
    path.pop();
  }
}

/** Refuses parsed JSON that could not be shown, hashed or handed back exactly as it was sent. */
export function requireShowable(body: unknown): void {
  walk(body, [], false);
}
