import { useState } from "react";
import type { DecisionSummary } from "@/lib/contract/summary";
import { type Attention, type RowGroup, regroup } from "./groups";

/** The groups to draw, each time made from the last. Another `listKey` is another list, which starts afresh. */
export function useSteadyRows(decisions: DecisionSummary[], listKey: string, attention: Attention): RowGroup[] {
  const { isHeld, selectedId } = attention;
  const causes = [listKey, decisions, isHeld, selectedId];
  const [drawn, setDrawn] = useState(() => ({ causes, groups: regroup([], decisions, attention) }));
  if (causes.every((cause, at) => cause === drawn.causes[at])) return drawn.groups;
  const isSameList = listKey === drawn.causes[0] && decisions.length > 0;
  const groups = regroup(isSameList ? drawn.groups : [], decisions, attention);
  setDrawn({ causes, groups });
  return groups;
}
