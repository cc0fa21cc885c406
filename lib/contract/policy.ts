import { z } from "zod";
import { type Effect, EFFECTS } from "./effects";
import { emailSchema, label, percentSchema, requestObject, word } from "./fields";
import { jsonSchema } from "./json";

/** A person must confirm these each time: no rule can do it in advance. */
export const NEVER_WAIVED: readonly Effect[] = ["destructive", "irreversible", "secrets"];

const globSchema = label(500);

const conditionSchema = requestObject({
  path: label(200).regex(/^(input|parameters)\../, "Must start with input. or parameters."),
  op: word(["==", "!=", "<", "<=", ">", ">=", "in", "glob"]),
  value: jsonSchema,
});

export const ruleSchema = requestObject({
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
}).meta({ id: "Rule" });

export const policySchema = z.object({
  stakes: word(["throwaway", "normal", "important"]),
  threshold: percentSchema,
  rules: z.array(ruleSchema).max(500),
  trustedServers: z.array(label(200)).max(200),
});

export type Condition = z.infer<typeof conditionSchema>;
export type Rule = z.infer<typeof ruleSchema>;
export type Policy = z.infer<typeof policySchema>;

export const DEFAULT_POLICY: Policy = { stakes: "normal", threshold: 80, rules: [], trustedServers: [] };
