import { useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef, useState, type ReactNode } from "react";
import type { DecisionSummary } from "@/lib/contract/summary";
import { DecisionRow, ROW_HEIGHT, VacatedRow } from "./decision-row";
import type { RowGroup, Row } from "./groups";
import { HEADING_HEIGHT, RunHeading } from "./run-heading";

/** Rows are drawn in blocks around the scroll position, so that a key costs the same with ten rows or a thousand. */
const BLOCK_HEIGHT = 10 * ROW_HEIGHT;
const DRAWN_HEIGHT = 6 * BLOCK_HEIGHT;

interface Line extends Row {
  top: number;
  isInGroup: boolean;
  /** On a group's first row: the decision that speaks for the group in the heading above it. */
  heading?: DecisionSummary;
  /** On a group's last row, where a lone row follows that must not be taken for one of the group. */
  endsGroup?: boolean;
}

function layOut(groups: RowGroup[]): { lines: Line[]; height: number } {
  const lines: Line[] = [];
  let top = 0;
  for (const { rows, isHeaded } of groups) {
    const drawn = rows.filter(({ presence }) => presence !== "hidden");
    const latest = drawn.findLast(({ decision }) => decision.run?.task) ?? drawn[0];
    for (const [at, row] of drawn.entries()) {
      const heading = isHeaded && at === 0 ? latest?.decision : undefined;
      const above = lines.at(-1);
      if (above?.isInGroup && !isHeaded) above.endsGroup = true;
      if (heading) top += HEADING_HEIGHT;
      lines.push({ ...row, top, isInGroup: isHeaded, heading });
      top += ROW_HEIGHT;
    }
  }
  return { lines, height: top };
}

interface DecisionListProps {
  label: string;
  groups: RowGroup[];
  selectedId: string | null;
  onOpen: (id: string) => void;
  /** Told whether a mouse or a pen is over the list. */
  onPointedAt?: (isPointedAt: boolean) => void;
  isTicked?: (decision: DecisionSummary) => boolean | undefined;
  onTick?: (decision: DecisionSummary) => void;
  /** Drawn under the last row. */
  children?: ReactNode;
}

export function DecisionList({
  label,
  groups,
  selectedId,
  onOpen,
  onPointedAt,
  isTicked,
  onTick,
  children,
}: DecisionListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [block, setBlock] = useState(0);
  const { lines, height } = useMemo(() => layOut(groups), [groups]);
  const drawnFrom = Math.max(0, Math.min((block - 1) * BLOCK_HEIGHT, height - DRAWN_HEIGHT));

  const revealSelection = useEffectEvent(() => {
    const line = lines.find(({ decision }) => decision.id === selectedId);
    const element = scroller.current;
    if (!element || !line) return;
    const lowest = line.top + 2 * ROW_HEIGHT - element.clientHeight;
    element.scrollTop = Math.min(Math.max(element.scrollTop, lowest), line.top - ROW_HEIGHT);
  });
  useLayoutEffect(() => revealSelection(), [selectedId]);
  // No pointer leaves a list that is taken from under it.
  useEffect(() => () => onPointedAt?.(false), [onPointedAt]);

  function draw({ decision, presence, top, isInGroup, heading, endsGroup }: Line, index: number): ReactNode[] {
    if (top < drawnFrom || top >= drawnFrom + DRAWN_HEIGHT) return [];
    const { id } = decision;
    return [
      heading && <RunHeading key={`above ${id}`} decision={heading} top={top - HEADING_HEIGHT} />,
      presence === "vacated" ? (
        <VacatedRow key={id} decision={decision} top={top} />
      ) : (
        <DecisionRow
          key={id}
          decision={decision}
          top={top}
          index={index}
          count={lines.length}
          isInGroup={isInGroup}
          isSelected={id === selectedId}
          isTicked={isTicked?.(decision)}
          onOpen={onOpen}
          onTick={onTick}
        />
      ),
      endsGroup && (
        <li key={`below ${id}`} aria-hidden className="absolute inset-x-0 border-t" style={{ top: top + ROW_HEIGHT }} />
      ),
    ];
  }

  return (
    <div
      ref={scroller}
      onScroll={({ currentTarget }) => setBlock(Math.floor(currentTarget.scrollTop / BLOCK_HEIGHT))}
      onPointerEnter={({ pointerType }) => onPointedAt?.(pointerType !== "touch")}
      onPointerLeave={() => onPointedAt?.(false)}
      className="min-h-0 flex-1 overflow-y-auto pb-1.5"
    >
      <ul aria-label={label} className="group/list relative" style={{ height }}>
        {lines.flatMap(draw)}
      </ul>
      {children}
    </div>
  );
}
