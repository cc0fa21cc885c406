import { label } from "@/lib/contract/fields";
import {
  resumeRunSchema,
  runListShape,
  runPageSchema,
  runSchema,
  stopRunSchema,
  whichRunShape,
} from "@/lib/contract/runs";
import type { Declaration } from "./declaration";

const onRun = { params: { runId: label(200) }, query: whichRunShape, response: runSchema } as const;
const steering = { ...onRun, method: "post", access: "approver" } as const;

export const listRuns = {
  method: "get",
  path: "/api/v1/runs",
  summary: "List runs, the most recently active first",
  access: "any",
  query: runListShape,
  response: runPageSchema,
} as const satisfies Declaration;

export const readRun = {
  ...onRun,
  method: "get",
  path: "/api/v1/runs/{runId}",
  summary: "Get a run, with its context, state and counts",
  access: "any",
} as const satisfies Declaration;

export const pauseRun = {
  ...steering,
  path: "/api/v1/runs/{runId}/pause",
  summary: "Have a run's next calls wait, however routine",
} as const satisfies Declaration;

export const resumeRun = {
  ...steering,
  path: "/api/v1/runs/{runId}/resume",
  summary: "Lift a pause or a stop",
  body: resumeRunSchema,
} as const satisfies Declaration;

export const stopRun = {
  ...steering,
  path: "/api/v1/runs/{runId}/stop",
  summary: "Deny what a run waits for, and all its later calls",
  body: stopRunSchema,
} as const satisfies Declaration;
