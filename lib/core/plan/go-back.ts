import type { AnsweredStage, DecisionState } from "@/lib/core/decision/state";

function timeOf({ origin }: AnsweredStage): string {
  return origin.slice(origin.indexOf(" ") + 1);
}

export interface Rollback {
  /** For each pending step that is affected, the first of its stages to take back. */
  stages: { state: DecisionState; origin: string }[];
  /** An approved step that took a shared value from those stages. The others may no longer be given another. */
  fixedBy?: DecisionState;
}

/** What going back over a step's last answers takes with it, or else over the plan's. Undefined if there are none. */
export function rollbackOf(steps: DecisionState[], from?: DecisionState): Rollback | undefined {
  const pending = steps.filter(({ status }) => status === "pending");
  const since = (from ? [from] : pending)
    .flatMap(({ answered }) => answered.map(timeOf))
    .sort()
    .at(-1);
  if (since === undefined) return undefined;
  const takenBack = ({ answered }: DecisionState): AnsweredStage[] =>
    answered.filter((stage) => timeOf(stage) >= since);
  const sharedIn = (state: DecisionState): string[] =>
    (state.questionContext.shared ?? []).flatMap(({ field, name }) =>
      takenBack(state).some(({ answers }) => Object.hasOwn(answers, field)) ? name : [],
    );
  const reopened = new Set(pending.flatMap(sharedIn));
  return {
    stages: pending.flatMap((state) =>
      takenBack(state)
        .slice(0, 1)
        .map(({ origin }) => ({ state, origin })),
    ),
    fixedBy: steps.find((state) => state.status === "approved" && sharedIn(state).some((name) => reopened.has(name))),
  };
}
