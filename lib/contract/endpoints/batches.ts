import { batchRequestSchema, batchSchema } from "@/lib/contract/batch";
import { planAnswerSchema, planBackSchema, planDenySchema, planSchema } from "@/lib/contract/plan";
import { type Declaration, idParams } from "./declaration";

export const createBatch = {
  method: "post",
  path: "/api/v1/batches",
  summary: "Ask for several decisions, or for the steps of a plan",
  access: "agent",
  body: batchRequestSchema,
  idempotent: true,
  status: 201,
  response: batchSchema,
} as const satisfies Declaration;

export const readPlan = {
  method: "get",
  path: "/api/v1/batches/{id}",
  summary: "Get a plan's steps, and the questions that they have open",
  access: "any",
  params: idParams,
  response: planSchema,
} as const satisfies Declaration;

const onPlan = { method: "post", access: "approver", params: idParams, response: planSchema } as const;

export const answerPlan = {
  ...onPlan,
  path: "/api/v1/batches/{id}/answer",
  summary: "Answer a plan's questions",
  body: planAnswerSchema,
} as const satisfies Declaration;

export const goBackInPlan = {
  ...onPlan,
  path: "/api/v1/batches/{id}/back",
  summary: "Roll back a plan's last answers",
  body: planBackSchema,
} as const satisfies Declaration;

export const denyPlan = {
  ...onPlan,
  path: "/api/v1/batches/{id}/deny",
  summary: "Deny all that a plan has waiting",
  body: planDenySchema,
} as const satisfies Declaration;
