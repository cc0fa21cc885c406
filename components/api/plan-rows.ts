import type { DecisionSummary } from "@/lib/contract/summary";
import { RISK_LEVELS } from "@/lib/contract/verdict";

export function isPlanId(id: string): boolean {
  return id.startsWith("bat_");
}

/** The id of the row that stands for a decision in the inbox. */
export function rowIdOf({ id, batchId, step }: Pick<DecisionSummary, "id" | "batchId" | "step">): string {
  return (step && batchId) ?? id;
}

/** The step that can be answered first speaks for a plan, with the highest risk of any that waits. */
function planRow(row: DecisionSummary, step: DecisionSummary): DecisionSummary {
  const placeOf = ({ stage, step }: DecisionSummary): number => (stage && step ? step.number : Infinity);
  const risk = RISK_LEVELS.findLast((level) => level === row.risk || level === step.risk) ?? row.risk;
  return { ...(placeOf(step) < placeOf(row) ? step : row), id: rowIdOf(step), risk };
}

/** One row for each plan, under the plan's own id, so that it keeps its place as its steps are settled. */
export function withPlansAsRows(waiting: DecisionSummary[]): DecisionSummary[] {
  const rows = new Map<string, DecisionSummary>();
  for (const decision of waiting) {
    const id = rowIdOf(decision);
    rows.set(id, decision.step ? planRow(rows.get(id) ?? decision, decision) : decision);
  }
  return [...rows.values()];
}
