import { z } from "zod";
import { judgementSchema } from "./decision";
import { requestObject } from "./fields";
import { jsonObjectSchema } from "./json";
import { LIMITS } from "./limits";
import { settledValueSchema } from "./question";
import { decisionRequestSchema } from "./request";
import { skillOrToolSchema } from "./skill";

export const previewRequestSchema = requestObject({
  request: decisionRequestSchema,
  draft: skillOrToolSchema.optional().describe("Stands in for `request.skill`, as if you had registered it."),
  answers: z.array(jsonObjectSchema).max(LIMITS.questions).optional().describe("One object for each stage so far."),
});

export const previewSchema = judgementSchema
  .extend({ values: z.array(settledValueSchema), parameters: jsonObjectSchema.describe("As far as they are settled.") })
  .meta({ id: "Preview" });

export type PreviewRequest = z.infer<typeof previewRequestSchema>;
export type Preview = z.infer<typeof previewSchema>;
