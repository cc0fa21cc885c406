import type { Dashboard, Figure } from "@/lib/contract/dashboard";
import { STATUSES } from "@/lib/contract/decision";
import { NO_OWNER, type ShownOwner } from "@/lib/contract/owner";
import { RISK_LEVELS } from "@/lib/contract/verdict";
import { showOwner } from "@/lib/core/actor";
import { isObservedRow } from "@/lib/record/observed";
import { findOwners } from "@/lib/record/owners";
import type { SumKeys } from "@/lib/record/sums/sums";
import type { Period } from "./period";
import { busiestFirst, eachOf, type Filter, Tally } from "./tally";

type Unit = Dashboard["volume"]["unit"];
type Split = Pick<Dashboard, "total" | "cards" | "byStatus" | "byRisk">;

const DAY_MS = 86_400_000;
const START_OF_TIME = "0000-01-01T00:00:00.000Z";
/** How much of a timestamp names its period. */
const PREFIX_LENGTHS: Record<Unit, number> = { hour: 13, day: 10, month: 7 };
const SHARES = {
  total: {},
  automatic: { decidedBy: "rule" },
  cards: { card: "true" },
  denied: { status: "denied" },
  failed: { outcome: "failed" },
};

function startOf(time: string, unit: Unit): string {
  return time.slice(0, PREFIX_LENGTHS[unit]) + START_OF_TIME.slice(PREFIX_LENGTHS[unit]);
}

function nextStart(start: string, unit: Unit): Date {
  const next = new Date(start);
  if (unit === "month") next.setUTCMonth(next.getUTCMonth() + 1);
  else next.setUTCHours(next.getUTCHours() + (unit === "day" ? 24 : 1));
  return next;
}

function splitOf(figure: (filter: Filter) => Figure): Split {
  return {
    total: figure({}),
    cards: figure(SHARES.cards),
    byStatus: eachOf(STATUSES, (status) => figure({ status })),
    byRisk: eachOf(RISK_LEVELS, (risk) => figure({ risk })),
  };
}

function cardTraits(decidedBy: string | null): Filter[] {
  return decidedBy === "rule" ? [] : [SHARES.cards];
}

/** The keys by agent and by hour differ only in what comes first. */
function addSplit(tally: Tally, [, status, risk, decidedBy]: SumKeys["volume" | "hour"], count: number): void {
  for (const filter of [{}, { status }, { risk }, ...cardTraits(decidedBy)] as Filter[]) tally.add(filter, count);
}

/** By the start of each hour, day or month that has a decision. */
async function talliesBy(unit: Unit, period: Period): Promise<Map<string, Tally>> {
  const tallies = new Map<string, Tally>();
  const sums = await period.sums(unit === "hour" ? "hour" : "volume", "day");
  for (const { of: day, key, count } of sums) {
    const [hour, status, , decidedBy] = key;
    if (isObservedRow(status, decidedBy)) continue;
    const start = startOf(unit === "hour" ? `${day}T${hour}` : day, unit);
    const tally = tallies.get(start) ?? new Tally({});
    tallies.set(start, tally);
    addSplit(tally, key, count);
  }
  return tallies;
}

async function periodsOf(period: Period, scope: Filter, days: string[], now: string): Promise<Dashboard["volume"]> {
  const [firstDay, lastDay] = [days[0], days.at(-1)];
  if (firstDay === undefined || lastDay === undefined) return { unit: "day", periods: [] };
  const hoursOf = async (day: string): Promise<string[]> =>
    (await period.sums("hour", "day", day)).map(({ key: [hour] }) => startOf(`${day}T${hour}`, "hour")).sort();
  const firstHour = (await hoursOf(firstDay))[0] ?? now;
  const lastHour = (await hoursOf(lastDay)).at(-1) ?? now;
  const last = [scope.to && scope.to < now ? scope.to : now, lastHour].sort()[1] ?? now;
  const daysSince = (time: string): number => (Date.parse(last) - Date.parse(time)) / DAY_MS;
  // Empty periods before the first decision are drawn, unless the dates reach back further than a chart can show.
  const first = scope.from && daysSince(scope.from) <= 366 ? scope.from : firstHour;
  const unit = daysSince(first) <= 2 ? "hour" : daysSince(first) <= 92 ? "day" : "month";

  const tallies = await talliesBy(unit, period);
  const periods: Dashboard["volume"]["periods"] = [];
  for (let start = startOf(first, unit); start <= last; start = nextStart(start, unit).toISOString()) {
    const end = new Date(nextStart(start, unit).getTime() - 1).toISOString();
    const dates = {
      from: scope.from && scope.from > start ? scope.from : start,
      to: scope.to && scope.to < end ? scope.to : end,
    };
    const figure = (filter: Filter): Figure => ({
      count: tallies.get(start)?.figure(filter).count ?? 0,
      filter: { ...scope, ...dates, ...filter },
    });
    periods.push({ start, ...splitOf(figure) });
  }
  return { unit, periods };
}

export async function countObserved(period: Period): Promise<number> {
  const observed = (await period.sums("volume")).filter(({ key: [, status, , by] }) => isObservedRow(status, by));
  return observed.reduce((total, { count }) => total + count, 0);
}

/** How many decisions there were: in all, over time and by agent. */
export async function volumePanel(
  period: Period,
  scope: Filter,
  days: string[],
  now: string,
): Promise<Split & Pick<Dashboard, "automatic" | "failed" | "volume" | "agents">> {
  const all = new Tally(scope);
  const agents = new Map<string, { agent: string; owner: ShownOwner; project: string; who: Filter }>();
  const directory = await period.store.directory.read();
  const sums = await period.sums("volume", "project");
  const owners = await findOwners(
    period.store.reader,
    sums.flatMap(({ key }) => key[5] ?? []),
  );
  for (const { of: project, key, count } of sums) {
    const [name, status, , decidedBy, outcome, ownedAgentId = ""] = key;
    const agent = directory.namesOf({ id: ownedAgentId || directory.sharedAgentId(project, name), name }).name;
    const owner = showOwner(owners.get(ownedAgentId));
    const who = { agent, project, ...(owners.size > 0 && { owner: owner?.email ?? NO_OWNER }) };
    if (isObservedRow(status, decidedBy)) continue;
    agents.set(`${project} ${agent} ${ownedAgentId}`, { agent, owner, project, who });
    addSplit(all, key, count);
    const traits: Filter[] = [{ decidedBy: decidedBy ?? "" }, { outcome: outcome ?? "" }];
    for (const trait of traits) all.add(trait, count);
    for (const trait of [{}, { status }, ...traits, ...cardTraits(decidedBy)] as Filter[])
      all.add({ ...who, ...trait }, count);
  }

  return {
    ...splitOf((filter) => all.figure(filter)),
    automatic: all.figure(SHARES.automatic),
    failed: all.figure(SHARES.failed),
    volume: await periodsOf(period, scope, days, now),
    agents: busiestFirst(
      [...agents.values()].map(({ who, ...names }) => ({
        ...names,
        ...eachOf(["total", "automatic", "cards", "denied", "failed"], (share) =>
          all.figure({ ...who, ...SHARES[share] }),
        ),
      })),
    ),
  };
}
