import type { ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { AgentText } from "@/components/decision/agent-text";
import { namedProject } from "@/components/decision/origin";
import { buttonClass } from "@/components/ui/button";
import { formatSeconds } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/page";
import { NoRows } from "@/components/ui/rows";
import { ALWAYS_APPROVED_FROM, type Dashboard } from "@/lib/contract/dashboard";
import { DraftLink } from "./draft-link";
import { FigureLink } from "./figures";

type Kind = Dashboard["alwaysApproved"][number];

function NextStep({ kind: { askedBy, rule, project, draft } }: { kind: Kind }): ReactNode {
  const isAdmin = useMe().role === "admin";
  if (askedBy === "agent") return "The agent asks for this itself";
  if (askedBy === "rule") {
    if (!isAdmin) return `The rule ${rule} asks for it`;
    return (
      <Link href={`/policy?${new URLSearchParams({ project })}`} className={buttonClass({ size: "sm" })}>
        <span className="max-w-40 truncate">Review {rule}</span>
      </Link>
    );
  }
  if (draft === null) return "No rule fits";
  return isAdmin ? <DraftLink project={project} draft={draft} /> : "An admin can allow it by a rule";
}

export function AlwaysApproved({ kinds }: { kinds: Kind[] }): ReactNode {
  return (
    <Section title="Always approved" description="Kinds of card that nobody turned down in these dates.">
      {kinds.length === 0 ? (
        <NoRows>No kind of card was approved {ALWAYS_APPROVED_FROM} times and never denied.</NoRows>
      ) : (
        <ul className="divide-y rounded-lg border">
          {kinds.map((kind) => (
            <li
              key={`${kind.project} ${kind.approved.filter.kind}`}
              className="flex flex-wrap items-center gap-x-6 gap-y-1.5 px-3 py-2.5"
            >
              <div className="min-w-0 flex-1 max-md:basis-full">
                <p className="truncate">
                  <code className="font-medium">
                    <AgentText>{kind.subject}</AgentText>
                  </code>
                  <span className="ml-2 text-xs text-faint">{namedProject(kind.project)}</span>
                </p>
                <p className="text-xs wrap-anywhere text-faint max-md:line-clamp-2 md:truncate">
                  The latest: <AgentText>{kind.reason}</AgentText>
                </p>
              </div>
              <p className="text-xs text-faint max-md:flex-1 md:text-right">
                <FigureLink figure={kind.approved} className="link block text-sm">
                  {kind.approved.count.toLocaleString("en")} approved
                </FigureLink>
                {formatSeconds(kind.waitedSeconds)} of waiting
              </p>
              <p className="flex justify-end text-right text-xs text-faint md:w-44">
                <NextStep kind={kind} />
              </p>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
