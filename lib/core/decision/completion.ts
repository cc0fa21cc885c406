// With `completeInput`, a person's answers are written into the action, which is then judged and sealed afresh.
import type { Action } from "@/lib/contract/request";
import { changesBetween, withChanges } from "@/lib/core/changes";
import { matchesSeal } from "./seal";
import type { DecisionState, Uncompleted } from "./state";

/** The action as it stood before answers were first written into it, unless it has been edited by hand since. */
function uncompleted({ answered }: Pick<DecisionState, "answered">): Uncompleted | undefined {
  return answered.find(({ before }) => before)?.before;
}

export function wasEditedByHand(state: Pick<DecisionState, "answered" | "edited">): boolean {
  return state.edited && (uncompleted(state)?.edited ?? true);
}

/**
 * An action with a masked secret cannot be sealed again, since the secret is gone. It keeps its first seal, which it
 * must match once the answers, that it has to hold, are taken out again.
 */
export function isSealedAction(state: DecisionState, action: Action, sealKey: string): boolean {
  const { seal, request } = state;
  if (!seal) return false;
  const asked = seal.masked ? uncompleted(state)?.request.action?.input : undefined;
  if (!asked) return matchesSeal(action, seal, sealKey);
  const completed = request.action?.input;
  const input = withChanges(action.input, changesBetween(completed, asked));
  const holdsAnswers = changesBetween(withChanges(input, changesBetween(asked, completed)), action.input).length === 0;
  return holdsAnswers && matchesSeal({ ...action, input }, seal, sealKey);
}
