import type { ReactNode } from "react";
import { Section } from "@/components/ui/page";
import { Table, Td, Th } from "@/components/ui/table";
import type { ObservedCounts, ObservingReport } from "@/lib/contract/observing";

const DAY = new Intl.DateTimeFormat(undefined, { weekday: "short", day: "numeric", month: "short", timeZone: "UTC" });

function Share({ counts }: { counts: ObservedCounts | undefined }): ReactNode {
  if (!counts) return <Td className="text-right text-faint">–</Td>;
  return (
    <Td className="text-right whitespace-nowrap tabular-nums">
      {counts.asked.toLocaleString("en")}{" "}
      <span className="text-xs text-faint">of {counts.calls.toLocaleString("en")}</span>
    </Td>
  );
}

export function PeopleByDay({ report: { people, days } }: { report: ObservingReport }): ReactNode {
  const newestFirst = days.toReversed();
  return (
    <Section title="By person and day" description="How many of their calls would have been asked. Days are in UTC.">
      <Table label="Asked, by person and day">
        <thead>
          <tr>
            <Th>Who</Th>
            <Th className="text-right">In all</Th>
            <Th className="text-right">Left after scopes</Th>
            {newestFirst.map((day) => (
              <Th key={day} className="text-right">
                {DAY.format(new Date(day))}
              </Th>
            ))}
          </tr>
        </thead>
        <tbody>
          {people.map(({ owner, agent, total, byDay }, place) => (
            <tr key={place}>
              <Td className="font-medium whitespace-nowrap">{owner?.name ?? agent}</Td>
              <Share counts={total} />
              <Td className="text-right tabular-nums">{total.afterScopes.toLocaleString("en")}</Td>
              {newestFirst.map((day) => (
                <Share key={day} counts={byDay[day]} />
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}
