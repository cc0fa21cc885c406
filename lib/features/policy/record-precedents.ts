import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import type { DecisionChange } from "@/lib/record/decisions";
import { createNevers, createScopes, endLapsedScopes } from "./grants";
import { spendRuleUses } from "./rule-uses";

/** Keeps what the judge will consult about later requests, in the commit that brings it about. */
export async function recordPrecedents(app: App, commit: Commit, change: DecisionChange): Promise<void> {
  for (const event of change.events) {
    if (event.type === "gate.signed") await createScopes(commit, change.state, event);
    if (event.type === "decision.denied") await createNevers(commit, change.state, event);
    if (event.type === "decision.approved") {
      await spendRuleUses(app, commit, change);
      await endLapsedScopes(app, commit, change.state);
    }
    // An observed call runs too, and spends no limit.
    if (event.type === "decision.cancelled" && event.data.wouldBe) await endLapsedScopes(app, commit, change.state);
  }
}
