import { z } from "zod";
import { EFFECTS } from "./effects";
import { label, percentSchema, requestObject, word } from "./fields";
import { jsonObjectSchema } from "./json";

const stateSchema = requestObject({ next: z.array(label(200)).max(200), confidence: percentSchema.optional() });

export const skillDefinitionSchema = requestObject({
  description: z.string().max(2000).optional(),
  schema: jsonObjectSchema,
  effects: z.array(word(EFFECTS)).max(50).optional(),
  templates: z.record(label(200), jsonObjectSchema).optional(),
  states: z.record(label(200), stateSchema).optional(),
}).meta({ id: "SkillDefinition" });

export type SkillDefinition = z.infer<typeof skillDefinitionSchema>;
