import type { Batch } from "@/lib/store/batch";
import type { DecisionChange } from "@/lib/store/decisions";
import { createGrants } from "./grants";
import { recordOutcome } from "./outcomes";
import { spendRuleUses } from "./rule-uses";

/** Keeps what the judge will consult about later requests, in the commit that brings it about. */
export async function recordPrecedents(batch: Batch, change: DecisionChange): Promise<void> {
  for (const event of change.events) {
    if (event.type === "gate.signed") await createGrants(batch, change.state, event);
    if (event.type === "decision.approved") await spendRuleUses(batch, change);
    if (event.type === "outcome.reported") await recordOutcome(batch, change.state, event.data.status === "succeeded");
  }
}
