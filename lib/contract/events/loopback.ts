// What a decision's events hold about the servers and browsers of its run. See the warning in catalogue.ts.
import { z } from "zod";

const flag = z.literal(true).optional();

/**
 * - `own`: a development server of the project
 * - `other`: a container, an unknown program, or a server that is pointed at another machine
 * - `tunnel`: it passes requests on. Unlike the others, no later server replaces it
 */
const occupant = z.enum(["own", "other", "tunnel"]);

/** Something that an action starts on this machine's ports. */
export const listenerSchema = z.object({
  is: occupant,
  /** Absent for a tunnel that may be on any. */
  ports: z.array(z.number()).optional(),
  /** It goes on after the call has reported its outcome. */
  lingers: flag,
});

export const portFactSchema = z.object({ port: z.number(), is: occupant, from: z.string() });

/** An action may take a browser to another page. */
export const visitSchema = z.object({
  /** The server or program that drives it. */
  browser: z.string(),
  tab: z.string().optional(),
  /** With its port. Absent where it cannot be told. */
  host: z.string().optional(),
});

export const pageFactSchema = visitSchema.extend({
  host: z.string(),
  /** It has been there, and may be there now. */
  unsure: flag,
  from: z.string(),
});

export type Listener = z.infer<typeof listenerSchema>;
export type PortFact = z.infer<typeof portFactSchema>;
export type Visit = z.infer<typeof visitSchema>;
export type PageFact = z.infer<typeof pageFactSchema>;
