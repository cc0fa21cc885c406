import { ALWAYS_APPROVED_FROM, type Dashboard } from "@/lib/contract/dashboard";
import { cardKindOf } from "@/lib/core/record/card-kind";
import { draftRuleForKind } from "@/lib/core/record/draft-rule";
import { shorten } from "@/lib/core/shorten";
import { currentlyInForce } from "@/lib/features/policy/policies";
import type { App } from "@/lib/http/app";
import { Prisma } from "@/lib/record/generated/sqlite/client";
import { eachState } from "@/lib/record/state-groups";
import type { Period } from "./period";
import type { Filter } from "./tally";

const SHOWN = 8;
const SUBJECT_LENGTH = 120;
const ASKED_BY_AGENT = ["always-ask", "low-confidence"];

interface KindTotals {
  kind: string;
  project: string;
  lastDay: string;
  approved: number;
  denied: number;
  seconds: number;
}

async function findAlwaysApproved(period: Period): Promise<KindTotals[]> {
  const kinds = new Map<string, KindTotals>();
  for (const { of: project, key, count, lastDay } of await period.sums("kind", "project")) {
    const [kind, measure] = key;
    const name = `${kind} ${project}`;
    const totals = kinds.get(name) ?? { kind, project, lastDay, approved: 0, denied: 0, seconds: 0 };
    kinds.set(name, totals);
    totals[measure] += count;
    if (lastDay > totals.lastDay) totals.lastDay = lastDay;
  }
  return [...kinds.values()]
    .filter(({ approved, denied }) => denied === 0 && approved >= ALWAYS_APPROVED_FROM)
    .sort((a, b) => b.approved - a.approved || b.seconds - a.seconds || a.kind.localeCompare(b.kind))
    .slice(0, SHOWN);
}

/** The sums hold no text, so each kind is described by its latest card. */
export async function alwaysApprovedPanel(
  app: App,
  period: Period,
  scope: Filter,
): Promise<Dashboard["alwaysApproved"]> {
  const latest = new Map<string, KindTotals>();
  for (const totals of await findAlwaysApproved(period)) {
    const id = await period.findLatest(totals.lastDay, totals.project, Prisma.sql`"cardKind" = ${totals.kind}`);
    if (id) latest.set(id, totals);
  }

  const shown: Dashboard["alwaysApproved"] = [];
  const rows = [...latest.keys()].map((id) => ({ id }));
  for await (const state of eachState(app.store.reader, rows)) {
    const [totals, kind] = [latest.get(state.id), cardKindOf(state)];
    if (!totals || !kind || state.erasure) continue;
    const { project } = state;
    const { policy } = await currentlyInForce(app, project);
    const isRule = policy.rules.some(({ id, then }) => id === kind.rule && then !== "allow");
    shown.push({
      subject: shorten(kind.subject, SUBJECT_LENGTH),
      code: kind.finding?.code ?? null,
      reason: kind.finding?.sentence ?? state.assessment.verdict.message,
      project,
      approved: { count: totals.approved, filter: { ...scope, project, kind: totals.kind } },
      waitedSeconds: totals.seconds,
      askedBy: isRule ? "rule" : ASKED_BY_AGENT.includes(kind.rule) ? "agent" : "judge",
      rule: kind.rule,
      draft: draftRuleForKind(state, kind),
    });
  }
  return shown;
}
