import { z } from "zod";

export const WOULD_BE = ["allowed", "asked", "scoped", "denied"] as const;

/** What a decision and its summary have, only if the call was observed. */
export const observedShape = {
  observed: z
    .boolean()
    .optional()
    .describe("True if it was only observed. It is then `cancelled`, and never an approval."),
  wouldBe: z
    .enum(WOULD_BE)
    .optional()
    .describe(
      "What enforcing would have done. `scoped` is asked, unless an earlier card had been allowed for the run.",
    ),
};

export type WouldBe = (typeof WOULD_BE)[number];
