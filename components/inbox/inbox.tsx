"use client";

import { useQuery } from "@tanstack/react-query";
import { useMemo, useRef, useState, type ReactNode } from "react";
import { decisionQuery } from "@/components/api/decisions";
import { useMe } from "@/components/api/me";
import { rowIdOf } from "@/components/api/plan-rows";
import { moveOnFrom } from "@/components/ui/held-acts";
import { PageHeader } from "@/components/ui/page";
import { SplitView, useIsWide } from "@/components/ui/split-view";
import { Loaded } from "@/components/ui/states";
import { toast } from "@/components/ui/toast";
import { useHotkeys } from "@/components/ui/use-hotkeys";
import { useUrlState } from "@/components/ui/use-url-state";
import type { CreatedKey } from "@/lib/contract/agents";
import type { DecisionSummary } from "@/lib/contract/summary";
import { NotificationsButton } from "@/components/devices/bell";
import { BulkBar } from "./bulk-bar";
import { BulkDialog } from "./bulk-dialog";
import { DecisionList } from "./decision-list";
import { DetailPane } from "./detail-pane";
import { isMineToAnswer } from "./eligibility";
import { EmptyInbox } from "./empty-inbox";
import { FILTER_NAMES, FilterBar, NoMatches } from "./filter-bar";
import { neighbourOf, rowsOf } from "./groups";
import { useLooking } from "./use-looking";
import { useNeighbours } from "./use-neighbours";
import { IN_PATH, useSelection } from "./use-selection";
import { useSteadyRows } from "./use-steady-rows";
import { useTicks } from "./use-ticks";
import { useWaiting } from "./use-waiting";
import { useWaitingCounts } from "./use-waiting-counts";
import { NothingForMe, useShowsAll, WhoseTabs } from "./whose-tabs";

export function Inbox(): ReactNode {
  const me = useMe();
  const isWide = useIsWide();
  useLooking();
  const waiting = useWaitingCounts().all;
  const [showsAll] = useShowsAll();
  const [filters] = useUrlState(FILTER_NAMES);
  const { query, decisions: oldestFirst } = useWaiting(filters, showsAll);
  const { selectedId: openId, select, open } = useSelection(IN_PATH);
  // A link to a step selects its plan's row.
  const { data: rowId } = useQuery({ ...decisionQuery(openId ?? ""), enabled: false, gcTime: 0, select: rowIdOf });
  const selectedId = rowId ?? openId;
  const shownId = useRef<string>(undefined);
  const { isSelecting, isTicked, tickedAmong, toggle, tickAll, clear } = useTicks();
  const [isPointedAt, setPointedAt] = useState(false);
  const filterText = Object.values(filters).join("");
  const listKey = `${showsAll} ${filterText}`;
  const groups = useSteadyRows(oldestFirst, listKey, { isHeld: isSelecting || isPointedAt, selectedId });
  const rows = useMemo(() => rowsOf(groups), [groups]);
  // From here on, all goes by the order on screen.
  const decisions = rows.flatMap(({ decision, presence }) => (presence === "listed" ? decision : []));
  const ticked = tickedAmong(decisions);
  const [reviewing, setReviewing] = useState<DecisionSummary[] | null>(null);
  // Held here because a key is shown only once, and the first arrival replaces the page that shows it.
  const [newKey, setNewKey] = useState<CreatedKey>();

  const index = decisions.findIndex(({ id }) => id === selectedId);
  const listed = decisions[index];
  useNeighbours(decisions, index);
  const [lastListKey, setLastListKey] = useState(listKey);
  if (listKey !== lastListKey) {
    setLastListKey(listKey);
    if (!listed) select({ id: null });
  }
  if (isWide && !selectedId && decisions[0]) select({ id: decisions[0].id, isAutomatic: true });

  function move(step: 1 | -1, { isByKey = false } = {}): void {
    const neighbour = neighbourOf(rows, selectedId, step);
    if (!neighbour) return;
    if (isByKey && shownId.current) moveOnFrom(shownId.current);
    select({ id: neighbour.id });
  }
  /** Moves on from the open card if it is one of those just answered. */
  function advance(answeredIds: string[]): void {
    const next = neighbourOf(rows, selectedId, 1, answeredIds);
    const isAnswered = (id: string | null): boolean => answeredIds.includes((id === openId ? selectedId : id) ?? "");
    select((current) => (isAnswered(current.id) ? { id: next?.id ?? null } : current));
  }
  function tickOpenCard(): void {
    if (listed && isTicked(listed) !== undefined) toggle(listed);
    else if (listed && !isMineToAnswer(listed, me))
      toast("This waits for someone else, so it cannot be answered with others.", "neutral");
    else toast("Only low- and medium-risk yes-or-no cards can be answered together.", "neutral");
  }
  useHotkeys({ j: () => move(1, { isByKey: true }), k: () => move(-1, { isByKey: true }) }, { repeat: true });
  useHotkeys({ x: tickOpenCard, Escape: clear, r: ticked.length > 0 && (() => setReviewing(ticked)) });

  const detail = openId && (
    <DetailPane
      key={openId}
      id={openId}
      shownIdRef={shownId}
      position={listed && `${index + 1} of ${decisions.length}`}
      isSelecting={isSelecting}
      onMove={move}
      onClose={() => select({ id: null })}
      onSettled={(id) => advance([id])}
    />
  );
  return (
    <>
      <SplitView title="Inbox" detail={detail}>
        <PageHeader title="Inbox" actions={<NotificationsButton />}>
          <WhoseTabs />
        </PageHeader>
        <FilterBar isNeeded={Boolean(waiting || filterText)} />
        <Loaded query={query}>
          {({ nextCursor }) => {
            if (decisions.length === 0 && waiting && !showsAll && !filterText) return <NothingForMe />;
            if (decisions.length === 0)
              return filterText ? (
                <NoMatches />
              ) : (
                <EmptyInbox isBesideCard={Boolean(detail)} newKey={newKey} onNewKey={setNewKey} />
              );
            return (
              <DecisionList
                key={listKey}
                label="Waiting"
                groups={groups}
                selectedId={selectedId}
                onOpen={open}
                onPointedAt={setPointedAt}
                isTicked={isTicked}
                onTick={toggle}
              >
                {nextCursor && (
                  <p className="p-4 text-center text-xs text-faint">
                    These are the newest. Search or filter to reach the rest.
                  </p>
                )}
              </DecisionList>
            );
          }}
        </Loaded>
        {isSelecting && (
          <BulkBar
            count={ticked.length}
            onSelectAll={() => tickAll(decisions)}
            onClear={clear}
            onReview={() => setReviewing(ticked)}
          />
        )}
      </SplitView>
      {reviewing && (
        <BulkDialog
          decisions={reviewing}
          waiting={decisions}
          onClose={() => setReviewing(null)}
          onAnswered={(ids) => {
            setReviewing(null);
            clear();
            advance(ids);
          }}
        />
      )}
    </>
  );
}
