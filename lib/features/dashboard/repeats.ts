import type { Dashboard } from "@/lib/contract/dashboard";
import { draftRule } from "@/lib/core/record/draft-rule";
import { type DailyRepeat, Prisma } from "@/lib/record/generated/sqlite/client";
import { eachState } from "@/lib/record/state-groups";
import type { Period } from "./period";
import type { Filter } from "./tally";

const SHOWN = 8;
const FINGERPRINTS_IN_A_QUERY = 500;

/** Its `day` is the last on which it was asked. */
type Repeat = DailyRepeat;

async function sumWholeDays(period: Period, where: Prisma.Sql, rest = Prisma.empty): Promise<Repeat[]> {
  const rows = await period.store.reader.$queryRaw<Repeat[]>`
    SELECT "fingerprint", "project", MAX("day") AS "day", SUM("total") AS "total", SUM("approved") AS "approved"
    FROM "DailyRepeat" WHERE ${period.wholeDays} AND ${where} GROUP BY 1, 2 ${rest}`;
  return rows.map((row) => ({ ...row, total: Number(row.total), approved: Number(row.approved) }));
}

/**
 * Most requests are asked once. One that never came twice in a day has at most one for each day, so when enough others
 * have that many, it need not be read.
 */
async function leadersOfWholeDays(period: Period, dayCount: number): Promise<Repeat[]> {
  const leading = Prisma.sql`ORDER BY 4 DESC, 1, 2 LIMIT ${SHOWN}`;
  const twiceInADay = Prisma.sql`"fingerprint" IN (SELECT "fingerprint" FROM "DailyRepeat" WHERE ${period.wholeDays} AND "total" > 1)`;
  const leaders = await sumWholeDays(period, twiceInADay, leading);
  return (leaders[SHOWN - 1]?.total ?? 1) >= dayCount ? leaders : sumWholeDays(period, Prisma.sql`TRUE`, leading);
}

/** The requests that people settled most often. Only one from a part of a day can overtake a leader of the whole days. */
async function findLeaders(period: Period, dayCount: number): Promise<Repeat[]> {
  const keyOf = ({ fingerprint, project }: Repeat): string => `${fingerprint} ${project}`;
  const stored = await leadersOfWholeDays(period, dayCount);
  const edges = period.edges.DailyRepeat;
  for (let at = 0; at < edges.length; at += FINGERPRINTS_IN_A_QUERY) {
    const some = edges.slice(at, at + FINGERPRINTS_IN_A_QUERY).map(({ fingerprint }) => fingerprint);
    stored.push(...(await sumWholeDays(period, Prisma.sql`"fingerprint" IN (${Prisma.join(some)})`)));
  }
  const repeats = new Map(stored.map((repeat) => [keyOf(repeat), repeat]));
  for (const edge of edges) {
    const { total = 0, approved = 0, day = "" } = repeats.get(keyOf(edge)) ?? {};
    const sums = { total: total + edge.total, approved: approved + edge.approved };
    repeats.set(keyOf(edge), { ...edge, ...sums, day: day > edge.day ? day : edge.day });
  }
  return [...repeats.values()]
    .filter(({ total }) => total > 1)
    .sort((a, b) => b.total - a.total || keyOf(a).localeCompare(keyOf(b)))
    .slice(0, SHOWN);
}

/** Each is shown as it was last asked. */
export async function repeatsPanel(period: Period, scope: Filter, dayCount: number): Promise<Dashboard["repeats"]> {
  const latest = new Map<string, Repeat>();
  for (const repeat of await findLeaders(period, dayCount)) {
    const { fingerprint, project, day } = repeat;
    const isSame = Prisma.sql`substr("fingerprint", 1, CAST(${fingerprint.length} AS INTEGER)) = ${fingerprint}`;
    const id = await period.findLatest(day, project, isSame);
    if (id) latest.set(id, repeat);
  }

  const shown: Dashboard["repeats"] = [];
  const rows = [...latest.keys()].map((id) => ({ id }));
  for await (const state of eachState(period.store.reader, rows)) {
    const { title, project, fingerprint, erasure } = state;
    const repeat = latest.get(state.id);
    if (!repeat || erasure) continue;
    const filter = { ...scope, project, fingerprint, decidedBy: "person" };
    shown.push({
      title,
      project,
      total: { count: repeat.total, filter },
      approved: { count: repeat.approved, filter: { ...filter, status: "approved" } },
      draft: draftRule(state, repeat.approved / repeat.total),
    });
  }
  return shown;
}
