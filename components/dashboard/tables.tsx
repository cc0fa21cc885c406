import type { ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { AgentText } from "@/components/decision/agent-text";
import { namedProject } from "@/components/decision/origin";
import { agentNameFor } from "@/components/decision/whose";
import { cn } from "@/components/ui/cn";
import { formatSeconds } from "@/components/ui/format";
import { Section } from "@/components/ui/page";
import { NoRows } from "@/components/ui/rows";
import { Table, Td, Th } from "@/components/ui/table";
import type { Dashboard, Figure } from "@/lib/contract/dashboard";
import { cardRate } from "./card-rate";
import { DraftLink } from "./draft-link";
import { FigureLink, share } from "./figures";

interface FigureTableProps<Row> {
  title: string;
  description: string;
  empty: string;
  rows: Row[];
  /** The first names the row, and the rest are figures. */
  columns: Record<string, (row: Row) => ReactNode>;
}

/** Its cells are buttons, which name themselves. */
const RULE = "Rule";

/** On a phone each row is a block of labelled figures, so that none is off the screen. */
function FigureTable<Row>({ title, description, empty, rows, columns }: FigureTableProps<Row>): ReactNode {
  const align = (column: number): string =>
    column === 0
      ? "w-full max-md:col-span-full max-md:wrap-anywhere md:max-w-0 md:min-w-44 md:truncate"
      : "whitespace-nowrap max-md:pr-0 md:pl-8 md:text-right";
  return (
    <Section title={title} description={description}>
      {rows.length === 0 ? (
        <NoRows>{empty}</NoRows>
      ) : (
        <Table label={title} className="max-md:block">
          <thead className="max-md:hidden">
            <tr>
              {Object.keys(columns).map((heading, column) => (
                <Th key={heading} className={align(column)}>
                  {heading}
                </Th>
              ))}
            </tr>
          </thead>
          <tbody className="max-md:-mt-px max-md:block">
            {rows.map((row, index) => (
              <tr
                key={index}
                className="grid-cols-[1fr_1fr_minmax(max-content,1fr)] items-center gap-y-1.5 py-2.5 pr-3 max-md:grid"
              >
                {Object.entries(columns).map(([heading, cell], column) => (
                  <Td key={heading} className={cn("max-md:h-auto max-md:py-0", align(column))}>
                    {column > 0 && heading !== RULE && (
                      <span className="block text-xs text-faint md:hidden">{heading}</span>
                    )}
                    {cell(row)}
                  </Td>
                ))}
              </tr>
            ))}
          </tbody>
        </Table>
      )}
    </Section>
  );
}

function named(name: string, detail?: string): ReactNode {
  return (
    <>
      <span className="font-medium">
        <AgentText>{name}</AgentText>
      </span>
      <span className="ml-2 text-xs text-faint">{detail}</span>
    </>
  );
}

const counted = (figure: Figure): ReactNode => <FigureLink figure={figure} />;
const shareOf = (part: Figure, whole: Figure): ReactNode => <FigureLink figure={part}>{share(part, whole)}</FigureLink>;
const warned = (figure: Figure): ReactNode => (
  <span className="font-medium text-warning">
    <FigureLink figure={figure} />
  </span>
);

function ruleFor({ project, draft }: Dashboard["repeats"][number]): ReactNode {
  if (draft !== null) return <DraftLink project={project} draft={draft} />;
  return (
    <span className="text-xs text-faint" title="A rule needs a command, a tool or a skill to match.">
      None fits
    </span>
  );
}

export function Tables({ dashboard: { repeats, approvers, agents } }: { dashboard: Dashboard }): ReactNode {
  const me = useMe();
  const isAdmin = me.role === "admin";
  return (
    <>
      <FigureTable
        title="Most repeated questions"
        description="The same request, answered again and again. A rule could settle it."
        empty="Nobody has answered the same request twice."
        rows={repeats}
        columns={{
          Request: ({ title, project }) => named(title, namedProject(project)),
          Answered: ({ total }) => counted(total),
          Approved: ({ approved, total }) => shareOf(approved, total),
          ...(isAdmin && { [RULE]: ruleFor }),
        }}
      />
      <FigureTable
        title="By approver"
        description="Reading time is the median, from opening a card in the inbox to saying yes or no."
        empty="Nobody has answered anything."
        rows={approvers}
        columns={{
          Person: ({ name, email }) => named(name, email),
          Answered: ({ total }) => counted(total),
          "Said yes": ({ yes }) => counted(yes),
          "Said no": ({ no }) => counted(no),
          "Reading time": ({ medianReadSeconds: seconds, total }) => (
            <FigureLink figure={total}>{seconds === null ? "–" : formatSeconds(seconds)}</FigureLink>
          ),
          "Within 2 s": ({ hasty }) => warned(hasty),
          Unopened: ({ unopened }) => warned(unopened),
        }}
      />
      <FigureTable
        title="By agent"
        description="Failed counts approved actions that the agent reported as failed."
        empty="No agent has asked anything."
        rows={agents}
        columns={{
          Agent: ({ agent, owner, project }) => named(agentNameFor(me, { agent, owner }), namedProject(project)),
          Calls: ({ total }) => counted(total),
          Cards: ({ cards }) => counted(cards),
          "Per 100 calls": (agent) => <FigureLink figure={agent.cards}>{cardRate(agent)}</FigureLink>,
          Denied: ({ denied }) => counted(denied),
          Failed: ({ failed }) => counted(failed),
        }}
      />
    </>
  );
}
