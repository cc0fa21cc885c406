import { z } from "zod";
import { type Effect, EFFECTS } from "./effects";
import { emailSchema, label, nameSchema, percentSchema, requestObject, word } from "./fields";
import { jsonObjectSchema, jsonSchema } from "./json";
import { LIMITS } from "./limits";
import { isGrantId } from "./scopes";

/** A person must confirm these each time: no rule can do it in advance. */
export const NEVER_WAIVED: readonly Effect[] = ["destructive", "irreversible", "secrets"];

const globSchema = label(500);

export const OPERATORS = ["==", "!=", "<", "<=", ">", ">=", "in", "glob"] as const;
export const STAKES = ["throwaway", "normal", "important"] as const;

/** The names under which Sayso itself lets an action through. */
const RESERVED_IDS = ["routine", "throwaway-stakes"];

function isPlain(value: unknown): boolean {
  return typeof value !== "object" || value === null;
}

function describeWrongValue(op: (typeof OPERATORS)[number], value: unknown): string | undefined {
  if (op === "in")
    return Array.isArray(value) && value.length > 0 && value.every(isPlain) ? undefined : "in needs a list of values";
  if (op === "glob") return typeof value === "string" ? undefined : "glob needs text";
  if (op === "==" || op === "!=") return isPlain(value) ? undefined : `${op} needs text, a number, true or false`;
  return typeof value === "number" ? undefined : `${op} needs a number`;
}

const pathSchema = label(200).regex(/^(input|parameters)\../, "Must start with input. or parameters.");

const conditionSchema = requestObject({
  path: pathSchema,
  op: word(OPERATORS),
  value: jsonSchema,
}).superRefine(({ op, value }, context) => {
  const message = describeWrongValue(op, value);
  if (message) context.addIssue({ code: "custom", path: ["value"], message });
});

const budgetSchema = requestObject({
  sum: pathSchema.describe("The amount to add up."),
  per: pathSchema.optional().describe("Each value here has a total of its own."),
  max: z.number().positive().max(LIMITS.budget),
});

export const GROUP_PREFIX = "group:";

export function groupNamedBy(approver: string): string | undefined {
  return approver.startsWith(GROUP_PREFIX) ? approver.slice(GROUP_PREFIX.length) : undefined;
}

const approverSchema = z
  .string()
  .trim()
  .toLowerCase()
  .overwrite((approver) => approver.replace(/^group\s*:\s*/, GROUP_PREFIX))
  .refine((approver) => {
    const group = groupNamedBy(approver);
    return (group === undefined ? emailSchema.safeParse(approver) : nameSchema.safeParse(group)).success;
  }, "Not an email address, or group:NAME");

const examplesSchema = z
  .array(z.union([z.string().trim().min(1), jsonObjectSchema], "Expected a command as text, a request or an action"))
  .max(LIMITS.examplesPerList)
  .describe("Each is a shell command, a request or a bare action.");

const uncheckedRuleSchema = requestObject({
  id: label(100),
  then: word(["deny", "stop", "ask", "allow"]),
  match: requestObject({
    project: globSchema.optional(),
    agent: globSchema.optional(),
    tool: globSchema.optional(),
    skill: globSchema.optional(),
    command: globSchema.optional(),
    effect: word(EFFECTS).optional(),
  }),
  where: z.array(conditionSchema).max(20).optional(),
  message: label(500).optional(),
  waives: z.array(word(EFFECTS)).max(EFFECTS.length).optional(),
  asWritten: z
    .boolean()
    .optional()
    .describe(
      "A command is not covered behind a runner or other quoting, or with a redirect or an expansion. A tool's letter case counts.",
    ),
  maxPerDay: z.int().min(1).optional(),
  approvals: z.int().min(1).max(10).optional(),
  approvers: z.array(approverSchema).min(1).max(100).optional().describe("Emails, and groups as `group:NAME`."),
  notRequester: z.boolean().optional().describe("Whoever asked cannot approve."),
  passkey: z.boolean().optional().describe("Each yes needs a fresh passkey."),
  budget: budgetSchema.optional().describe("Past this total in 24 hours, a person is asked."),
  examples: requestObject({ match: examplesSchema.optional(), notMatch: examplesSchema.optional() }).optional(),
});

