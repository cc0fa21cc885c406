// The events of a run that belong to none of its decisions. See the warning in catalogue.ts.
import { z } from "zod";
import { shownContextSchema } from "@/lib/contract/run-context";

const steered = z.object({
  agentId: z.string(),
  agent: z.string(),
  project: z.string(),
  /** A digest of its runId. These events are never erased, and an agent can put anything in a runId. */
  run: z.string(),
  /** The run's latest decision at the time. */
  lastCall: z.string(),
});

export const STEERING_EVENTS = {
  "run.paused": steered,
  "run.resumed": steered,
  /** `noteSeq` is the `run.noted` that holds the note. */
  "run.stopped": steered.extend({ noteSeq: z.int().optional() }),
};

/** What was written about a run. Others refer to each by its seq, so that it is stored once and can be erased alone. */
export const RUN_TEXT_EVENTS = {
  /** Its actor is the run's agent. */
  "run.described": z.object({ runId: z.string(), context: shownContextSchema }),
  "run.noted": z.object({ agentId: z.string(), runId: z.string(), note: z.string() }),
  /** The seqs of such events, whose data is gone. */
  "run.erased": z.object({ erases: z.array(z.int()) }),
};

/** How a run stood when one of its calls was judged. A run that is neither paused nor stopped has none. */
export const steeringSchema = z.object({
  state: z.enum(["paused", "stopped"]),
  /** Its whole agent or project is paused, or else retired. */
  of: z.enum(["agent", "project"]).optional(),
  /** A person's name. */
  by: z.string(),
  note: z.string().optional(),
  noteSeq: z.int().optional(),
});

export type Steering = z.infer<typeof steeringSchema>;
export type SteeringEventType = keyof typeof STEERING_EVENTS;

export const STEERING_TYPES = Object.keys(STEERING_EVENTS) as SteeringEventType[];
