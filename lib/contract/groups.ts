import { z } from "zod";
import { ROLES } from "./access";
import { emailSchema, label, nameSchema, requestObject, word } from "./fields";
import { LIMITS } from "./limits";
import { ruleWarningSchema } from "./policy";
import { projectSelectionSchema } from "./team";

const emails = z.array(emailSchema).max(LIMITS.groupMembers);

export const groupSchema = z
  .object({
    name: z.string(),
    members: z.array(z.string()).describe("Emails. A deactivated member counts for nothing."),
  })
  .meta({ id: "Group" });
export const groupListSchema = z.object({ items: z.array(groupSchema) });

export const groupChangeSchema = requestObject({
  members: emails.describe("All of them. Each must have an account."),
  previous: emails.optional().describe("The members as they were read. If they have changed, nothing is saved."),
});

export const teamChangeSchema = requestObject({
  user: requestObject({
    id: label(100),
    role: word(ROLES).optional(),
    projects: projectSelectionSchema.optional(),
    active: z.boolean().optional(),
  }).optional(),
  group: requestObject({ name: nameSchema, members: emails }).optional(),
});

export const strandedSchema = z
  .object({
    rules: z.array(ruleWarningSchema),
    gates: z.array(z.object({ id: z.string(), title: z.string(), project: z.string() })),
  })
  .meta({ id: "Stranded", description: "The rules, and the waiting gates, that lack the people to approve." });

export type Group = z.infer<typeof groupSchema>;
export type GroupChange = z.infer<typeof groupChangeSchema>;
export type TeamChange = z.infer<typeof teamChangeSchema>;
export type Stranded = z.infer<typeof strandedSchema>;
