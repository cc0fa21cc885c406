"use client";

import { useQuery } from "@tanstack/react-query";
import { GitCompare, ShieldAlert, ShieldCheck } from "lucide-react";
import { useParams } from "next/navigation";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { fetchDecision } from "@/components/api/decisions";
import { useLiveRefresh } from "@/components/api/use-live-refresh";
import { AgentText } from "@/components/decision/agent-text";
import { useIsGuest } from "@/components/decision/whose";
import { Badge } from "@/components/ui/badge";
import { buttonClass } from "@/components/ui/button";
import { plural } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import type { RunReplay } from "@/lib/contract/audit";
import { replayDecision, replayRun } from "@/lib/contract/endpoints/replay";
import { NO_OWNER } from "@/lib/contract/owner";
import { runPagePath } from "@/lib/contract/run-page";
import { Player } from "./player";

const DECISIONS_SHOWN = 40;

/** The decision with its neighbours in its run, or by itself if it has no run. */
async function loadReplay(id: string): Promise<RunReplay> {
  const { runId, agent, owner, project } = await fetchDecision(id);
  // A browser resolves a segment of one or two dots, however it is encoded.
  if (runId === null || /^\.\.?$/.test(runId)) {
    return { ...(await api(replayDecision, { params: { id } })), earlierId: null, laterId: null };
  }
  const query = { agent, owner: owner?.email ?? NO_OWNER, project, around: id, limit: DECISIONS_SHOWN };
  return api(replayRun, { params: { runId }, query });
}

function Proof({ replay: { verified, recomputed } }: { replay: RunReplay }): ReactNode {
  const { differences } = recomputed;
  return (
    <>
      {verified && (
        <Badge tone="success" title="Each event here matches its hashes, and links to its neighbours in the record.">
          <ShieldCheck /> Verified
        </Badge>
      )}
      {differences.length > 0 && (
        <Badge tone={differences.every(({ drift }) => drift) ? "warning" : "danger"}>
          <GitCompare /> {plural(differences.length, "difference")}
        </Badge>
      )}
    </>
  );
}

export function ReplayPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const queryKey = ["audit", "replay", id];
  const query = useQuery({ queryKey, queryFn: () => loadReplay(id) });
  const replay = query.data;
  const {
    runId,
    agent = "",
    owner = null,
    project = "",
  } = replay?.steps.find(({ state }) => state.runId !== null)?.state ?? {};
  const isGuest = useIsGuest({ owner });
  useLiveRefresh(
    queryKey,
    ({ type, decisionId }) =>
      type === "run.erased" || (replay?.steps.some(({ state }) => state.id === decisionId) ?? false),
  );
  return (
    <>
      <PageHeader
        title="Replay"
        actions={
          <Link href={`/d/${id}`} className={buttonClass({ variant: "ghost", size: "sm" })}>
            Open in the inbox
          </Link>
        }
      >
        {runId && !isGuest && (
          <Link
            href={runPagePath({ runId, agent, owner, project })}
            className="max-w-64 truncate text-sm text-muted hover:underline max-md:hidden"
          >
            <AgentText>{`Run ${runId}`}</AgentText>
          </Link>
        )}
        {replay && <Proof replay={replay} />}
      </PageHeader>
      {replay?.verified === false && (
        <Notice role="alert" tone="danger" icon={ShieldAlert} className="rounded-none px-4">
          <span className="font-medium">This does not verify, so do not rely on it.</span> {replay.reason}
        </Notice>
      )}
      <Loaded query={query}>{(loaded) => <Player key={id} id={id} replay={loaded} />}</Loaded>
    </>
  );
}
