import { z } from "zod";
import { EFFECTS } from "./effects";

export const RISK_LEVELS = ["low", "medium", "high"] as const;

export const riskSchema = z.object({ level: z.enum(RISK_LEVELS), score: z.number() });

export const findingSchema = z.object({
  code: z
    .string()
    .optional()
    .describe("Its kind, such as `unknown-program`. Absent where an earlier version of Sayso read the action."),
  effect: z.enum(EFFECTS),
  sentence: z.string().describe("What it does, in plain words."),
  excerpt: z.string().optional().describe("The responsible part of the action, verbatim."),
  price: z.string().optional().describe("The amount that the action itself names."),
});

const confidenceSchema = z.object({
  score: z.number(),
  level: z.enum(["CERTAIN", "HIGH", "MEDIUM", "LOW"]),
  display: z.enum([
    "AUTO_PROCEED_SILENT",
    "AUTO_PROCEED_WITH_DISPLAY",
    "SUGGEST_AND_CONFIRM",
    "ASK_WITHOUT_SUGGESTION",
    "CONFIRM_REQUIRED",
    "AUTO_PROCEED",
  ]),
  reasoning: z.array(z.string()),
});

export const verdictSchema = z
  .object({
    kind: z.enum(["DENY", "STOP", "ASK", "CONFIRM", "EXEC_AUTO"]),
    rule: z.string().describe("The row of the cascade, or the policy rule, that matched first."),
    organisation: z.literal(true).optional().describe("That rule is the organisation's."),
    message: z.string().describe("One sentence for the person."),
    effects: z.array(z.enum(EFFECTS)),
    findings: z.array(findingSchema).describe("The evidence, gravest first."),
    risk: riskSchema,
    dimensions: z.record(z.string(), z.number()),
    confidence: confidenceSchema.nullable(),
  })
  .meta({ id: "Verdict" });

export type RiskLevel = (typeof RISK_LEVELS)[number];
export type Risk = z.infer<typeof riskSchema>;
export type Finding = z.infer<typeof findingSchema>;
export type Confidence = z.infer<typeof confidenceSchema>;
export type Verdict = z.infer<typeof verdictSchema>;
