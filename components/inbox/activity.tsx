"use client";

import { Activity as ActivityIcon, Eye } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { useLiveRefresh } from "@/components/api/use-live-refresh";
import { usePages } from "@/components/api/use-pages";
import { Button } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page";
import { ShowOlder } from "@/components/ui/show-older";
import { SplitView, useIsWide } from "@/components/ui/split-view";
import { EmptyState, Loaded } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { useHotkeys } from "@/components/ui/use-hotkeys";
import { useUrlState } from "@/components/ui/use-url-state";
import { listSummaries } from "@/lib/contract/endpoints/decisions";
import { DecisionList } from "./decision-list";
import { DetailPane } from "./detail-pane";
import { FILTER_NAMES, FilterBar, NoMatches } from "./filter-bar";
import { groupInOrder } from "./groups";
import { useNeighbours } from "./use-neighbours";
import { IN_QUERY, useSelection } from "./use-selection";

const VIEWS = [
  {
    value: "",
    label: "Automatic",
    filter: { decidedBy: "rule", observed: "false" },
    empty: "Routine work, and whatever your rules settle, is listed here.",
  },
  {
    value: "answered",
    label: "Answered",
    filter: { decidedBy: "person" },
    empty: "What people approve, deny or ask about is listed here.",
  },
  {
    value: "expired",
    label: "Expired",
    filter: { status: "expired" },
    empty: "What nobody answers in time is listed here.",
  },
  {
    value: "withdrawn",
    label: "Withdrawn",
    filter: { status: "cancelled", observed: "false" },
    empty: "What is withdrawn before anyone answers is listed here.",
  },
  {
    value: "observed",
    label: "Observed",
    filter: { observed: "true" },
    empty: "What is only observed is listed here.",
  },
  { value: "all", label: "All", filter: {}, empty: "Whatever an agent asks is listed here." },
] as const;

/** What has left the inbox, or never had to enter it. */
export function Activity(): ReactNode {
  const isWide = useIsWide();
  const { hasObserved } = useMe();
  const [filters] = useUrlState(FILTER_NAMES);
  const [address, updateAddress] = useUrlState(["view"]);
  const { selectedId, select, open } = useSelection(IN_QUERY);
  const view = VIEWS.find(({ value }) => value === address.view) ?? VIEWS[0];
  const isObserved = view.value === "observed";
  const query = usePages("activity", listSummaries, {
    filters,
    query: { ...view.filter, view: "summary", order: "settled" },
  });
  useLiveRefresh(["activity"], ({ decisionId }) => decisionId !== null);

  const decisions = query.data ?? [];
  const groups = useMemo(() => groupInOrder(query.data ?? []), [query.data]);
  const index = decisions.findIndex(({ id }) => id === selectedId);
  useNeighbours(decisions, index);
  const listKey = JSON.stringify([view.value, filters]);
  const [lastListKey, setLastListKey] = useState(listKey);
  if (listKey !== lastListKey) {
    setLastListKey(listKey);
    select({ id: null });
  }
  if (isWide && !selectedId && decisions[0] && !query.isPlaceholderData)
    select({ id: decisions[0].id, isAutomatic: true });
  function move(step: 1 | -1): void {
    const neighbour = decisions[index + step];
    if (neighbour) select({ id: neighbour.id });
  }
  useHotkeys({ j: () => move(1), k: () => move(-1) }, { repeat: true });

  const detail = selectedId && (
    <DetailPane key={selectedId} id={selectedId} onMove={move} onClose={() => select({ id: null })} />
  );
  const emptyState = Object.values(filters).some(Boolean) ? (
    <NoMatches />
  ) : (
    <EmptyState icon={ActivityIcon} title="Nothing yet" description={view.empty} />
  );
  return (
    <SplitView title="Activity" detail={detail}>
      <PageHeader
        title="Activity"
        actions={
          // The tabs have no room for a sixth.
          hasObserved && (
            <Button
              size="sm"
              aria-pressed={isObserved}
              className="aria-pressed:bg-selected"
              onClick={() => updateAddress({ view: isObserved ? "" : "observed" })}
            >
              <Eye /> Observed
            </Button>
          )
        }
      />
      <div className="px-2 pt-2" hidden={isObserved}>
        <Tabs
          label="Show"
          tabs={VIEWS.filter(({ value }) => value !== "observed")}
          value={view.value}
          onChange={(value) => updateAddress({ view: value })}
          className="w-full *:px-1.5 lg:max-w-96"
        />
      </div>
      <FilterBar />
      <Loaded query={query}>
        {() =>
          decisions.length === 0 ? (
            emptyState
          ) : (
            <DecisionList label={view.label} groups={groups} selectedId={selectedId} onOpen={open}>
              <ShowOlder pages={query} />
            </DecisionList>
          )
        }
      </Loaded>
    </SplitView>
  );
}
