import type { ReactNode } from "react";
import { formatSeconds, plural } from "@/components/ui/format";
import { Section } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/relative-time";
import { NoRows } from "@/components/ui/rows";
import type { Band, Dashboard } from "@/lib/contract/dashboard";
import { cardRate } from "./card-rate";
import { BarList, FigureLink, share, Stat } from "./figures";

const CONFIDENCE_WORDS = {
  certain: "95% or more",
  high: "80 to 94%",
  medium: "50 to 79%",
  low: "Under 50%",
  unstated: "Not stated",
};

export function Headlines({ dashboard }: { dashboard: Dashboard }): ReactNode {
  const { waiting, total, cards, timeToAnswer, byRisk } = dashboard;
  const { medianSeconds, p90Seconds } = timeToAnswer;
  return (
    <div className="grid grid-cols-2 gap-3 lg:grid-cols-4">
      <Stat label="Waiting now" figure={waiting.total}>
        {waiting.oldestAt ? (
          <>
            The oldest came <RelativeTime at={waiting.oldestAt} />
          </>
        ) : (
          "The inbox is clear"
        )}
      </Stat>
      <Stat label="Calls" figure={total}>
        {byRisk.high.count.toLocaleString("en")} of high risk
      </Stat>
      <Stat label="Cards per 100 calls" figure={cards} value={cardRate(dashboard)}>
        {plural(cards.count, "card")}
      </Stat>
      <Stat
        label="Time to answer"
        figure={timeToAnswer.total}
        value={medianSeconds === null ? "–" : formatSeconds(medianSeconds)}
      >
        {p90Seconds === null ? "Nothing was answered" : `Median. 9 in 10 within ${formatSeconds(p90Seconds)}`}
      </Stat>
    </div>
  );
}

function Histogram({ bands, empty }: { bands: Band[]; empty: string }): ReactNode {
  const most = Math.max(...bands.map(({ decisions }) => decisions.count));
  if (most === 0) return <NoRows>{empty}</NoRows>;
  return (
    <BarList
      rows={bands.map(({ label, decisions }) => ({
        label,
        figure: decisions,
        length: decisions.count / most,
        value: decisions.count.toLocaleString("en"),
      }))}
    />
  );
}

function Suggestions({ suggestions }: Pick<Dashboard, "suggestions">): ReactNode {
  const rows = suggestions
    .filter(({ total }) => total.count > 0)
    .map(({ confidence, total, accepted }) => ({
      label: CONFIDENCE_WORDS[confidence],
      figure: total,
      length: accepted.count / total.count,
      value: `${share(accepted, total)} of ${total.count.toLocaleString("en")}`,
    }));
  return rows.length > 0 ? <BarList rows={rows} /> : <NoRows>No suggestion was answered.</NoRows>;
}

function RubberStamps({ flags }: Pick<Dashboard, "flags">): ReactNode {
  const signs = [
    { figure: flags.hasty, words: "within two seconds of opening" },
    { figure: flags.unopened, words: "without opening the card" },
  ];
  return (
    <div className="grid grid-cols-2 gap-3">
      {signs.map(({ figure, words }) => (
        <FigureLink
          key={words}
          figure={figure}
          className={`rounded-lg p-3 text-sm hover:brightness-[0.98] ${figure.count > 0 ? "bg-warning-soft text-warning" : "bg-sunken text-muted"}`}
        >
          <span className="block text-xl font-semibold">{figure.count.toLocaleString("en")}</span> {words}
        </FigureLink>
      ))}
    </div>
  );
}

export function Distributions({ dashboard }: { dashboard: Dashboard }): ReactNode {
  return (
    <div className="grid gap-x-12 gap-y-8 md:grid-cols-2">
      <Section title="Waiting" description="How long each has waited, whatever the dates.">
        <Histogram bands={dashboard.waiting.byAge} empty="Nothing is waiting." />
      </Section>
      <Section title="Time to answer" description="From the agent asking to a person settling it.">
        <Histogram bands={dashboard.timeToAnswer.bands} empty="Nothing was answered." />
      </Section>
      <Section title="Signs of rubber-stamping" description="High-risk approvals that were given…">
        <RubberStamps flags={dashboard.flags} />
      </Section>
      <Section title="Suggestions accepted" description="By how sure the agent said it was.">
        <Suggestions suggestions={dashboard.suggestions} />
      </Section>
    </div>
  );
}
