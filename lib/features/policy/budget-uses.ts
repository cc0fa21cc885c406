import type { Charge, Decider } from "@/lib/contract/decision";
import type { DecisionRequest } from "@/lib/contract/request";
import { type BudgetedRule, digestOfPer, hasBudget, hasRoom, millionthsOf, shapeOf } from "@/lib/core/policy/budgets";
import { soleValueAt } from "@/lib/core/policy/conditions";
import { keyOfRule } from "@/lib/core/policy/in-force";
import type { JudgeContext, RuleInForce } from "@/lib/core/policy/types";
import { dayBefore } from "@/lib/core/time";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import type { Transaction } from "@/lib/record/database";
import { WriteConflict } from "@/lib/record/errors";
import type { DecisionTable, RowOf } from "@/lib/record/projections/projection";
import { holderOf } from "./policies";

/** One rule's budget, among the rules of a project as they stood. */
interface Account {
  rule: BudgetedRule;
  rules: RuleInForce[];
  project: string;
}

/**
 * The millionths spent in the day before `at`, as `JudgeContext.spent` has them, and with `per` only what bears on that.
 * An edit resets nothing: a rule under a new id takes over what it spent, and what was spent under another `per` path,
 * or none, counts for every value.
 */
async function totalsOf(
  client: Transaction,
  { rule, rules, project }: Account,
  at: string,
  per?: string,
): Promise<Record<string, number>> {
  const perPath = rule.budget.per ?? "";
  const inheritable = { shape: shapeOf(rule), ruleId: { notIn: rules.filter(hasBudget).map(keyOfRule) } };
  const sums = await client.budgetUse.groupBy({
    by: ["perPath", "per"],
    where: {
      project: holderOf(rule, project),
      at: { gt: dayBefore(at) },
      OR: [{ ruleId: keyOfRule(rule) }, inheritable],
      ...(per !== undefined && { NOT: { perPath, per: { not: per } } }),
    },
    _sum: { millionths: true },
  });
  const totals: Record<string, number> = {};
  for (const sum of sums) {
    const key = sum.perPath === perPath ? sum.per : "";
    totals[key] = (totals[key] ?? 0) + (sum._sum.millionths ?? 0);
  }
  return totals;
}

/** Only an input that no answer or edit will change says beforehand what it can take, and whose total that is. */
export async function countSpent(
  { store }: App,
  project: string,
  rules: RuleInForce[],
  { action, completeInput, editable }: DecisionRequest,
): Promise<JudgeContext["spent"]> {
  const isKnown = (path = ""): boolean => path.startsWith("input.") && !completeInput && !editable;
  const subject = { input: action?.input ?? {} };
  const spent: [string, Record<string, number>][] = [];
  for (const rule of rules.filter(hasBudget)) {
    const { sum, per: path = "" } = rule.budget;
    if (isKnown(sum) && soleValueAt(subject, sum) === undefined) continue;
    const per = isKnown(path) ? digestOfPer(soleValueAt(subject, path)) : undefined;
    spent.push([
      keyOfRule(rule),
      await totalsOf(store.reader, { rule, rules, project }, new Date().toISOString(), per),
    ]);
  }
  return spent.length > 0 ? Object.fromEntries(spent) : undefined;
}

function rowOf(
  decisionId: string,
  project: string,
  at: string,
  by: Pick<Decider, "id" | "organisation">,
  charge: Charge,
): RowOf<"BudgetUse"> {
  const { amount, shape, per } = charge;
  return {
    decisionId,
    ruleId: keyOfRule(by),
    project: holderOf(by, project),
    at,
    millionths: millionthsOf(amount),
    shape,
    perPath: per?.path ?? "",
    per: per?.digest ?? "",
  };
}

/** Adds up again inside the transaction. Of two requests that both saw room, the second is judged afresh. */
export async function spendBudget(
  tx: Transaction,
  account: Account,
  decisionId: string,
  at: string,
  charge: Charge,
): Promise<void> {
  const row = rowOf(decisionId, account.project, at, account.rule, charge);
  await tx.budgetUse.deleteMany({ where: { project: row.project, at: { lte: dayBefore(at) } } });
  const spent = Object.values(await totalsOf(tx, account, at, row.per)).reduce((sum, total) => sum + total, 0);
  if (!hasRoom(account.rule.budget, spent, charge.amount)) throw new WriteConflict();
  await tx.budgetUse.createMany({ data: [row] });
}

/** Whose it was is erased. A use that no longer counts is otherwise removed only by the next, and would outlast that. */
export async function forgetSpenders(_app: App, { tx }: Commit, erasedIds: string[]): Promise<void> {
  await tx.budgetUse.updateMany({ where: { decisionId: { in: erasedIds } }, data: { perPath: "", per: "" } });
  await tx.budgetUse.deleteMany({ where: { at: { lte: dayBefore(new Date().toISOString()) } } });
}

export const BUDGET_USE_ROWS: DecisionTable<"BudgetUse"> = {
  model: "BudgetUse",
  key: ["decisionId", "ruleId"],
  link: "decisionId",
  rowsOf: ({ state }) =>
    state.status === "approved"
      ? state.settlement.decidedBy.flatMap((by) =>
          by.charge ? rowOf(state.id, state.project, state.settlement.at, by, by.charge) : [],
        )
      : [],
  counts: ({ at = "" }, now) => at > dayBefore(now),
};
