import { useCallback, useState } from "react";
import { useMe } from "@/components/api/me";
import type { Decision } from "@/lib/contract/decision";
import { LIMITS } from "@/lib/contract/limits";
import { canAnswerInBulk } from "./eligibility";

interface Ticks {
  ticked: Decision[];
  /** Undefined for a card that must be answered by itself. */
  isTicked: (decision: Decision) => boolean | undefined;
  toggle: (decision: Decision) => void;
  tickAll: () => void;
  clear: () => void;
}

/** A tick belongs to one version, so a card that changes drops out of the selection. */
function tickOf({ id, version }: Decision): string {
  return `${id} ${version}`;
}

/** The cards chosen to be answered together. */
export function useTicks(decisions: Decision[]): Ticks {
  const me = useMe();
  const [ticks, setTicks] = useState<string[]>([]);
  const eligible = decisions.filter((decision) => canAnswerInBulk(decision, me));
  const toggle = useCallback((decision: Decision) => {
    const tick = tickOf(decision);
    setTicks((held) =>
      held.includes(tick) ? held.filter((other) => other !== tick) : [...held, tick].slice(-LIMITS.batchItems),
    );
  }, []);
  return {
    ticked: ticks.length === 0 ? [] : eligible.filter((decision) => ticks.includes(tickOf(decision))),
    isTicked: (decision) => (canAnswerInBulk(decision, me) ? ticks.includes(tickOf(decision)) : undefined),
    toggle,
    tickAll: () => setTicks(eligible.slice(0, LIMITS.batchItems).map(tickOf)),
    clear: () => setTicks([]),
  };
}
