import { ChevronRight, SearchX } from "lucide-react";
import { useState, type ReactNode } from "react";
import { AgentText } from "@/components/decision/agent-text";
import { cn } from "@/components/ui/cn";
import { formatShortTime } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { EmptyState } from "@/components/ui/states";
import { UrlSearchInput } from "@/components/ui/url-search-input";
import type { EventPage } from "@/lib/contract/audit";
import { listChanges } from "@/lib/contract/endpoints/audit";
import { isRunText } from "@/lib/contract/events/catalogue";
import { changeDetails } from "./change-details";
import { DateRange } from "./date-range";
import { useFilters } from "./filters";
import { Time } from "@/components/ui/time";
import { withMoments } from "./local-dates";
import { PagedList } from "./paged-list";
import { RawEvent } from "./raw-json";

const CHANGES_AT_A_GLANCE = 3;

function ChangeLine({ event, summary, changes = [] }: EventPage["items"][number]): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const cause = event.data?.fromDecision;
  return (
    <li>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="group flex w-full items-center gap-2.5 px-4 py-2 text-left -outline-offset-2 hover:bg-hover"
      >
        <ChevronRight className="size-3.5 shrink-0 text-faint group-aria-expanded:rotate-90" />
        <span className="min-w-0 flex-1 wrap-anywhere">
          <span className="line-clamp-3 font-medium">
            <AgentText>{summary}</AgentText>
          </span>
          <span className="block text-sm text-muted">
            <AgentText>{changeDetails(event)}</AgentText>
          </span>
          {(isOpen ? changes : changes.slice(0, CHANGES_AT_A_GLANCE)).map((line, index) => (
            <code key={index} className={cn("block text-xs leading-5 text-muted", !isOpen && "truncate")}>
              <AgentText>{line}</AgentText>
            </code>
          ))}
          {!isOpen && changes.length > CHANGES_AT_A_GLANCE && (
            <span className="block text-xs text-muted">and more</span>
          )}
          <span className="block truncate text-xs text-faint">
            <span className="md:hidden">{formatShortTime(event.at)} · </span>
            <AgentText>{`${event.data?.actorName ?? event.actor} · event ${event.seq}`}</AgentText>
          </span>
        </span>
        <Time at={event.at} className="shrink-0 text-xs text-faint tabular-nums max-md:hidden">
          {formatShortTime(event.at)}
        </Time>
      </button>
      {isOpen && (
        <div className="space-y-2 px-4 pt-1 pb-3">
          {typeof cause === "string" && (
            <Link href={`/audit/${cause}`} className="block w-fit text-sm text-accent underline underline-offset-2">
              The decision that led to this
            </Link>
          )}
          <RawEvent event={event} />
        </div>
      )}
    </li>
  );
}

/** Sign-ins, and changes to keys, people, skills and policy. */
export function ChangeLog(): ReactNode {
  const [{ q, from, to }, update] = useFilters();
  return (
    <>
      <div role="search" className="flex flex-wrap gap-1.5 px-4 pb-3">
        <UrlSearchInput label="Search sign-ins and changes" className="flex-1" />
        <DateRange from={from} to={to} onChange={update} />
      </div>
      <PagedList
        label="Sign-ins and changes"
        endpoint={listChanges}
        isNews={({ type, decisionId }) => decisionId === null && !isRunText(type)}
        search={{ filters: withMoments({ q, from, to }) }}
        empty={<EmptyState icon={SearchX} title="Nothing matches" description="Try other words or dates." />}
      >
        {(item) => <ChangeLine key={item.event.seq} {...item} />}
      </PagedList>
    </>
  );
}
