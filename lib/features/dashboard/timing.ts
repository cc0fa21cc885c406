import { ANSWER_TIME_BANDS, type Dashboard, type Scale } from "@/lib/contract/dashboard";
import { secondsAfter } from "@/lib/core/time";
import { Prisma } from "@/lib/record/generated/sqlite/client";
import { inProjects } from "@/lib/record/sums/count-rows";
import type { Durations } from "./durations";
import type { Period } from "./period";
import type { Filter } from "./tally";

const AGES: Scale = [
  ["Under 5 min", 0],
  ["5 to 60 min", 300],
  ["1 to 8 h", 3600],
  ["Over 8 h", 28_800],
];

function bandsOf(
  scale: Scale,
  counts: { key: number; count: number }[],
  filterFor: (least: number, under?: number) => Filter,
): Dashboard["waiting"]["byAge"] {
  return scale.map(([label, least], index) => ({
    label,
    decisions: {
      count: counts.reduce((sum, { key, count }) => sum + (key === least ? count : 0), 0),
      filter: filterFor(least, scale[index + 1]?.[1]),
    },
  }));
}

export async function timeToAnswerPanel(
  period: Period,
  scope: Filter,
  durations: Durations,
): Promise<Dashboard["timeToAnswer"]> {
  const filter = { ...scope, decidedBy: "person" };
  return {
    total: { count: durations.count(), filter },
    medianSeconds: await durations.percentile(50),
    p90Seconds: await durations.percentile(90),
    bands: bandsOf(ANSWER_TIME_BANDS, await period.sums("band"), (least, under) => ({
      ...filter,
      ...(least > 0 && { minSeconds: String(least) }),
      ...(under !== undefined && { maxSeconds: String(under) }),
    })),
  };
}

/** Ages change by the second, so these are counted from the rows. */
export async function waitingPanel(
  { store: { reader }, span }: Period,
  { project = "" }: Filter,
  now: string,
): Promise<Dashboard["waiting"]> {
  const oldestFirst = AGES.toReversed().map(
    ([, least]) => Prisma.sql`WHEN "createdAt" <= ${secondsAfter(now, -least)} THEN ${Prisma.raw(String(least))}`,
  );
  const rows = await reader.$queryRaw<{ least: number | bigint; count: number | bigint; oldestAt: string }[]>`
    SELECT CASE ${Prisma.join(oldestFirst, " ")} ELSE 0 END AS "least", COUNT(*) AS "count", MIN("createdAt") AS "oldestAt"
    FROM "Decision" WHERE "status" = 'pending' AND ${inProjects(span.projects)} GROUP BY 1 ORDER BY 1 DESC`;
  const counts = rows.map(({ least, count }) => ({ key: Number(least), count: Number(count) }));
  const filter = { ...(project && { project }), status: "pending" };
  const justAfter = (time: string): string => new Date(Date.parse(time) + 1).toISOString();
  return {
    total: { count: counts.reduce((sum, { count }) => sum + count, 0), filter },
    oldestAt: rows[0]?.oldestAt ?? null,
    byAge: bandsOf(AGES, counts, (least, under) => ({
      ...filter,
      ...(under !== undefined && { from: justAfter(secondsAfter(now, -under)) }),
      ...(least > 0 && { to: secondsAfter(now, -least) }),
    })),
  };
}
