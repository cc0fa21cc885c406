"use client";

import { useQuery } from "@tanstack/react-query";
import { History, SearchX } from "lucide-react";
import { useParams } from "next/navigation";
import { useState, type ReactNode } from "react";
import { usePages } from "@/components/api/use-pages";
import { AgentText } from "@/components/decision/agent-text";
import { Prompt } from "@/components/decision/prompt";
import { GrantList } from "@/components/scopes/grant-list";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { PageBody, PageHeader, Section } from "@/components/ui/page";
import { ShowOlder } from "@/components/ui/show-older";
import { EmptyState, Loaded } from "@/components/ui/states";
import { useUrlState } from "@/components/ui/use-url-state";
import { listSummaries } from "@/lib/contract/endpoints/decisions";
import { runFilterOf } from "@/lib/contract/run-page";
import type { Run } from "@/lib/contract/runs";
import { fetchRun, IDLE_CHECK_MS, keyOfRun, RUNS, useLiveRuns } from "./queries";
import { RunCalls } from "./run-calls";
import { RunOrigin } from "./run-origin";
import { describeCounts, RunStateBadge } from "./run-state";
import { SteeringButtons, SteeringNotice, StopDialog } from "./steering";

const CALLS_IN_A_PAGE = 50;

function Waiting({ address }: { address: ReturnType<typeof runFilterOf> }): ReactNode {
  const pages = usePages(RUNS, listSummaries, { query: { ...address, status: "pending", view: "summary" } });
  if (!pages.data?.length) return null;
  return (
    <Section title="Waiting">
      <RunCalls label="Waiting" calls={pages.data} />
      <ShowOlder pages={pages} />
    </Section>
  );
}

function RunBody({ run }: { run: Run }): ReactNode {
  const { runId, agent, context, counts, latest } = run;
  const address = runFilterOf(run);
  const calls = usePages(RUNS, listSummaries, { query: { ...address, view: "summary", limit: CALLS_IN_A_PAGE } });
  useLiveRuns(Math.ceil((calls.data?.length ?? 0) / CALLS_IN_A_PAGE));
  const replay = latest && (
    <Link href={`/audit/${latest.id}`} className={buttonClass({ size: "sm" })}>
      <History /> Replay
    </Link>
  );
  return (
    <PageBody className="space-y-6 md:py-6">
      <div className="space-y-3">
        <SteeringNotice run={run} />
        {context?.task && <Prompt task={context.task} agent={agent} />}
        <RunOrigin run={run} />
        <p className="text-xs wrap-anywhere text-faint">
          <AgentText>{[`Run ${runId}`, context?.root].filter(Boolean).join(" · ")}</AgentText>
        </p>
      </div>
      {counts.waiting > 0 && <Waiting address={address} />}
      <Section title="Scopes" className="not-has-[li,[role=alert]]:hidden">
        <GrantList filter={address} />
      </Section>
      <Section title="Calls" description={describeCounts(counts)} actions={replay}>
        <Loaded query={calls}>
          {(loaded) => <RunCalls label="Calls" calls={loaded.filter(({ status }) => status !== "pending")} />}
        </Loaded>
        <ShowOlder pages={calls} />
      </Section>
    </PageBody>
  );
}

function NoSuchRun(): ReactNode {
  return (
    <EmptyState
      icon={SearchX}
      title="There is no such run"
      description="Its calls may have been erased, or it is not yours to see."
    >
      <Link href="/runs" className={buttonClass()}>
        See all runs
      </Link>
    </EmptyState>
  );
}

export function RunPage(): ReactNode {
  const names = useParams<{ project: string; agent: string }>();
  const [{ id: runId, owner }] = useUrlState(["id", "owner"]);
  const address = {
    runId,
    agent: decodeURIComponent(names.agent),
    owner: owner ? { email: owner } : null,
    project: decodeURIComponent(names.project),
  };
  const query = useQuery({
    queryKey: [RUNS, keyOfRun(address)],
    queryFn: ({ signal }) => fetchRun(address, signal),
    refetchInterval: IDLE_CHECK_MS,
    enabled: runId !== "",
  });
  const [stopping, setStopping] = useState<Run | null>(null);
  const isAbsent = runId === "" || query.error?.problem.status === 404;
  const run = isAbsent ? undefined : query.data;
  return (
    <>
      <PageHeader title="Run" actions={run && <SteeringButtons key={keyOfRun(run)} run={run} onStop={setStopping} />}>
        {run && <RunStateBadge state={run.state} />}
      </PageHeader>
      {stopping && <StopDialog run={stopping} onClose={() => setStopping(null)} />}
      {isAbsent ? (
        <NoSuchRun />
      ) : (
        <Loaded query={query}>{(loaded) => <RunBody key={keyOfRun(loaded)} run={loaded} />}</Loaded>
      )}
    </>
  );
}
