"use client";

import { useQuery } from "@tanstack/react-query";
import { SearchX, Waypoints } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { projectsQuery } from "@/components/api/projects";
import { usePages } from "@/components/api/use-pages";
import { Button, buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { PageBody, PageHeader } from "@/components/ui/page";
import { ShowOlder } from "@/components/ui/show-older";
import { EmptyState, Loaded } from "@/components/ui/states";
import { UrlSearchInput } from "@/components/ui/url-search-input";
import { labelled, named, UrlSelect, type UrlSelectProps } from "@/components/ui/url-select";
import { useUrlState } from "@/components/ui/use-url-state";
import { listRuns } from "@/lib/contract/endpoints/runs";
import type { Run } from "@/lib/contract/runs";
import { IDLE_CHECK_MS, RUNS, useLiveRuns } from "./queries";
import { RunList } from "./run-list";
import { STATE_LOOKS } from "./run-state";
import { StopDialog } from "./steering";

const RUNS_IN_A_PAGE = 30;
const FILTERS = ["q", "state", "agent", "project"] as const;

/** It is left out where there is nothing to choose between. */
function FilterSelect(props: UrlSelectProps<(typeof FILTERS)[number]>): ReactNode {
  const [{ [props.name]: value }] = useUrlState(FILTERS);
  return props.choices.length < 2 && !value ? null : <UrlSelect {...props} className="max-md:flex-1 md:w-32" />;
}

function RunFilters(): ReactNode {
  const { data: projects = [] } = useQuery(projectsQuery);
  return (
    <div role="search" className="flex flex-wrap gap-1.5">
      <UrlSearchInput label="Search tasks and branches" className="max-md:w-full md:flex-1" />
      <FilterSelect name="state" label="State" choices={labelled(STATE_LOOKS)} />
      <FilterSelect name="agent" label="Agent" choices={named(projects.flatMap(({ agents }) => agents))} />
      <FilterSelect name="project" label="Project" choices={named(projects.map(({ name }) => name))} />
    </div>
  );
}

function NoRuns(): ReactNode {
  return (
    <EmptyState
      icon={Waypoints}
      title="No runs yet"
      description="Each session of a connected coding agent appears here as it works, and you can pause or stop it. A program makes a run by giving its requests one runId."
    >
      {useMe().role === "admin" && (
        <Link href="/agents" className={buttonClass({ variant: "primary" })}>
          Connect an agent
        </Link>
      )}
    </EmptyState>
  );
}

export function RunsPage(): ReactNode {
  const [filters, update] = useUrlState(FILTERS);
  const pages = usePages(RUNS, listRuns, { filters, query: { limit: RUNS_IN_A_PAGE } }, IDLE_CHECK_MS);
  useLiveRuns(Math.ceil((pages.data?.length ?? 0) / RUNS_IN_A_PAGE));
  const [stopping, setStopping] = useState<Run | null>(null);
  const hasNone = pages.data?.length === 0 && !pages.isPlaceholderData && !Object.values(filters).some(Boolean);
  return (
    <>
      <PageHeader title="Runs" />
      {stopping && <StopDialog run={stopping} onClose={() => setStopping(null)} />}
      {hasNone ? (
        <NoRuns />
      ) : (
        <PageBody className="space-y-3 md:py-5">
          <RunFilters />
          <Loaded query={pages}>
            {(runs) =>
              runs.length === 0 ? (
                <EmptyState icon={SearchX} title="No run matches" description="Try fewer filters, or other words.">
                  <Button onClick={() => update({ q: "", state: "", agent: "", project: "" })}>
                    Clear the filters
                  </Button>
                </EmptyState>
              ) : (
                // Each new search starts from the server's order.
                <RunList
                  key={`${JSON.stringify(filters)} ${pages.isPlaceholderData}`}
                  runs={runs}
                  onStop={setStopping}
                />
              )
            }
          </Loaded>
          <ShowOlder pages={pages} />
        </PageBody>
      )}
    </>
  );
}
