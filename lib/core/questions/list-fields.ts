import type { JsonObject } from "@/lib/contract/json";
import { carriedName } from "./carry";
import { shapesOf } from "./field-set";
import { compileSchema } from "./schema/compile";
import type { QuestionContext } from "./types";

/** The names under which a schema's fields take carried values, and the ids of those that are asked as menus. */
export function listFields(schema: JsonObject): { names: string[]; menuIds: string[] } {
  const fields = compileSchema(schema).fields.all();
  const menus = fields.filter((field) => shapesOf(field).some(({ type }) => type === "choice"));
  const names = fields.flatMap((field) => shapesOf(field).map((shape) => carriedName(field, shape)));
  return { names: [...new Set(names)], menuIds: menus.map(({ id }) => id) };
}

/** Only a listed choice can be moved up a menu. Someone's own words would be copied into later records for nothing. */
export function withListedHistory(context: QuestionContext): QuestionContext {
  if (!context.skill || context.history.length === 0) return context;
  const { fields } = compileSchema(context.skill.definition.schema);
  const history = context.history.filter(({ field: id, value }) => {
    const field = fields.get(id);
    return field !== undefined && shapesOf(field).some(({ menu }) => menu.find(value));
  });
  return { ...context, history };
}
