import type { Decision } from "@/lib/contract/decision";
import type { Json, JsonObject } from "@/lib/contract/json";
import { holdsMask } from "@/lib/contract/mask";
import type { DecisionRequest } from "@/lib/contract/request";
import { isObject } from "./is-object";

/** What the request gave for its parameters, by the rank that the server gives each source. */
function sourcesOf({ action, values = {}, candidates = [] }: DecisionRequest): JsonObject[] {
  const ranked = candidates.map(({ field, value, priority }) => ({
    given: { [field]: value },
    priority: priority ?? 0,
  }));
  const others = [{ given: values, priority: 0 }, ...ranked].sort((left, right) => right.priority - left.priority);
  return [action?.input ?? {}, ...others.map(({ given }) => given)];
}

/** A key may spell several steps of the path, as `db.password` does. */
function valueAt(source: Json | undefined, path: string[]): Json | undefined {
  if (path.length === 0) return source;
  if (!isObject(source)) return undefined;
  for (let steps = 1; steps <= path.length; steps++) {
    const key = path.slice(0, steps).join(".");
    const found = Object.hasOwn(source, key) ? valueAt(source[key], path.slice(steps)) : undefined;
    if (found !== undefined) return found;
  }
  return undefined;
}

function restore(value: Json, path: string[], sources: JsonObject[]): Json {
  if (!holdsMask(value)) return value;
  if (isObject(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, restore(item, [...path, key], sources)]),
    );
  return sources.map((source) => valueAt(source, path) ?? null).find((sent) => sent !== null) ?? value;
}

/** The server keeps no secret, so it hands back a mask. The caller's own value takes its place again. */
export function putSecretsBack(decision: Decision, request: DecisionRequest): Decision {
  const { result } = decision;
  if (!result?.parameters || !holdsMask([result.parameters, result.input])) return decision;
  const parameters = restore(result.parameters, [], sourcesOf(request)) as JsonObject;
  const input = result.input && (restore(result.input, [], sourcesOf(request)) as JsonObject);
  return { ...decision, result: { ...result, parameters, ...(input && { input }) } };
}
