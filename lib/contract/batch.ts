import { z } from "zod";
import { decisionSchema } from "./decision";
import { label, requestObject } from "./fields";
import { jsonObjectSchema } from "./json";
import { LIMITS } from "./limits";

export const batchRequestSchema = requestObject({
  shared: jsonObjectSchema.optional().describe("Keys of a decision request that every item starts from."),
  items: z
    .array(jsonObjectSchema)
    .min(1)
    .max(LIMITS.batchItems)
    .describe(
      "Each key replaces the shared one, except `values`, which is merged by field. `key` and `dependsOn` make the batch a plan.",
    ),
}).meta({ id: "BatchRequest" });

const stepKeySchema = label(LIMITS.stepKeyLength);

/** What an item says of its place in a plan. */
export const stepLinksSchema = requestObject({
  key: stepKeySchema.optional(),
  dependsOn: z.array(stepKeySchema).max(LIMITS.batchItems).optional(),
});

export const batchSchema = z.object({ id: z.string(), decisions: z.array(decisionSchema) }).meta({ id: "Batch" });

export type StepLinks = z.infer<typeof stepLinksSchema>;
export type BatchRequest = z.infer<typeof batchRequestSchema>;
