import { z } from "zod";
import { type Effect, EFFECTS } from "./effects";
import { emailSchema, label, nameSchema, percentSchema, requestObject, timestampSchema, word } from "./fields";
import { jsonSchema } from "./json";
import { decisionRequestSchema } from "./request";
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

const conditionSchema = requestObject({
  path: label(200).regex(/^(input|parameters)\../, "Must start with input. or parameters."),
  op: word(OPERATORS),
  value: jsonSchema,
}).superRefine(({ op, value }, context) => {
  const message = describeWrongValue(op, value);
  if (message) context.addIssue({ code: "custom", path: ["value"], message });
});

const uncheckedRuleSchema = requestObject({
  id: label(100),
  then: word(["deny", "stop", "ask", "allow"]),
  match: requestObject({
    agent: globSchema.optional(),
    tool: globSchema.optional(),
    skill: globSchema.optional(),
    command: globSchema.optional(),
    effect: word(EFFECTS).optional(),
  }),
  where: z.array(conditionSchema).max(20).optional(),
  message: label(500).optional(),
  waives: z.array(word(EFFECTS)).max(EFFECTS.length).optional(),
  maxPerDay: z.int().min(1).optional(),
  approvals: z.int().min(1).max(10).optional(),
  approvers: z.array(emailSchema).min(1).max(100).optional(),
});

/** A rule that would not do what it seems to say is refused, by the key at fault. */
function faultsOf(rule: Rule): Record<string, string | false | undefined> {
  const { id, then, match, where = [], waives, maxPerDay, approvals, approvers } = rule;
  const isGate = then === "ask" || then === "stop";
  const unwaivable = waives?.find((effect) => NEVER_WAIVED.includes(effect));
  const tooFew = approvers !== undefined && new Set(approvers).size < (approvals ?? 1);
  return {
    id: (RESERVED_IDS.includes(id) || isGrantId(id)) && "Sayso uses this id itself. Pick another.",
    match:
      then === "allow" && Object.keys(match).length + where.length === 0 && "An allow rule must say what it matches",
    waives:
      then === "allow"
        ? unwaivable && `No rule can waive ${unwaivable}: a person confirms it each time`
        : waives && "Only an allow rule waives effects",
    maxPerDay: then !== "allow" && maxPerDay !== undefined && "Only an allow rule has a daily limit",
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

const rulesSchema = z
  .array(ruleSchema)
  .max(500)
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

export const versionedPolicySchema = policySchema.extend({ version: z.int() }).meta({ id: "Policy" });

export const policyChangeSchema = requestObject({
  ...policySchema.partial().shape,
  version: z
    .int()
    .min(0)
    .optional()
    .describe("The version that was edited. If it is not the latest, nothing is saved."),
}).meta({ id: "PolicyChange", description: "A key that is left out keeps its value." });

export const policyTrialSchema = requestObject({
  policy: policyChangeSchema,
  request: decisionRequestSchema,
  agent: nameSchema.optional().describe("As if this agent had sent it."),
});

/** What a policy does with a request once its questions are answered. */
export const treatmentSchema = z.object({
  kind: z.enum(["automatic", "asked", "typed", "denied"]).describe("`typed` is a gate that needs the typed word."),
  approvals: z.int().describe("How many people must say yes."),
  rule: z.string(),
  message: z.string(),
});

export const backtestSchema = z.object({
  examined: z.int().describe("How many of the project's latest decisions were judged again."),
  changes: z.array(
    z.object({
      id: z.string(),
      title: z.string(),
      createdAt: timestampSchema,
      wasDeniedByPerson: z.boolean(),
      saved: treatmentSchema,
      draft: treatmentSchema,
    }),
  ),
});

export type VersionedPolicy = z.infer<typeof versionedPolicySchema>;
export type PolicyChange = z.infer<typeof policyChangeSchema>;
export type PolicyTrial = z.infer<typeof policyTrialSchema>;
export type Treatment = z.infer<typeof treatmentSchema>;
export type Backtest = z.infer<typeof backtestSchema>;
export type Condition = z.infer<typeof conditionSchema>;
export type Rule = z.infer<typeof uncheckedRuleSchema>;
export type Policy = z.infer<typeof policySchema>;

/** Version 0 of every project's policy. No event holds it and decisions refer to it, so it can never change. */
export const DEFAULT_POLICY: Policy = { stakes: "normal", threshold: 80, rules: [], trustedServers: [] };
