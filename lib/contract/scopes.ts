import { z } from "zod";
import { label, nameSchema, timestampSchema, word } from "./fields";
import { ownerFilterSchema, shownOwnerSchema } from "./owner";

/** For whom an answer is remembered, narrowest first. `mine` is one person's agents in one repository. */
export const SCOPES = ["run", "mine", "project"] as const;
export const GRANT_KINDS = ["allow", "never"] as const;

export type Scope = (typeof SCOPES)[number];

/** A never has no end. */
export const SCOPE_DAYS: Record<Scope, number> = { run: 7, mine: 30, project: 30 };

export const offerSchema = z.object({
  scope: z.enum(SCOPES),
  covers: z.string().describe("What, for whom and for how long, in words."),
});

export const grantSchema = z
  .object({
    id: z.string(),
    kind: z.enum(GRANT_KINDS).describe("`allow` is a remembered yes."),
    scope: z.enum(SCOPES),
    covers: z.string().describe("What it covers, in words."),
    key: z.string().describe("What it covers, as the record names it."),
    project: z.string(),
    agent: z.string().nullable().describe("Null unless it is for one run."),
    owner: shownOwnerSchema.describe("The owner of its agent, or for `mine` of its agents."),
    runId: z.string().nullable(),
    repo: z.string().nullable().describe("For `mine`. Null once that is erased."),
    note: z.string().nullable().describe("Of a never. Null once its decision is erased."),
    grantedBy: z.string(),
    decisionId: z.string().nullable().describe("Null if it was given on a card that you cannot see."),
    createdAt: timestampSchema,
    expiresAt: timestampSchema.nullable().describe("Null for a never."),
  })
  .meta({ id: "Grant" });

export const grantFilterShape = {
  id: label(100).optional(),
  kind: word(GRANT_KINDS).optional(),
  project: nameSchema.optional(),
  agent: nameSchema.optional(),
  owner: ownerFilterSchema,
  runId: label(200).optional(),
  q: label(200).optional().describe("Searches what it covers, its agent, and who gave it."),
  limit: z.coerce.number().int().min(1).max(200).optional().describe("50 by default."),
  cursor: z
    .string()
    .regex(/^[\dTZ:.-]{24}_\w{1,100}$/, "Use the nextCursor of the previous page")
    .optional(),
};

export const grantListSchema = z.object({ items: z.array(grantSchema) });
export const grantPageSchema = grantListSchema.extend({ nextCursor: z.string().nullable() });

export type Offer = z.infer<typeof offerSchema>;
export type Grant = z.infer<typeof grantSchema>;
export type GrantFilter = z.infer<z.ZodObject<typeof grantFilterShape>>;
export type GrantPage = z.infer<typeof grantPageSchema>;

/** Whether a decider or a verdict's rule is a scope or a never. */
export function isGrantId(id: string): boolean {
  return /^(?:grant|never)_[a-z\d]{16,}$/.test(id);
}