/** A rule that would not do what it seems to say is refused, by the key at fault. */
function faultsOf(rule: Rule): Record<string, string | false | undefined> {
  const { id, then, match, where = [], waives, maxPerDay, approvals, approvers } = rule;
  const isGate = then === "ask" || then === "stop";
  const unwaivable = waives?.find((effect) => NEVER_WAIVED.includes(effect));
  const tooFew = approvers && !approvers.some(groupNamedBy) && new Set(approvers).size < (approvals ?? 1);
  return {
    id: (RESERVED_IDS.includes(id) || isGrantId(id)) && "Sayso uses this id itself. Pick another.",
    match:
      then === "allow" && Object.keys(match).length + where.length === 0 && "An allow rule must say what it matches",
    waives:
      then === "allow"
        ? unwaivable && `No rule can waive ${unwaivable}: a person confirms it each time`
        : waives && "Only an allow rule waives effects",
    maxPerDay: then !== "allow" && maxPerDay !== undefined && "Only an allow rule has a daily limit",
    asWritten:
      rule.asWritten &&
      (then !== "allow" || !(match.command ?? match.tool)) &&
      "Only an allow rule on a command or a tool has this",
    budget: then !== "allow" && rule.budget && "Only an allow rule has a budget",
    notRequester: !isGate && rule.notRequester && "Only an ask or stop rule can bar the requester",
    passkey: !isGate && rule.passkey && "Only an ask or stop rule can demand a passkey",
    approvals: !isGate && approvals !== undefined && "Only an ask or stop rule needs approvals",
    approvers: isGate
      ? tooFew && `${approvals} approvals need at least ${approvals} approvers`
      : approvers && "Only an ask or stop rule names approvers",
  };
}

export const ruleSchema = uncheckedRuleSchema
  .superRefine((rule, context) => {
    for (const [key, message] of Object.entries(faultsOf(rule))) {
      if (message) context.addIssue({ code: "custom", path: [key], message });
    }
  })
  .meta({ id: "Rule" });

export const rulesSchema = z
  .array(ruleSchema)
  .max(LIMITS.policyRules)
  .superRefine((rules, context) => {
    const repeat = rules.findIndex(({ id }, index) => rules.findIndex((other) => other.id === id) < index);
    if (repeat >= 0) context.addIssue({ code: "custom", path: [repeat, "id"], message: "Another rule has this id" });
  });

export const policySchema = z.object({
  stakes: word(STAKES),
  threshold: percentSchema,
  rules: rulesSchema,
  trustedServers: z.array(label(200)).max(200),
});

export const ruleWarningSchema = z
  .object({
    rule: z.string(),
    project: z.string().nullable().describe("Whose rule it is. Null for the organisation's."),
    message: z.string(),
    isStranded: z.boolean().describe("Nobody could approve some or all of what it asks about."),
  })
  .meta({ id: "RuleWarning" });

export const warningsSchema = z
  .array(ruleWarningSchema)
  .optional()
  .describe("For an admin: what is amiss with the people and agents that its rules name. Absent if nothing is.");

export const versionedPolicySchema = policySchema
  .extend({ version: z.int(), warnings: warningsSchema })
  .meta({ id: "Policy" });

export const organisationPolicySchema = z
  .object({ rules: rulesSchema, version: z.int(), warnings: warningsSchema })
  .meta({ id: "OrganisationPolicy" });

const changeShape = {
  version: z
    .int()
    .min(0)
    .optional()
    .describe("The version that was edited. If it is not the latest, nothing is saved."),
  warnings: z.unknown().optional().describe("Ignored, so that what was read can be sent back."),
};

export const policyChangeSchema = requestObject({ ...policySchema.partial().shape, ...changeShape }).meta({
  id: "PolicyChange",
  description: "A key that is left out keeps its value.",
});

export const organisationChangeSchema = requestObject({ rules: rulesSchema.optional(), ...changeShape }).meta({
  id: "OrganisationPolicyChange",
});

export type OrganisationPolicy = z.infer<typeof organisationPolicySchema>;
export type OrganisationChange = z.infer<typeof organisationChangeSchema>;
export type RuleWarning = z.infer<typeof ruleWarningSchema>;
export type Budget = z.infer<typeof budgetSchema>;
export type Example = z.infer<typeof examplesSchema>[number];
export type VersionedPolicy = z.infer<typeof versionedPolicySchema>;
export type PolicyChange = z.infer<typeof policyChangeSchema>;
export type Condition = z.infer<typeof conditionSchema>;
export type Rule = z.infer<typeof uncheckedRuleSchema>;
export type Policy = z.infer<typeof policySchema>;

/** Version 0 of every project's policy. No event holds it and decisions refer to it, so it can never change. */
export const DEFAULT_POLICY: Policy = { stakes: "normal", threshold: 80, rules: [], trustedServers: [] };
