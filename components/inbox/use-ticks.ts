import { useCallback, useState } from "react";
import { useMe } from "@/components/api/me";
import type { DecisionSummary } from "@/lib/contract/summary";
import { LIMITS } from "@/lib/contract/limits";
import { revisionOf } from "./changes";
import { canAnswerInBulk } from "./eligibility";

interface Ticks {
  tickedAmong: (decisions: DecisionSummary[]) => DecisionSummary[];
  /** True until the person ends the selection, even if all of its cards have dropped out. */
  isSelecting: boolean;
  /** Undefined for a card that must be answered by itself. */
  isTicked: (decision: DecisionSummary) => boolean | undefined;
  toggle: (decision: DecisionSummary) => void;
  tickAll: (decisions: DecisionSummary[]) => void;
  clear: () => void;
}

/** A tick belongs to one revision, so a card that changes drops out of the selection. */
export function tickOf(decision: DecisionSummary): string {
  return `${decision.id} ${revisionOf(decision)}`;
}

/** The cards chosen to be answered together. */
export function useTicks(): Ticks {
  const me = useMe();
  const [ticks, setTicks] = useState<string[]>([]);
  const isEligible = (decision: DecisionSummary): boolean => canAnswerInBulk(decision, me);
  const isTicked: Ticks["isTicked"] = (decision) =>
    isEligible(decision) ? ticks.includes(tickOf(decision)) : undefined;
  const toggle = useCallback((decision: DecisionSummary) => {
    const tick = tickOf(decision);
    setTicks((held) =>
      held.includes(tick) ? held.filter((other) => other !== tick) : [...held, tick].slice(-LIMITS.batchItems),
    );
  }, []);
  return {
    tickedAmong: (decisions) => (ticks.length === 0 ? [] : decisions.filter(isTicked)),
    isSelecting: ticks.length > 0,
    isTicked,
    toggle,
    tickAll: (decisions) => setTicks(decisions.filter(isEligible).slice(0, LIMITS.batchItems).map(tickOf)),
    clear: () => setTicks([]),
  };
}
