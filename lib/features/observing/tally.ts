import type { WouldBe } from "@/lib/contract/observed";
import type { ObservedCounts, ObservingReport } from "@/lib/contract/observing";
import { showOwner } from "@/lib/core/actor";
import type { AgentWithOwner } from "@/lib/features/agents/queries";
import { readObservedKind } from "@/lib/record/observed";
import { dayOf } from "@/lib/record/sums/sums";
import type { ObservedRow } from "./queries";

const LATEST_OF_A_KIND = 200;

export interface KindTally {
  kind: string;
  project: string;
  counts: ObservedCounts;
  latest: Pick<ObservedRow, "seq" | "id">[];
}

function noCounts(): ObservedCounts {
  return { calls: 0, asked: 0, afterScopes: 0, denied: 0 };
}

function count(counts: ObservedCounts, wouldBe: WouldBe): void {
  counts.calls++;
  if (wouldBe === "asked" || wouldBe === "scoped") counts.asked++;
  if (wouldBe === "asked") counts.afterScopes++;
  if (wouldBe === "denied") counts.denied++;
}

function keepLatest(kind: KindTally): KindTally {
  kind.latest = kind.latest.sort((a, b) => b.seq - a.seq).slice(0, LATEST_OF_A_KIND);
  return kind;
}

/** Adds up observed calls from their rows alone. */
export class ObservedTally {
  readonly total = noCounts();
  private readonly byPerson = new Map<string, ObservingReport["people"][number]>();
  private readonly byKind = new Map<string, KindTally>();

  /** Whoever would have been asked most comes first. */
  get people(): ObservingReport["people"] {
    return [...this.byPerson.values()].sort((a, b) => b.total.asked - a.total.asked || b.total.calls - a.total.calls);
  }

  get days(): string[] {
    return [...new Set([...this.byPerson.values()].flatMap(({ byDay }) => Object.keys(byDay)))].sort();
  }

  /** The commonest first, each with its latest calls, newest first. */
  get kinds(): KindTally[] {
    return [...this.byKind.values()]
      .map(keepLatest)
      .sort((a, b) => b.counts.calls - a.counts.calls || a.kind.localeCompare(b.kind));
  }

  add({ id: agentId, name, owner, project }: AgentWithOwner, { seq, id, createdAt, cardKind }: ObservedRow): void {
    const { kind, wouldBe } = readObservedKind(cardKind);
    const who = owner?.id ?? agentId;
    const person = this.byPerson.get(who) ?? {
      owner: showOwner(owner),
      agent: owner ? null : name,
      total: noCounts(),
      byDay: {},
    };
    this.byPerson.set(who, person);
    for (const counts of [this.total, person.total, (person.byDay[dayOf(createdAt)] ??= noCounts())])
      count(counts, wouldBe);
    if (wouldBe === "allowed") return;

    const tally = this.byKind.get(`${project} ${kind}`) ?? { kind, project, counts: noCounts(), latest: [] };
    this.byKind.set(`${project} ${kind}`, tally);
    count(tally.counts, wouldBe);
    if (tally.latest.push({ seq, id }) >= 2 * LATEST_OF_A_KIND) keepLatest(tally);
  }
}
