import type { Decider } from "@/lib/contract/decision";
import { DEFAULT_POLICY } from "@/lib/contract/policy";
import type { RecordedJudgeContext } from "@/lib/core/decision/consulted";
import type { DecisionEvent } from "@/lib/core/decision/events";
import { hasBudget, withUses } from "@/lib/core/policy/budgets";
import { keyOfRule, rulesOfBoth } from "@/lib/core/policy/in-force";
import type { JudgeContext, RuleInForce } from "@/lib/core/policy/types";
import { organisationReference, policyReference } from "@/lib/core/record/definitions";
import { dayBefore } from "@/lib/core/time";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import type { DecisionChange } from "@/lib/record/decisions";
import { WriteConflict } from "@/lib/record/errors";
import type { DecisionTable } from "@/lib/record/projections/projection";
import type { Store } from "@/lib/record/store";
import { spendBudget } from "./budget-uses";
import { currentlyInForce, holderOf } from "./policies";

type NamedPolicy = Pick<RecordedJudgeContext, "policy" | "policyVersion" | "organisationVersion">;

/** Who approved, and when. An erasure keeps both. */
function approvalIn(events: DecisionEvent[]): { at: string; decidedBy: Decider[] } {
  for (const { type, at, data } of events) {
    if (type === "decision.approved") return { at, decidedBy: data.decidedBy };
    if (type === "decision.erased" && data.status === "approved")
      return { at: data.settledAt, decidedBy: data.decidedBy };
  }
  return { at: "", decidedBy: [] };
}

/** The rules with a daily limit by which these events approve a decision. */
function limitedRulesUsed(events: DecisionEvent[], rules: RuleInForce[]): RuleInForce[] {
  const used = approvalIn(events).decidedBy.map(keyOfRule);
  return rules.filter((rule) => rule.maxPerDay !== undefined && used.includes(keyOfRule(rule)));
}

/** How these events were last judged, if they go on to approve a decision by a rule of either policy. */
function waivingContext(events: DecisionEvent[]): NamedPolicy | undefined {
  const { decidedBy } = approvalIn(events);
  if (!decidedBy.some(({ kind, id }) => kind === "rule" && id !== "routine")) return undefined;
  if (events[0]?.type === "decision.erased") return events[0].data;
  const judged = events.findLast((event) => event.type === "decision.created" || event.type === "decision.assessed");
  return judged?.data.judgeContext;
}

/** Version 0 has no event, and no rules. */
async function rulesNamed({ definitions }: Store, project: string, named: NamedPolicy): Promise<RuleInForce[]> {
  const { policy: copy, policyVersion, organisationVersion } = named;
  const own = copy || policyVersion === 0 ? undefined : await definitions.find(policyReference(project, policyVersion));
  const shared = organisationVersion ? await definitions.find(organisationReference(organisationVersion)) : undefined;
  return rulesOfBoth(copy ?? own?.definition.policy ?? DEFAULT_POLICY, shared?.definition.rules);
}

export async function countRuleUses(
  { store }: App,
  project: string,
  rules: RuleInForce[],
): Promise<Record<string, number>> {
  const limited = rules.filter(({ maxPerDay }) => maxPerDay !== undefined);
  if (limited.length === 0) return {};
  const stored = await store.reader.ruleUse.groupBy({
    by: ["ruleId"],
    where: {
      project: { in: [...new Set(limited.map((rule) => holderOf(rule, project)))] },
      ruleId: { in: limited.map(keyOfRule) },
      at: { gt: dayBefore(new Date().toISOString()) },
    },
    _count: true,
  });
  return Object.fromEntries(stored.map(({ ruleId, _count }) => [ruleId, _count]));
}

/** Adds the uses of changes that will commit together with the one being judged, which no query can see yet. */
export function withUsesOf(earlier: DecisionChange[], context: JudgeContext): JudgeContext {
  return withUses(
    context,
    earlier.flatMap(({ events }) => approvalIn(events).decidedBy),
  );
}

/** Counts again inside the transaction. Of two requests that both saw the last use free, the second is judged afresh. */
export async function spendRuleUses(
  app: App,
  { tx }: Commit,
  { events, state: { id: decisionId, project } }: DecisionChange,
): Promise<void> {
  const judged = waivingContext(events);
  if (!judged) return;
  const current = await currentlyInForce(app, project);
  // Nearly always it is the one in force, which spares the commit a search of the chain.
  const isCurrent =
    current.policyVersion === judged.policyVersion && current.organisationVersion === judged.organisationVersion;
  const rules = isCurrent ? current.policy.rules : await rulesNamed(app.store, project, judged);
  const { at, decidedBy } = approvalIn(events);
  for (const rule of limitedRulesUsed(events, rules)) {
    const counted = { project: holderOf(rule, project), ruleId: keyOfRule(rule) };
    await tx.ruleUse.deleteMany({ where: { ...counted, at: { lte: dayBefore(at) } } });
    if ((await tx.ruleUse.count({ where: counted })) >= (rule.maxPerDay ?? Infinity)) throw new WriteConflict();
    await tx.ruleUse.createMany({ data: [{ decisionId, ...counted, at }] });
  }
  for (const rule of rules.filter(hasBudget)) {
    const charge = decidedBy.find((by) => keyOfRule(by) === keyOfRule(rule))?.charge;
    if (charge) await spendBudget(tx, { rule, rules, project }, decisionId, at, charge);
  }
}

export const RULE_USE_ROWS: DecisionTable<"RuleUse"> = {
  model: "RuleUse",
  key: ["decisionId", "ruleId"],
  link: "decisionId",
  rowsOf: async ({ events, state: { id: decisionId, project } }, store) => {
    const judged = waivingContext(events);
    const used = judged ? limitedRulesUsed(events, await rulesNamed(store, project, judged)) : [];
    const { at } = approvalIn(events);
    return used.map((rule) => ({ decisionId, ruleId: keyOfRule(rule), project: holderOf(rule, project), at }));
  },
  counts: ({ at = "" }, now) => at > dayBefore(now),
};
