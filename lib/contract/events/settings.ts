// See the warning in catalogue.ts.
import { z } from "zod";
import { ROLES } from "@/lib/contract/access";
import { keySchema } from "@/lib/contract/agents";
import { retentionSchema } from "@/lib/contract/erasure";
import { timestampSchema } from "@/lib/contract/fields";
import { destinationSchema, escalationSchema, ownChannelSchema } from "@/lib/contract/notifications";
import { policySchema, rulesSchema } from "@/lib/contract/policy";
import { skillDefinitionSchema } from "@/lib/contract/skill";
import { linkSchema, selectionSchema } from "@/lib/contract/team";
import { HOUSEKEEPING_EVENTS } from "./housekeeping";
import { STEERING_EVENTS } from "./run-events";
import { SIGN_IN_EVENTS } from "./sign-ins";
import { SCOPES } from "@/lib/contract/scopes";

const nothing = z.object({});
const user = z.object({ userId: z.string(), email: z.string(), name: z.string() });
const access = z.object({ name: z.string(), role: z.enum(ROLES), projects: selectionSchema, active: z.boolean() });
const link = z.object({ linkId: z.string(), purpose: linkSchema.shape.purpose, email: z.string() });
const key = z.object({
  keyId: z.string(),
  owner: keySchema.shape.owner,
  agentOwner: keySchema.shape.agentOwner,
  project: z.string().nullable(),
});
/** Null for `project` means every project. */
const skill = z.object({ name: z.string(), version: z.int(), project: z.string().nullable() });
const grant = z.object({
  grantId: z.string(),
  project: z.string(),
  key: z.string(),
  /** Absent before there were scopes, when every grant was for the project. */
  scope: z.enum(SCOPES).optional(),
  /** For `run`: the agent, and a digest of its runId. */
  agentId: z.string().optional(),
  run: z.string().optional(),
  /** For `mine`: the owner's id, and a digest of the repository. */
  ownerId: z.string().optional(),
  repo: z.string().optional(),
});
const destination = destinationSchema
  .omit({ id: true, createdAt: true, lastAttemptAt: true, lastError: true, socket: true })
  // Where `agents` is absent, it is all of them.
  .extend({ destinationId: z.string(), agents: selectionSchema.optional() });

/** Access and settings: the events that belong to no decision. */
export const SETTINGS_EVENTS = {
  /** Null for `projects` means all of them. */
  "user.added": user.extend({ role: z.enum(ROLES), projects: z.array(z.string()).nullable() }),
  "user.updated": z.union([
    user.extend({ ...access.shape, previous: access.extend({ email: z.string() }).partial() }),
    user.extend({ passwordChanged: z.literal(true) }),
  ]),
  ...SIGN_IN_EVENTS,
  /** `members` are the ids of all its people now. `added` and `removed` are emails. */
  "group.updated": z.object({
    name: z.string(),
    members: z.array(z.string()),
    added: z.array(z.string()),
    removed: z.array(z.string()),
  }),
  "group.removed": z.object({ name: z.string() }),
  "user.signed_out": nothing,
  "sign_in.failed": z.object({
    since: timestampSchema,
    failures: z.int(),
    throttled: z.int(),
    accounts: z.array(z.object({ email: z.string(), failures: z.int() })),
  }),
  "link.created": link.extend({ role: linkSchema.shape.role, projects: selectionSchema, expiresAt: timestampSchema }),
  "link.revoked": link,
  "key.created": key.extend({ expiresAt: timestampSchema.optional(), host: z.string().optional() }),
  "key.revoked": key.extend({ cause: z.enum(["expired", "replaced", "disconnected"]).optional() }),
  "agent.updated": z.object({ agentId: z.string(), name: z.string(), project: z.string(), trusted: z.boolean() }),

  "project.created": z.object({ project: z.string() }),
  "policy.updated": z.object({ project: z.string(), version: z.int(), policy: policySchema }),
  "organisation_policy.updated": z.object({ version: z.int(), rules: rulesSchema }),
  /** `byAdmin` is for an admin's skill in one project. One for every project is always an admin's. */
  "skill.registered": skill.extend({ byAdmin: z.boolean().optional(), definition: skillDefinitionSchema }),
  "skill.retired": skill,
  "skill.reinstated": skill,
  "grant.created": grant.extend({ expiresAt: timestampSchema, fromDecision: z.string() }),
  /** `fromDecision` is an approved action that made it lapse. */
  "grant.revoked": grant.extend({ fromDecision: z.string().optional() }),
  /** It outlives the erasure of its decision, which alone holds the note. */
  "never.created": grant.extend({ fromDecision: z.string() }),
  "never.revoked": grant,

  ...STEERING_EVENTS,
  ...HOUSEKEEPING_EVENTS,

  "destination.created": destination,
  "destination.updated": destination.extend({ secretsChanged: z.boolean() }),
  "destination.removed": destination.pick({ destinationId: true, name: true, channel: true, host: true }),
  /** A person turned one of their own channels on or off. */
  "channel.chosen": ownChannelSchema,
  /** An account's email was first found in a Slack workspace. */
  "slack.paired": z.object({ userId: z.string(), email: z.string(), teamId: z.string(), memberId: z.string() }),
  "escalation.updated": escalationSchema,

  "retention.updated": retentionSchema.extend({ project: z.string() }),
  "backup.restored": z.object({ backupEndsAt: timestampSchema }),
  "restore.reviewed": nothing,
  /** How many rows of the projections were not as the events have them. */
  "record.rebuilt": z.object({ rows: z.int() }),
  "secret.changed": z.object({ kid: z.string(), previousKid: z.string().nullable(), wasLost: z.boolean() }),
  "secret.mismatched": z.object({ kid: z.string().nullable(), foundKid: z.string() }),
};
