import { z } from "zod";
import { label, nameSchema, requestObject, timestampSchema, word } from "./fields";
import { LIMITS } from "./limits";
import { pageShape } from "./listing";
import { ownerFilterSchema, shownOwnerSchema } from "./owner";
import { shownContextSchema } from "./run-context";
import { decisionSummarySchema } from "./summary";

/** The first that holds is a run's state. */
const RUN_STATES = ["stopped", "paused", "waiting", "working", "idle"] as const;
/** A run is working for this long after each call. */
export const WORKING_SECONDS = 300;
export const WAITING_SHOWN = 3;

export const runSchema = z
  .object({
    runId: z.string(),
    url: z.string(),
    agent: z.string(),
    owner: shownOwnerSchema,
    project: z.string(),
    state: z.enum(RUN_STATES).describe("The first of these that holds. It is `working` for five minutes after a call."),
    context: shownContextSchema.nullable().describe("The latest `run` that its calls gave."),
    steered: z
      .object({ by: z.string(), at: timestampSchema, note: z.string().nullable() })
      .nullable()
      .describe("Who paused or stopped it. Null in any other state."),
    counts: z
      .object({
        calls: z.number(),
        asked: z.number().describe("Those that wait, and those that no rule settled."),
        waiting: z.number(),
        denied: z.number(),
        failed: z.number(),
      })
      .describe("Of its decisions that have not been erased."),
    lastActiveAt: timestampSchema.describe("The time of its latest call."),
    latest: decisionSummarySchema.nullable().describe("That call. Null if its record is damaged."),
    waiting: z.array(decisionSummarySchema).describe(`The ${WAITING_SHOWN} that have waited longest.`),
  })
  .meta({ id: "Run" });

export const runPageSchema = z.object({ items: z.array(runSchema), nextCursor: z.string().nullable() });

export const runListShape = {
  agent: nameSchema.optional(),
  owner: ownerFilterSchema,
  project: nameSchema.optional(),
  state: word(RUN_STATES).optional(),
  q: label(200)
    .optional()
    .describe("Searches its id and agent, and every task, repository, branch and host it has had."),
  ...pageShape,
};

export const whichRunShape = {
  agent: nameSchema.optional().describe("Agents name their own runs, so two can share a name."),
  owner: ownerFilterSchema,
  project: nameSchema.optional(),
  id: label(200).optional().describe("Takes the place of the path's `runId`, which cannot be `.` or `..`."),
};

export const stopRunSchema = requestObject({
  note: z.string().trim().max(LIMITS.noteLength).optional().describe("The agent reads it in each denial."),
});

export const resumeRunSchema = requestObject({
  from: word(["paused", "stopped"])
    .optional()
    .describe("The state that you saw. If someone has since put the run in the other, the reply is 409."),
});

export type Run = z.infer<typeof runSchema>;
export type RunState = (typeof RUN_STATES)[number];
export type RunPage = z.infer<typeof runPageSchema>;
export type RunListQuery = z.infer<z.ZodObject<typeof runListShape>>;
