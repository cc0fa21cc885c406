import { z } from "zod";
import { noteSchema, replySchema } from "./commands";
import { requestObject } from "./fields";
import { jsonObjectSchema } from "./json";
import { questionSchema } from "./question";
import { decisionSummarySchema } from "./summary";

const versionSchema = z.int().min(1).describe("The version of the plan that was on screen.");

const planStageSchema = z.object({
  kind: z.literal("questions"),
  number: z.number(),
  text: z.string(),
  questions: z.array(
    z.object({
      ...questionSchema.shape,
      steps: z.array(z.string()).describe("The ids of the decisions that take the answer."),
    }),
  ),
  userWords: z.array(z.string()).describe("The `text` of the steps that take these answers, each once."),
});

export const planSchema = z
  .object({
    id: z.string(),
    version: z.number().describe("Rises whenever that of a step does."),
    stage: planStageSchema.nullable().describe("The parameters that its steps have open. Never a gate."),
    canGoBack: z.boolean(),
    decisions: z.array(decisionSummarySchema).describe("In the order sent."),
  })
  .meta({ id: "Plan" });

export const planAnswerSchema = requestObject({
  version: versionSchema,
  reply: replySchema.optional(),
  answers: jsonObjectSchema.optional().describe("`{questionId: value}`"),
  note: noteSchema.optional(),
}).refine(({ reply, answers }) => (reply === undefined) !== (answers === undefined), {
  message: "Give exactly one of reply and answers",
});

export const planBackSchema = requestObject({ version: versionSchema });
export const planDenySchema = requestObject({ note: noteSchema.optional() });

export type Plan = z.infer<typeof planSchema>;
export type PlanAnswer = z.infer<typeof planAnswerSchema>;
