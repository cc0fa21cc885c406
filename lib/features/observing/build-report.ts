import {
  OBSERVING_DAYS,
  type ObservedKind,
  type ObservingFilter,
  type ObservingReport,
} from "@/lib/contract/observing";
import { type Person, showOwner } from "@/lib/core/actor";
import { DAY_SECONDS, secondsAfter } from "@/lib/core/time";
import { findAgents, hasLiveKey } from "@/lib/features/agents/queries";
import { currentlyInForce } from "@/lib/features/policy/policies";
import type { App } from "@/lib/http/app";
import { findObservedAgents } from "@/lib/record/observed";
import { Pacer } from "@/lib/record/pacer";
import { spanOfDay } from "@/lib/record/sums/count-rows";
import { dayOf } from "@/lib/record/sums/sums";
import { describeKind } from "./describe-kind";
import { observedSince, stillObservedAt } from "./queries";
import { ObservedTally } from "./tally";

const KINDS_SHOWN = 20;

async function hasLimitedRule(app: App, projects: string[]): Promise<boolean> {
  for (const project of new Set(projects)) {
    const { rules } = (await currentlyInForce(app, project)).policy;
    if (rules.some(({ maxPerDay, budget }) => maxPerDay !== undefined || budget !== undefined)) return true;
  }
  return false;
}

export async function buildReport(
  app: App,
  person: Person,
  { project, days = OBSERVING_DAYS.usual }: ObservingFilter,
  abandoned: AbortSignal,
): Promise<ObservingReport> {
  const { reader, feed } = app.store;
  const { from } = spanOfDay(dayOf(secondsAfter(new Date().toISOString(), (1 - days) * DAY_SECONDS)));
  const pacer = new Pacer(feed, abandoned);
  const observed = new Set(await findObservedAgents(reader, person));
  const agents = (await findAgents(reader, { project })).filter(({ id }) => observed.has(id));

  const tally = new ObservedTally();
  const observers: ObservingReport["observers"] = [];
  for (const agent of agents) {
    for await (const rows of observedSince(reader, agent.id, from, feed.seq)) {
      for (const row of rows) tally.add(agent, row);
      await pacer.pauseIfDue();
    }
    const lastAt = await stillObservedAt(reader, agent.id);
    if (lastAt && (await hasLiveKey(reader, agent.id)))
      observers.push({
        id: agent.id,
        agent: agent.name,
        owner: showOwner(agent.owner),
        project: agent.project,
        lastAt,
      });
  }

  const { total, people, kinds: tallies } = tally;
  const kinds: ObservedKind[] = [];
  for (const one of tallies.slice(0, KINDS_SHOWN)) {
    const kind = await describeKind(app, one, pacer);
    if (kind) kinds.push(kind);
  }
  const hasLimits = await hasLimitedRule(
    app,
    agents.map((agent) => agent.project),
  );
  const otherKinds = tallies.length - kinds.length;
  return { from, total, hasLimits, days: tally.days, people, kinds, otherKinds, observers };
}
