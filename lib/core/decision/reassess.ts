import { type Author, SYSTEM } from "@/lib/core/actor";
import type { JudgeContext } from "@/lib/core/policy/types";
import { assess, type Assessed } from "./assess";
import type { DecisionEvent } from "./events";
import { evolve } from "./evolve";
import { settleUnasked } from "./settle";
import type { DecisionState } from "./state";

/** The event of a fresh assessment, and the end if that leaves nothing to ask. `by` is whoever brought it about. */
export function recordAssessment(
  state: DecisionState,
  { assessment, consulted }: Assessed,
  at: string,
  by: Author = SYSTEM,
): DecisionEvent[] {
  const event: DecisionEvent = {
    type: "decision.assessed",
    at,
    by: SYSTEM,
    data: { judgeContext: consulted, assessment },
  };
  return [event, ...settleUnasked(evolve(state, event), at, by)];
}

/** A person's step, then the judge's fresh look at the result. */
export function thenAssess(state: DecisionState, step: DecisionEvent, judgeContext: JudgeContext): DecisionEvent[] {
  const stepped = evolve(state, step);
  return [step, ...recordAssessment(stepped, assess(stepped, judgeContext), step.at, step.by)];
}
