import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useMemo } from "react";
import { loadPending, pendingQuery } from "@/components/api/pending";
import { useLiveRefresh } from "@/components/api/use-live-refresh";
import type { Decision } from "@/lib/contract/decision";
import type { DecisionPage } from "@/lib/contract/listing";
import { fold } from "@/lib/core/questions/values";
import type { Filters } from "./filter-bar";

function matches(decision: Decision, { q, risk, agent, project }: Filters): boolean {
  const isLike = (value: string, wanted: string): boolean => !wanted || value === fold(wanted);
  if (
    !isLike(decision.verdict.risk.level, risk) ||
    !isLike(decision.agent, agent) ||
    !isLike(decision.project, project)
  )
    return false;
  return (
    !q || fold(`${decision.title} ${decision.agent} ${JSON.stringify(decision.action?.input ?? "")}`).includes(fold(q))
  );
}

/** What waits and passes the filters. They are applied here, unless more is waiting than one page holds. */
export function useWaiting({ q, risk, agent, project }: Filters): {
  query: UseQueryResult<DecisionPage>;
  decisions: Decision[];
} {
  const all = useQuery(pendingQuery);
  const needsServer = Boolean(all.data?.nextCursor && (q || risk || agent || project));
  const searched = useQuery({
    queryKey: ["pending-search", q, risk, agent, project],
    queryFn: (context) => loadPending(context, { q, risk, agent, project }),
    enabled: needsServer,
  });
  useLiveRefresh(["pending-search"], () => needsServer);
  const query = needsServer ? searched : all;
  const { data } = query;
  const decisions = useMemo(
    () => data?.items.filter((decision) => needsServer || matches(decision, { q, risk, agent, project })) ?? [],
    [data, needsServer, q, risk, agent, project],
  );
  return { query, decisions };
}
