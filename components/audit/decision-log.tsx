import { ScrollText, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { AgentText } from "@/components/decision/agent-text";
import { DecisionTitle } from "@/components/decision/decision-title";
import { Origin } from "@/components/decision/origin";
import { PromptLine } from "@/components/decision/prompt";
import { RiskBadge, StatusBadge } from "@/components/decision/status";
import { formatShortTime } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { EmptyState } from "@/components/ui/states";
import type { DecisionSummary } from "@/lib/contract/summary";
import { listSummaries } from "@/lib/contract/endpoints/decisions";
import { DecisionFilters } from "./decision-filters";
import { useFilters } from "./filters";
import { Time } from "@/components/ui/time";
import { withMoments } from "./local-dates";
import { OutcomeBadge, whoDecided } from "./outcome";
import { PagedList } from "./paged-list";

function DecisionLine({ decision }: { decision: DecisionSummary }): ReactNode {
  const { id, title, runId, run, risk, createdAt, action, values } = decision;
  const code = action?.code ?? values;
  return (
    <li>
      <Link
        href={`/audit/${id}`}
        className="flex flex-wrap items-center gap-1.5 px-4 py-2 -outline-offset-2 hover:bg-hover lg:flex-nowrap lg:gap-3"
      >
        <span className="w-full min-w-0">
          <span className="flex items-baseline gap-2">
            <span className="max-w-full shrink-0 truncate font-medium">
              <DecisionTitle decision={decision} />
            </span>
            {code && code !== title && (
              <code className="truncate text-xs text-muted">
                <AgentText>{code}</AgentText>
              </code>
            )}
          </span>
          <span className="flex gap-x-2 text-xs text-faint max-lg:flex-wrap">
            <span className="flex max-w-full min-w-0 gap-2">
              <span className="shrink-0 lg:hidden">{formatShortTime(createdAt)}</span>
              <Origin decision={decision} />
            </span>
            <span className="truncate empty:hidden lg:min-w-24 lg:flex-1">
              {run?.task ? <PromptLine task={run.task} /> : runId && <AgentText>{runId}</AgentText>}
            </span>
          </span>
        </span>
        <span className="flex shrink-0 items-center gap-1.5 max-lg:order-1 empty:hidden">
          <OutcomeBadge decision={decision} />
          {risk !== "low" && <RiskBadge level={risk} />}
        </span>
        <span className="flex shrink-0 items-center gap-1.5 lg:w-53">
          <span className="flex shrink-0 lg:min-w-23.5">
            <StatusBadge decision={decision} />
          </span>
          <span className="truncate text-xs text-muted empty:hidden max-lg:max-w-40">{whoDecided(decision)}</span>
        </span>
        <Time at={createdAt} className="w-28 shrink-0 text-right text-xs text-faint tabular-nums max-lg:hidden">
          {formatShortTime(createdAt)}
        </Time>
      </Link>
    </li>
  );
}

export function DecisionLog(): ReactNode {
  const [filters] = useFilters();
  const empty = Object.values(filters).some(Boolean) ? (
    <EmptyState icon={SearchX} title="Nothing matches" description="Try fewer filters, or other words." />
  ) : (
    <EmptyState
      icon={ScrollText}
      title="No decisions yet"
      description="Every decision is kept here, and can be replayed step by step."
    />
  );
  return (
    <>
      <DecisionFilters />
      <PagedList
        label="Decisions"
        endpoint={listSummaries}
        search={{ filters: withMoments(filters), query: { view: "summary" } }}
        empty={empty}
        isNews={({ type, decisionId }) => decisionId !== null && type !== "decision.seen"}
      >
        {(decision) => <DecisionLine key={decision.id} decision={decision} />}
      </PagedList>
    </>
  );
}
