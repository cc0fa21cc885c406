import type { JsonObject } from "@/lib/contract/json";
import { withChanges } from "@/lib/core/changes";
import { compileSchema } from "./schema/compile";
import { isForkId } from "./schema/forks";

/** A call's arguments with these answers in their fields' places, and nothing else touched. */
export function withAnswers(input: JsonObject, schema: JsonObject, answers: JsonObject): JsonObject {
  const { fields } = compileSchema(schema);
  return withChanges(
    input,
    Object.entries(answers)
      .filter(([id]) => fields.get(id) ?? !isForkId(id))
      .map(([id, value]) => ({ path: fields.get(id)?.path ?? [id], value })),
  );
}
