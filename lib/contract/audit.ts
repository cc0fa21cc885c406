import { z } from "zod";
import { decisionSchema } from "./decision";
import { timestampSchema } from "./fields";
import { jsonObjectSchema, jsonSchema } from "./json";

/** One line of an export. The shape is released: add a new `v` rather than change it. */
export const auditEventSchema = z
  .object({
    v: z.literal(1),
    seq: z.int(),
    at: timestampSchema,
    type: z.string(),
    actor: z.string(),
    decisionId: z.string().nullable(),
    dataHash: z.string(),
    prev: z.string(),
    hash: z.string(),
    data: jsonObjectSchema.nullable().describe("Null where a filtered export withholds it."),
  })
  .meta({ id: "AuditEvent" });

export const replaySchema = z
  .object({
    steps: z.array(z.object({ event: auditEventSchema, state: decisionSchema })),
    verified: z.boolean().describe("Every event's hashes hold, and it links to its neighbours in the chain."),
    recomputed: z.object({
      same: z.boolean(),
      differences: z.array(
        z.object({ seq: z.number(), path: z.string(), recorded: jsonSchema, recomputed: jsonSchema }),
      ),
    }),
  })
  .meta({ id: "Replay" });

/** The `data` of each message on `GET /events`, whose `id` is the `seq`. */
export const changeSchema = z.object({ seq: z.number(), type: z.string(), decisionId: z.string().nullable() });

export type AuditEvent = z.infer<typeof auditEventSchema>;
export type Replay = z.infer<typeof replaySchema>;
export type Change = z.infer<typeof changeSchema>;
