import { useEffectEvent, useLayoutEffect, useRef, useState, type ReactNode } from "react";
import type { Decision } from "@/lib/contract/decision";
import { DecisionRow, ROW_HEIGHT } from "./decision-row";

/** Rows are drawn in blocks around the scroll position, so that a key costs the same with ten rows or a thousand. */
const BLOCK_ROWS = 10;
const DRAWN_ROWS = 60;

interface DecisionListProps {
  label: string;
  decisions: Decision[];
  selectedId: string | null;
  onOpen: (id: string) => void;
  isTicked?: (decision: Decision) => boolean | undefined;
  onTick?: (decision: Decision) => void;
  /** Drawn under the last row. */
  children?: ReactNode;
}

export function DecisionList({
  label,
  decisions,
  selectedId,
  onOpen,
  isTicked,
  onTick,
  children,
}: DecisionListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [block, setBlock] = useState(0);
  const first = Math.max(0, Math.min((block - 1) * BLOCK_ROWS, decisions.length - DRAWN_ROWS));

  const revealSelection = useEffectEvent(() => {
    const index = decisions.findIndex(({ id }) => id === selectedId);
    const element = scroller.current;
    if (!element || index < 0) return;
    const lowest = (index + 2) * ROW_HEIGHT - element.clientHeight;
    element.scrollTop = Math.min(Math.max(element.scrollTop, lowest), (index - 1) * ROW_HEIGHT);
  });
  useLayoutEffect(() => revealSelection(), [selectedId]);

  return (
    <div
      ref={scroller}
      onScroll={({ currentTarget }) => setBlock(Math.floor(currentTarget.scrollTop / ROW_HEIGHT / BLOCK_ROWS))}
      className="min-h-0 flex-1 overflow-y-auto pb-1.5"
    >
      <ul aria-label={label} className="group/list relative" style={{ height: decisions.length * ROW_HEIGHT }}>
        {decisions.slice(first, first + DRAWN_ROWS).map((decision, offset) => (
          <DecisionRow
            key={decision.id}
            decision={decision}
            index={first + offset}
            count={decisions.length}
            isSelected={decision.id === selectedId}
            isTicked={isTicked?.(decision)}
            onOpen={onOpen}
            onTick={onTick}
          />
        ))}
      </ul>
      {children}
    </div>
  );
}
