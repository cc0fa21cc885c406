import { CheckCheck } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { useUrlState } from "@/components/ui/use-url-state";
import { useWaitingCounts } from "./use-waiting-counts";

/** Whether the inbox shows all that the person may see, and not only what is theirs to answer. */
export function useShowsAll(): [boolean, (showsAll: boolean) => void] {
  const [{ view }, update] = useUrlState(["view"]);
  return [view === "all", (showsAll) => update({ view: showsAll ? "all" : "" })];
}

function counted(words: string, count: string): ReactNode {
  return (
    <>
      {words} <span className="font-normal tabular-nums empty:hidden">{count}</span>
    </>
  );
}

/** It sits in the header, so that its coming moves no row. It stays once it has come. */
export function WhoseTabs(): ReactNode {
  const { mine, all } = useWaitingCounts();
  const [showsAll, setShowsAll] = useShowsAll();
  const [isNeeded, setNeeded] = useState(false);
  if (!isNeeded && (showsAll || mine !== all)) setNeeded(true);
  if (!isNeeded) return <span className="text-faint tabular-nums">{mine}</span>;
  return (
    <Tabs
      label="Show"
      className="-my-0.5"
      tabs={[
        { value: "mine", label: counted("Mine", mine) },
        { value: "all", label: counted("All", all) },
      ]}
      value={showsAll ? "all" : "mine"}
      onChange={(value) => setShowsAll(value === "all")}
    />
  );
}

export function NothingForMe(): ReactNode {
  const [, setShowsAll] = useShowsAll();
  return (
    <EmptyState
      icon={CheckCheck}
      title="Nothing is waiting for you"
      description="The rest is waiting for other people."
    >
      <Button onClick={() => setShowsAll(true)}>See all that waits</Button>
    </EmptyState>
  );
}
