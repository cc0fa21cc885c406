// Events hold these shapes too. See the warning in events/catalogue.ts.
import { z } from "zod";
import { timestampSchema } from "./fields";

export const askedBackShape = {
  askedBack: z
    .literal(true)
    .optional()
    .describe(
      "It is `denied` only because a person has a question, which is `result.question`. Answer it and ask again.",
    ),
};

const tryChangeSchema = z.object({
  name: z.string().describe("The argument, value or key of the request."),
  before: z.string().optional().describe("Absent if it is new."),
  after: z.string().optional().describe("Absent if it is gone."),
});

export const roundSchema = z
  .object({
    decisionId: z.string().describe("The try that was asked about."),
    by: z.object({ id: z.string(), name: z.string() }),
    at: timestampSchema,
    question: z.string(),
    guests: z.array(z.string()).optional().describe("To whom that try was put besides its agent's owner."),
    explanation: z.string().optional().describe("What the agent answered with its next try, in its own words."),
    changes: z.array(tryChangeSchema).describe("How that try differs. A long value is cut to where it does."),
    moreChanges: z.int().optional().describe("How many are not listed."),
  })
  .meta({ id: "Round" });

export type Round = z.infer<typeof roundSchema>;
export type TryChange = z.infer<typeof tryChangeSchema>;
