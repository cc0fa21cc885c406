import { z } from "zod";
import { decisionSchema } from "./decision";
import { requestObject } from "./fields";
import { jsonObjectSchema } from "./json";
import { LIMITS } from "./limits";

export const batchRequestSchema = requestObject({
  shared: jsonObjectSchema.optional().describe("Keys of a decision request that every item starts from."),
  items: z
    .array(jsonObjectSchema)
    .min(1)
    .max(LIMITS.batchItems)
    .describe("Each key replaces the shared one, except `values`, which is merged by field."),
}).meta({ id: "BatchRequest" });

export const batchSchema = z.object({ id: z.string(), decisions: z.array(decisionSchema) }).meta({ id: "Batch" });

export type BatchRequest = z.infer<typeof batchRequestSchema>;
