import { asVoided } from "./as-voided";
import type { ApprovedDecision, SettledDecision, Settlement } from "./state";

export const MAY_HAVE_BEEN_USED =
  "Sayso was restored from a backup after this was approved, so it may have been used already. Ask again.";

export function predatesRestore(approval: Settlement, restoredAt: string | undefined): boolean {
  return restoredAt !== undefined && approval.at <= restoredAt;
}

export function voidIfRestored(state: ApprovedDecision, restoredAt: string | undefined): SettledDecision {
  return predatesRestore(state.settlement, restoredAt) ? asVoided(state, MAY_HAVE_BEEN_USED) : state;
}
