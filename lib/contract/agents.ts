import { z } from "zod";
import { emailSchema, nameSchema, requestObject, timestampSchema, word } from "./fields";
import { LIMITS } from "./limits";
import { ownerSchema, shownOwnerSchema } from "./owner";

export const keyLifetimeSchema = z
  .int()
  .min(1)
  .max(LIMITS.keySeconds)
  .optional()
  .describe("How long the key works. For ever by default.");

export const keyRequestSchema = requestObject({
  agent: nameSchema.optional().describe("The agent that the key is for. Without it the key is your own."),
  owner: emailSchema.optional().describe("Whose agent it is. Only an admin may leave it out, or name someone else."),
  project: nameSchema.optional(),
  trusted: z.boolean().optional().describe("Believe this agent's declared effects."),
  isNew: z.boolean().optional().describe("Refuse if the agent exists, rather than give it another key."),
  expiresInSeconds: keyLifetimeSchema,
});

export const keySchema = z
  .object({
    id: z.string(),
    hint: z.string().describe("The first characters, to tell keys apart."),
    owner: z.object({ kind: z.enum(["agent", "person"]), id: z.string(), name: z.string() }),
    agentOwner: ownerSchema.optional().describe("The person whose agent holds it."),
    project: z.string().nullable(),
    createdAt: timestampSchema,
    lastUsedAt: timestampSchema.nullable(),
    revokedAt: timestampSchema.nullable().describe("Also set once it has expired."),
    expiresAt: timestampSchema.nullable(),
    host: z.string().nullable().describe("The machine that was given it by a code."),
    paused: z.enum(["agent", "project"]).optional().describe("In the list of keys: which of the two is paused."),
  })
  .meta({ id: "Key" });

export const createdKeySchema = z.object({
  ...keySchema.shape,
  key: z.string().describe("Shown once, and never stored."),
});
export const keyListSchema = z.object({ items: z.array(keySchema) });

const LIFE_STATES = ["active", "paused", "retired"] as const;

/** What housekeeping has done to an agent or a project. */
const keptShape = {
  state: z.enum(LIFE_STATES).describe("Its own. An agent is also held by its project's."),
  heldBy: z.object({ name: z.string(), at: timestampSchema }).optional().describe("Who paused or retired it."),
  formerNames: z.array(z.string()).optional().describe("They still lead to it, and nothing else can take them."),
};

const keepingShape = {
  name: nameSchema.optional(),
  state: word(LIFE_STATES).optional(),
  gainRules: z
    .boolean()
    .optional()
    .describe("Rename it even though an `allow` rule matches only the new name. Admins only."),
};

export const agentSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    project: z.string(),
    owner: shownOwnerSchema,
    trusted: z.boolean(),
    ...keptShape,
    lastSeenAt: timestampSchema.nullable(),
    keys: z.array(keySchema),
  })
  .meta({ id: "Agent" });
export const agentListSchema = z.object({ items: z.array(agentSchema) });
export const agentUpdateSchema = requestObject({
  ...keepingShape,
  trusted: z.boolean().optional().describe("Admins only."),
});

export const projectSchema = z
  .object({ name: z.string(), agents: z.array(z.string()), ...keptShape })
  .meta({ id: "Project" });
export const projectListSchema = z.object({ items: z.array(projectSchema) });
export const projectUpdateSchema = requestObject(keepingShape);
export type KeyRequest = z.infer<typeof keyRequestSchema>;
export type Key = z.infer<typeof keySchema>;
export type CreatedKey = z.infer<typeof createdKeySchema>;
export type Agent = z.infer<typeof agentSchema>;
export type AgentUpdate = z.infer<typeof agentUpdateSchema>;
export type Project = z.infer<typeof projectSchema>;
export type ProjectUpdate = z.infer<typeof projectUpdateSchema>;
export type LifeState = (typeof LIFE_STATES)[number];
export type Kept = z.infer<z.ZodObject<typeof keptShape>>;
