// What a decision's events hold about how it was judged. See the warning in catalogue.ts.
import { z } from "zod";
import { deciderSchema, stageSchema } from "@/lib/contract/decision";
import { timestampSchema } from "@/lib/contract/fields";
import { jsonObjectSchema, jsonSchema } from "@/lib/contract/json";
import { policySchema } from "@/lib/contract/policy";
import { settledValueSchema } from "@/lib/contract/question";
import { skillDefinitionSchema } from "@/lib/contract/skill";
import { findingSchema, verdictSchema } from "@/lib/contract/verdict";
import { listenerSchema, visitSchema } from "./loopback";
import { steeringSchema } from "./run-events";
import { fileChangeSchema, knownSchema } from "./runs";
import { SCOPES } from "@/lib/contract/scopes";

const flag = z.literal(true).optional();

/** What a finding says of its cause. Text is as the masked action has it. */
const findingDetailsSchema = z
  .object({
    /** A program with its subcommand, such as `git stash`. */
    program: z.string(),
    /** A file or folder as the agent wrote it, and where that leads. */
    path: z.string(),
    resolved: z.string(),
    /** The folder goes with all that is in it. */
    isTree: z.boolean(),
    /** The server that is reached, and the same with the path of a request. */
    host: z.string(),
    address: z.string(),
    method: z.string(),
    /** The machine that runs the command, when that is not the agent's own. */
    machine: z.string(),
    /** The script or the task whose text holds the command, when the action does not. */
    script: z.string(),
    remote: z.string(),
    /** In words, such as "main and next" or "the current branch". */
    branches: z.string(),
    /** Where the client has said what a push does: the one branch that it goes to, at `address`. */
    destination: z.string(),
    mayBeDefault: z.boolean(),
    /** Of a tool, task, image, function or variable. */
    name: z.string(),
    language: z.string(),
  })
  .partial();

export const RECORDED_DETAILS = findingDetailsSchema.keyof().options;

/** Formats 1 and 2 recorded no code. Routine work has no sentence, since its code says it all. */
const recordedFindingSchema = findingSchema.partial({ sentence: true }).extend({
  details: findingDetailsSchema.optional(),
  /** The folder or the destination whose scope would cover it. */
  place: z.string().optional(),
});

export type RecordedDetails = z.infer<typeof findingDetailsSchema>;
export type RecordedFinding = z.infer<typeof recordedFindingSchema>;

export const readingSchema = z.object({
  parts: z.array(
    z.object({
      command: z.string().optional(),
      spellings: z.array(z.string()).optional(),
      findings: z.array(recordedFindingSchema),
      grantKey: z.string().optional(),
      scopeKeys: z.array(z.string()).optional(),
      unread: flag,
      opensShell: flag,
    }),
  ),
  plainTool: z.string().optional(),
  fromModel: flag,
  known: knownSchema.optional(),
  checkout: z.object({ repo: z.string(), branch: z.string() }).partial().optional(),
  /** What a call of a run may do to files. Absent, it is nothing for a call that only reads, and anything for any other. */
  changes: z.array(fileChangeSchema).optional(),
  listeners: z.array(listenerSchema).optional(),
  visit: visitSchema.optional(),
});

export const sealSchema = z.object({ salt: z.string(), digest: z.string(), masked: z.boolean(), keyed: flag });

export const assessmentSchema = z.object({
  verdict: verdictSchema,
  stage: stageSchema.nullable(),
  values: z.array(settledValueSchema),
  parameters: jsonObjectSchema,
  rules: z.array(deciderSchema),
  awaited: z.array(z.string()).optional(),
});

export const denialSchema = z.object({
  at: timestampSchema,
  note: z.string().optional(),
  /** The decision whose note this is. */
  decisionId: z.string().optional(),
});

/** Former names are recorded only where a rule could turn on them. */
const namesSchema = z.object({ name: z.string(), formerNames: z.array(z.string()).optional() });

const consultedGrant = z.object({ id: z.string(), key: z.string(), by: z.string() });

/** A key that is absent stands for none, or false. */
export const judgeContextSchema = z.object({
  judgeVersion: z.int(),
  agent: namesSchema.extend({ trusted: z.boolean() }),
  project: namesSchema.optional(),
  /** Of the decision's project. Each is defined by a `policy.updated`, except 0, which is `DEFAULT_POLICY`. */
  policyVersion: z.int(),
  /** Defined by an `organisation_policy.updated`. Absent while the organisation has no rules. */
  organisationVersion: z.int().optional(),
  /** Those that its gate names, with the emails of their active members. */
  groups: z.array(z.object({ name: z.string(), members: z.array(z.string()) })).optional(),
  /** The requester's active account, where a rule bars them. */
  requesterId: z.string().optional(),
  /** For each budget that had no room for it, the millionths that were spent, under the key "". */
  spent: z.record(z.string(), z.record(z.string(), z.number())).optional(),
  /** Those for something that the action runs. They are not referred to, as a grant's events go with its decision. */
  grants: z.array(consultedGrant.extend({ scope: z.enum(SCOPES).optional() })).optional(),
  /** Those that match it. `note` is that of the denial `decisionId`. */
  nevers: z.array(consultedGrant.extend({ decisionId: z.string(), note: z.string().optional() })).optional(),
  /** Uses in the last day of each rule that might have let it through, but had reached its `maxPerDay`. */
  ruleUses: z.record(z.string(), z.int()).optional(),
  failedLastTime: z.boolean().optional(),
  historicalSuccess: z.number().nullable().optional(),
  steering: steeringSchema.optional(),
  /** A copy, which only formats 1 and 2 made. */
  policy: policySchema.optional(),
});

/** Defined by the `skill.registered` of that name and version, in the decision's project unless it is for every project. */
const skillSchema = z.object({
  name: z.string(),
  version: z.int(),
  byAdmin: z.boolean(),
  /** An admin registered it for the decision's project alone. */
  inProject: z.boolean().optional(),
  byUntrusted: z.boolean().optional(),
  /** A copy, which only formats 1 and 2 made. */
  definition: skillDefinitionSchema.optional(),
});

/** A field that is the same parameter as one of another step of its plan. */
export const sharedFieldSchema = z.object({
  field: z.string(),
  name: z.string(),
  /** The values that steps were given for it. `source` names the steps, and `from` has their ids. */
  given: z.array(z.object({ value: jsonSchema, source: z.string(), from: z.array(z.string()) })).optional(),
  /** The steps did not agree, so a person settles it whatever this one was given. */
  isAsked: z.literal(true).optional(),
});

/** A key that is absent stands for none. */
export const questionContextSchema = z
  .object({
    skill: skillSchema.nullable(),
    history: z.array(z.object({ field: z.string(), value: jsonSchema, count: z.int() })),
    carried: z.array(
      z.object({ field: z.string(), value: jsonSchema, skill: z.string().nullable(), decisionId: z.string() }),
    ),
    retry: z.object({ decisionId: z.string(), error: z.string().nullable(), parameters: jsonObjectSchema }).nullable(),
    shared: z.array(sharedFieldSchema),
  })
  .partial();
