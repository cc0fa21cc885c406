import type { Charge, Decider } from "@/lib/contract/decision";
import type { Json } from "@/lib/contract/json";
import { MASK } from "@/lib/contract/mask";
import type { Budget, Rule } from "@/lib/contract/policy";
import { digest } from "@/lib/core/record/chain";
import { foldCase, soleValueAt } from "./conditions";
import { modelSaysMore } from "./evidence";
import { keyOfRule, nameOfRule } from "./in-force";
import type { JudgeContext, JudgeInput, RuleInForce } from "./types";

/** Amounts are added up as whole millionths, so that a sum is exact. */
const MILLION = 1_000_000;
const DIGEST_LENGTH = 16;

export type BudgetedRule = RuleInForce & { budget: Budget };

export function hasBudget(rule: RuleInForce): rule is BudgetedRule {
  return rule.budget !== undefined;
}

/** An amount is rounded up, so that no number of tiny ones is free. */
export function millionthsOf(amount: number, round = Math.ceil): number {
  return round(Number((amount * MILLION).toPrecision(15)));
}

export function hasRoom({ max }: Budget, spent: number, amount: number): boolean {
  return spent + millionthsOf(amount) <= millionthsOf(max, Math.floor);
}

export function shapeOf({ match, budget: { sum, per } }: Pick<Rule, "match"> & { budget: Budget }): string {
  return digest({ match, sum, per }).slice(0, DIGEST_LENGTH);
}

/** Spellings that a tool may take for one customer are one here. To join two by mistake only asks sooner. */
export function digestOfPer(value: Json | undefined): string | undefined {
  if (value === undefined || typeof value === "object" || String(value).includes(MASK)) return undefined;
  const text = foldCase(String(value).toWellFormed().normalize("NFKC")).replace(
    /[\p{White_Space}\p{Cc}\p{Default_Ignorable_Code_Point}]/gu,
    "",
  );
  if (text === "") return undefined;
  return digest({ per: Number.isFinite(Number(text)) ? Number(text) : text }).slice(0, DIGEST_LENGTH);
}

/** As with a condition, a parameter counts only if the action's own argument of that name says the same. */
function valueFor(path: string, judged: JudgeInput): Json | undefined {
  const input = judged.request.action?.input ?? {};
  const value = soleValueAt({ input, parameters: modelSaysMore(judged) ? {} : judged.parameters }, path);
  if (path.startsWith("input.") || Object.keys(input).length === 0) return value;
  return soleValueAt({ parameters: input }, path) === value ? value : undefined;
}

function spentOn(rule: RuleInForce, { spent }: JudgeContext, per?: string): number {
  const totals = spent && Object.hasOwn(spent, keyOfRule(rule)) ? spent[keyOfRule(rule)] : undefined;
  return (totals?.[""] ?? 0) + (per === undefined ? 0 : (totals?.[per] ?? 0));
}

export type Charging = { charge: Charge; cause?: undefined } | { cause: string; spent?: number };

function formatAmount(amount: number): string {
  return amount.toLocaleString("en", { maximumFractionDigits: 6 });
}

function lastKeyOf(path: string): string {
  return path.slice(path.indexOf(".") + 1);
}

/** What a request would take of a rule's budget, or else why it cannot. */
export function chargeFor(rule: BudgetedRule, input: JudgeInput): Charging {
  const { sum, per: path, max } = rule.budget;
  const each = path === undefined ? "" : ` for each ${lastKeyOf(path)}`;
  const terms = `The rule ${nameOfRule(rule)} lets ${lastKeyOf(sum)} add up to ${formatAmount(max)} in 24 hours${each}`;
  const amount = valueFor(sum, input);
  if (typeof amount !== "number" || !Number.isFinite(amount) || amount < 0)
    return { cause: `${terms}, and here ${lastKeyOf(sum)} is not one number of zero or more.` };
  const per = path === undefined ? undefined : digestOfPer(valueFor(path, input));
  if (path !== undefined && per === undefined) return { cause: `${terms}, and this does not name exactly one.` };
  if (!hasRoom(rule.budget, 0, amount)) return { cause: `${terms}, and this alone is more.` };
  const spent = spentOn(rule, input.context, per);
  if (!hasRoom(rule.budget, spent, amount))
    return {
      cause: `${terms}. ${formatAmount(spent / MILLION)} is used, and this adds ${formatAmount(amount)}.`,
      spent,
    };
  return { charge: { amount, shape: shapeOf(rule), ...(path && per && { per: { path, digest: per } }) } };
}

/** The context once these rules have each let one more request through. */
export function withUses(context: JudgeContext, deciders: Decider[]): JudgeContext {
  const uses = new Map(Object.entries(context.ruleUses));
  const spent = new Map(Object.entries(context.spent ?? {}).map(([key, totals]) => [key, { ...totals }]));
  for (const decider of deciders.filter(({ kind }) => kind === "rule")) {
    const key = keyOfRule(decider);
    uses.set(key, (uses.get(key) ?? 0) + 1);
    if (!decider.charge) continue;
    const [totals, per] = [spent.get(key) ?? {}, decider.charge.per?.digest ?? ""];
    totals[per] = (totals[per] ?? 0) + millionthsOf(decider.charge.amount);
    spent.set(key, totals);
  }
  return { ...context, ruleUses: Object.fromEntries(uses), spent: Object.fromEntries(spent) };
}
