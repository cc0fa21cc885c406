"use client";

import type { ReactNode } from "react";
import { EraseButton } from "@/components/erasure/erase-button";
import { keepScroll } from "@/components/ui/keep-scroll";
import { PageHeader } from "@/components/ui/page";
import { Tabs } from "@/components/ui/tabs";
import { useUrlState } from "@/components/ui/use-url-state";
import { ChainStatus } from "./chain-status";
import { ChangeLog } from "./change-log";
import { CheckpointLog } from "./checkpoint-log";
import { DecisionLog } from "./decision-log";
import { ExportButton } from "./export-button";
import { useFilters } from "./filters";
import { withMoments } from "./local-dates";

const VIEWS = [
  { value: "", label: "Decisions", Log: DecisionLog },
  { value: "changes", label: "Access and settings", Log: ChangeLog },
  { value: "checkpoints", label: "Checkpoints", Log: CheckpointLog },
] as const;

export function Audit(): ReactNode {
  const [address, update] = useUrlState(["view"]);
  const { value, Log } = VIEWS.find((view) => view.value === address.view) ?? VIEWS[0];
  const filters = withMoments(useFilters()[0]);
  const { q, from, to } = filters;
  const given = Object.entries(filters).filter(([, text]) => text.trim() !== "");
  const exported = { "": filters, changes: { only: "changes", q, from, to }, checkpoints: { from, to } }[value];
  return (
    <>
      <PageHeader
        title="Audit"
        actions={
          <>
            <EraseButton target={value === "" && given.length > 0 ? { filter: Object.fromEntries(given) } : null}>
              Erase matches
            </EraseButton>
            <ExportButton
              filters={exported}
              subject={value === "changes" ? "the access and settings that are listed" : "what matches the filters"}
            />
          </>
        }
      />
      <div ref={keepScroll} className="relative min-h-0 flex-1 overflow-y-auto">
        <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 px-4 py-3">
          <Tabs
            label="Show"
            tabs={VIEWS}
            value={value}
            onChange={(view) => update({ view })}
            className="max-md:w-full"
          />
          <ChainStatus />
        </div>
        <div>
          <Log />
        </div>
      </div>
    </>
  );
}
