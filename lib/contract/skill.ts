import { z } from "zod";
import { EFFECTS } from "./effects";
import { label, percentSchema, requestObject, timestampSchema, word } from "./fields";
import { isJsonObject, type Json, jsonObjectSchema } from "./json";
import { DESCRIPTION_LENGTH, findTools } from "./tool-definition";

export const SKILL_EVENTS = ["skill.registered", "skill.retired", "skill.reinstated"] as const;

const stateSchema = requestObject({ next: z.array(label(200)).max(200), confidence: percentSchema.optional() });

export const skillDefinitionSchema = requestObject({
  description: z.string().max(DESCRIPTION_LENGTH).optional(),
  schema: jsonObjectSchema,
  effects: z.array(word(EFFECTS)).max(50).optional(),
  templates: z.record(label(200), jsonObjectSchema).optional(),
  states: z.record(label(200), stateSchema).optional(),
}).meta({ id: "SkillDefinition" });

export type SkillDefinition = z.infer<typeof skillDefinitionSchema>;

function unwrapTool(body: Json, context: z.RefinementCtx): unknown {
  const { schema, ...own } = isJsonObject(body) && "schema" in body ? body : { schema: body };
  const found = findTools(schema ?? null);
  if (!found) return body;
  const { tools, faults } = found;
  const [tool] = tools;
  if (!tool || tools.length + faults.length > 1) {
    const count = tools.length + faults.length;
    const message = count > 1 ? `This is a list of ${count} tools. Register each under its own name.` : faults.join("");
    context.addIssue({ code: "custom", message });
    return z.NEVER;
  }
  const effects = [...new Set([own, tool.definition].flatMap((part) => (isJsonObject(part) && part.effects) || []))];
  return { ...tool.definition, ...own, ...(effects.length > 0 && { effects }) };
}

/** A skill's definition, or one whole tool definition, as the body or as its `schema`. */
export const skillOrToolSchema = z.preprocess(unwrapTool, skillDefinitionSchema) as z.ZodType<SkillDefinition>;

export const skillSchema = z
  .object({
    name: z.string(),
    version: z.number(),
    project: z.string().nullable().describe("Null for a skill that serves every project."),
    byAdmin: z.boolean(),
    retired: z.object({ at: timestampSchema, by: z.string() }).optional(),
    shadowed: z.boolean().optional().describe("In a list: the skill of this name for every project serves instead."),
    registeredBy: z.string(),
    registeredAt: timestampSchema,
    description: z.string().optional(),
    schema: jsonObjectSchema,
    effects: z.array(z.enum(EFFECTS)).optional(),
    templates: jsonObjectSchema.optional(),
    states: jsonObjectSchema.optional(),
  })
  .meta({ id: "Skill" });

export const skillListSchema = z.object({ items: z.array(skillSchema), nextCursor: z.string().nullable() });

export type Skill = z.infer<typeof skillSchema>;
export type SkillList = z.infer<typeof skillListSchema>;
