import type { Json, JsonObject } from "@/lib/contract/json";
import type { DecisionRequest } from "@/lib/contract/request";
import { withinBudget } from "./schema/budget";
import { compileSchema } from "./schema/compile";
import { hideIn } from "./schema/walk-value";

export interface WithoutPasswords {
  request: DecisionRequest;
  /** What was taken out, which the rest of the request may repeat. */
  passwords: string[];
}

/** Takes out the values that the schema marks `format: password` or `writeOnly`. A request without any is not copied. */
export function hidePasswords(request: DecisionRequest, schema: JsonObject | undefined): WithoutPasswords {
  const root = schema && compileSchema(schema).rootWithSecrets;
  if (!root) return { request, passwords: [] };
  const found: Json[] = [];
  const hide = (values: JsonObject): JsonObject => hideIn(values, [root], found) as JsonObject;
  const { action } = request;
  const hidden = withinBudget(() => ({
    ...request,
    values: request.values && hide(request.values),
    candidates: request.candidates?.map((candidate) => ({
      ...candidate,
      value: hide({ [candidate.field]: candidate.value })[candidate.field] ?? null,
    })),
    action: action && { ...action, input: hide(action.input) },
  }));
  return { request: found.length === 0 ? request : hidden, passwords: [...new Set(found.map(String))] };
}
