import { z } from "zod";
import { needSchema } from "./facts";

export const PROBLEM_STATUS = {
  invalid_json: 400,
  unauthenticated: 401,
  forbidden: 403,
  passkey_needed: 403,
  not_found: 404,
  already_settled: 409,
  expired: 409,
  stale_version: 409,
  not_approved: 409,
  already_claimed: 409,
  action_mismatch: 409,
  already_signed: 409,
  conflict: 409,
  too_large: 413,
  invalid_request: 422,
  invalid_reply: 422,
  invalid_schema: 422,
  missing_value: 422,
  idempotency_mismatch: 422,
  facts_needed: 428,
  rate_limited: 429,
  too_many_pending: 429,
  internal: 500,
  storage_unavailable: 503,
} as const;

export type ProblemCode = keyof typeof PROBLEM_STATUS;

export const problemSchema = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.number(),
    code: z.string().describe("Stable. Branch on this, not on `detail`."),
    detail: z.string().describe("The cause, in a sentence."),
    errors: z.array(z.object({ path: z.string(), message: z.string() })).optional(),
    availableOptions: z.array(z.string()).optional(),
    suggestions: z.array(z.string()).optional(),
    menu: z.string().optional().describe("With `invalid_reply`: the menu again."),
    needs: z.array(needSchema).optional().describe("With `facts_needed`: what to add to `facts.given`."),
    retryAfterSeconds: z.number().optional().describe("The same as the `Retry-After` header."),
  })
  .meta({ id: "Problem" });

export type Problem = z.infer<typeof problemSchema>;
export type ProblemHints = Pick<
  Problem,
  "errors" | "availableOptions" | "suggestions" | "menu" | "needs" | "retryAfterSeconds"
>;
