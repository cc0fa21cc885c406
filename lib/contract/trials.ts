import { z } from "zod";
import { nameSchema, requestObject, timestampSchema } from "./fields";
import { organisationChangeSchema, policyChangeSchema, warningsSchema } from "./policy";
import { decisionRequestSchema } from "./request";

const trialShape = {
  request: decisionRequestSchema,
  agent: nameSchema.optional().describe("As if this agent had sent it."),
};

export const policyTrialSchema = requestObject({ policy: policyChangeSchema, ...trialShape });

export const organisationTrialSchema = requestObject({
  policy: organisationChangeSchema,
  project: nameSchema.optional().describe("As if it were sent in this project. Otherwise `default`."),
  ...trialShape,
});

/** What a policy does with a request once its questions are answered. */
const treatmentSchema = z.object({
  kind: z.enum(["automatic", "asked", "typed", "denied"]).describe("`typed` is a gate that needs the typed word."),
  approvals: z.int().describe("How many people must say yes."),
  approvers: z.array(z.string()).optional().describe("The emails of those who may, where a rule names them."),
  notRequester: z.literal(true).optional(),
  passkey: z.literal(true).optional(),
  rule: z.string(),
  organisation: z.literal(true).optional().describe("The rule is the organisation's."),
  message: z.string(),
});

export const trialResultSchema = treatmentSchema.extend({
  shortfalls: z.array(z.string()).optional().describe("Why each `allow` rule that came close did not let it through."),
});

export const backtestSchema = z.object({
  examined: z.int().describe("How many of the latest decisions were judged again."),
  changes: z.array(
    z.object({
      id: z.string(),
      title: z.string(),
      project: z.string(),
      agent: z.string(),
      excerpt: z.string().optional().describe("How its arguments or values begin, where the title does not say."),
      createdAt: timestampSchema,
      wasDeniedByPerson: z.boolean(),
      saved: treatmentSchema,
      draft: treatmentSchema,
    }),
  ),
  warnings: warningsSchema,
});

export function overridesPerson({ wasDeniedByPerson, draft }: Backtest["changes"][number]): boolean {
  return wasDeniedByPerson && draft.kind === "automatic";
}
export type OrganisationTrial = z.infer<typeof organisationTrialSchema>;
export type TrialResult = z.infer<typeof trialResultSchema>;
export type PolicyTrial = z.infer<typeof policyTrialSchema>;
export type Treatment = z.infer<typeof treatmentSchema>;
export type Backtest = z.infer<typeof backtestSchema>;
