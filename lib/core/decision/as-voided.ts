import type { ApprovedDecision, SettledDecision } from "./state";

/**
 * An unused approval as it is shown once it no longer counts, for the reason in `note`. A client may act on the word
 * `approved` and never claim, so it is not told that word. This is never stored.
 */
export function asVoided(state: ApprovedDecision, note: string): SettledDecision {
  const { settlement, claim, outcome, ...lasting } = state;
  if (claim || outcome) return state;
  return { ...lasting, status: "cancelled", settlement: { at: settlement.at, decidedBy: [], note, summary: note } };
}
