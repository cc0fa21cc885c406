import type { Person } from "@/lib/core/actor";
import type { Command } from "@/lib/core/decision/decide";
import { type DecisionState, isOverdue } from "@/lib/core/decision/state";
import { nameOfStep } from "@/lib/core/plan/wording";
import type { JudgeContext } from "@/lib/core/policy/types";
import { Refusal } from "@/lib/core/refusal";
import { judgeContextOf } from "@/lib/features/decisions/judge-context";
import { decideChange } from "@/lib/features/decisions/run-command";
import { withUsesOf } from "@/lib/features/policy/rule-uses";
import type { App } from "@/lib/http/app";
import type { DecisionChange } from "@/lib/record/decisions";

export type StepOrder = { state: DecisionState; command: (judgeContext: JudgeContext) => Command };

/** Decides for several steps in one instant, after the changes so far. If one refuses, none is changed. */
export async function decideSteps(
  app: App,
  by: Person,
  orders: StepOrder[],
  earlier: DecisionChange[] = [],
): Promise<DecisionChange[]> {
  const at = earlier[0]?.events[0]?.at ?? new Date().toISOString();
  const changes = new Map(earlier.map((change) => [change.state.id, change]));
  for (const { state, command } of orders) {
    const judgeContext = withUsesOf([...changes.values()], await judgeContextOf(app, state));
    const { change, refusal } = await decideChange(app, by, state, command(judgeContext), at);
    if (refusal && state.step && !isOverdue(state, at))
      throw new Refusal(refusal.code, `In ${nameOfStep(state.step)}: ${refusal.message}`);
    const { before, events } = changes.get(state.id) ?? { before: state, events: [] };
    changes.set(state.id, { before, events: [...events, ...change.events], state: change.state });
  }
  return [...changes.values()];
}
