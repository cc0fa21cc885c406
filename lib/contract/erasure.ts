import { z } from "zod";
import { decisionSchema, STATUSES } from "./decision";
import { label, requestObject, timestampSchema } from "./fields";
import { LIMITS } from "./limits";
import { decisionFilterShape } from "./listing";

const MOST_DAYS = 36_500;

const reasonSchema = z.string().trim().min(1, "Say why").max(500).describe("It stays in the record for good.");
const idsSchema = z.array(label(100)).min(1).max(LIMITS.erasedAtOnce);
const compactedSchema = z
  .boolean()
  .describe("The database's files were rewritten, so no trace is left in them. If not, call `POST /audit/compact`.");

export const eraseSchema = requestObject({ reason: reasonSchema });

export const erasedDecisionSchema = z.object({ ...decisionSchema.shape, compacted: compactedSchema });

export const erasureSelectionSchema = requestObject({
  filter: requestObject(decisionFilterShape).optional().describe("The filters of `GET /decisions`."),
  ids: idsSchema.optional(),
}).refine(({ filter, ids }) => (filter === undefined) !== (ids === undefined), "Give either filter or ids");

const tallySchema = z.object({
  count: z.number(),
  examples: z.array(
    z.object({ id: z.string(), title: z.string(), status: z.enum(STATUSES), createdAt: timestampSchema }),
  ),
});

export const erasurePreviewSchema = z.object({
  ids: z.array(z.string()).describe("Send these to `POST /audit/erase`."),
  hasMore: z.boolean().describe("Older decisions match too. Preview again after erasing these."),
  chosen: tallySchema,
  copies: tallySchema.describe("Other decisions that took something from these, and are erased with them."),
  withdrawn: z.number().describe("How many of those are still waiting, and are withdrawn first."),
  skipped: tallySchema.describe("Chosen, but still waiting for an answer."),
  grants: z.number().describe("How many scopes were given on these. They end, and nevers do not."),
});

export const eraseManySchema = requestObject({
  ids: idsSchema,
  reason: reasonSchema,
  q: decisionFilterShape.q.describe("What was searched for. It is masked in the reason, and not stored."),
});

export const erasureResultSchema = z.object({
  erased: z.number().describe("Copies included."),
  skipped: z.number(),
  compacted: compactedSchema,
});

const daysSchema = z.int().min(1).max(MOST_DAYS);
const ROUTINE = "For what a rule settled with no person.";
const ANSWERED = "For the rest: what a person settled, and what expired or was withdrawn.";

export const retentionRequestSchema = requestObject({
  routineDays: daysSchema.optional().describe(`${ROUTINE} Null keeps it for ever.`),
  answeredDays: daysSchema.optional().describe(`${ANSWERED} Null keeps it for ever.`),
});

export const retentionSchema = z
  .object({
    routineDays: z.number().nullable().describe(ROUTINE),
    answeredDays: z.number().nullable().describe(ANSWERED),
  })
  .meta({ id: "Retention" });

export const retentionListSchema = z.object({
  items: z.array(z.object({ project: z.string(), ...retentionSchema.shape })),
});

export const retentionPreviewSchema = z.object({ routine: z.number(), answered: z.number() });

export const weightSchema = z.object({
  events: z.number(),
  bytes: z.number().describe("What the database takes on disk, without its log."),
  eventsPerDay: z.number().describe("Over the last seven days."),
  bytesPerDay: z.number().describe("An estimate, from the average size of an event."),
});

export const compactionSchema = z.object({ bytesBefore: z.number(), bytes: z.number() });

export type ErasureSelection = z.infer<typeof erasureSelectionSchema>;
export type ErasurePreview = z.infer<typeof erasurePreviewSchema>;
export type EraseMany = z.infer<typeof eraseManySchema>;
export type ErasureResult = z.infer<typeof erasureResultSchema>;
export type RetentionRequest = z.infer<typeof retentionRequestSchema>;
export type Retention = z.infer<typeof retentionSchema>;
export type ProjectRetention = z.infer<typeof retentionListSchema>["items"][number];
export type RetentionPreview = z.infer<typeof retentionPreviewSchema>;
export type Weight = z.infer<typeof weightSchema>;
export type Compaction = z.infer<typeof compactionSchema>;
