// See the warning in catalogue.ts.
import { z } from "zod";

/** `project` is always a project's first name, which stays its key. `name` is what the subject is called from then on. */
const project = z.object({ project: z.string(), name: z.string() });
const agent = project.extend({ agentId: z.string() });

export const HOUSEKEEPING_EVENTS = {
  "agent.renamed": agent.extend({ previous: z.string() }),
  "agent.paused": agent,
  "agent.retired": agent,
  /** It ends a pause or a retirement. */
  "agent.resumed": agent,
  "project.renamed": project.extend({ previous: z.string() }),
  "project.paused": project,
  "project.retired": project,
  "project.resumed": project,
};

export type HousekeepingEventType = keyof typeof HOUSEKEEPING_EVENTS;

export const HOUSEKEEPING_TYPES = Object.keys(HOUSEKEEPING_EVENTS) as HousekeepingEventType[];
