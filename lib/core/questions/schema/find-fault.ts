import type { Json, JsonObject } from "@/lib/contract/json";
import { withinBudget } from "./budget";
import { faultText } from "./faults";
import { readSchema } from "./read-schema";
import { Validator } from "./validator";

/** What is wrong with a value, as the rest of a sentence about it. Refuses a schema that cannot be read. */
export function findFault(schema: JsonObject, value: Json): string | undefined {
  const fault = withinBudget(() => new Validator().faultIn(readSchema(schema), value));
  return fault && faultText(fault, value);
}
