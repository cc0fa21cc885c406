import type { Decider } from "@/lib/contract/decision";
import type { ObservedKind } from "@/lib/contract/observing";
import type { Rule } from "@/lib/contract/policy";
import { judgeInputFor } from "@/lib/core/decision/assess";
import type { DecisionState } from "@/lib/core/decision/state";
import { judge } from "@/lib/core/policy";
import { withUses } from "@/lib/core/policy/budgets";
import type { JudgeContext } from "@/lib/core/policy/types";
import { draftSafeRule } from "@/lib/core/record/draft-rule";
import { dayBefore } from "@/lib/core/time";
import { judgeContextOf } from "@/lib/features/decisions/judge-context";
import { skillDefinitionOf } from "@/lib/features/skills/skill-version";
import type { App } from "@/lib/http/app";
import type { Pacer } from "@/lib/record/pacer";

/** One call shows no habit. */
const FEWEST_SPARED = 2;

/** The rules by which it goes through, which may be none. Undefined if it does not. */
function letThroughBy(state: DecisionState, context: JudgeContext, ...added: Rule[]): Decider[] | undefined {
  const policy = { ...context.policy, rules: [...context.policy.rules, ...added] };
  const { verdict, decidedBy } = judge(judgeInputFor(state, { ...context, policy }));
  return verdict.kind === "EXEC_AUTO" ? decidedBy : undefined;
}

/** What is in force today for its agent, in any run, with no limit used up. */
async function contextOfAgent(app: App, state: DecisionState): Promise<JudgeContext> {
  const context = await judgeContextOf(app, { ...state, request: { ...state.request, runId: undefined } });
  return { ...context, failedLastTime: false, ruleUses: {}, spent: {} };
}

/**
 * Judges a kind's calls again, newest first, with and without a rule for them. One that a stricter rule overrides spares
 * none, and none is drafted to get past a daily limit or a budget.
 */
export async function suggestRule(
  app: App,
  states: DecisionState[],
  pacer: Pacer,
): Promise<Pick<ObservedKind, "examined" | "allowedNow" | "suggestion">> {
  const contexts = new Map<string, JudgeContext>();
  // A draft names one agent, so each name has its own.
  const drafts = new Map<string, { rule: Rule; spares: number }>();
  const allowed: { at: string; by: Decider[] }[] = [];
  for (const state of states) {
    await pacer.pauseIfDue();
    const ofAgent = contexts.get(state.agent.id) ?? (await contextOfAgent(app, state));
    contexts.set(state.agent.id, ofAgent);
    const context = { ...ofAgent, skillDefinition: await skillDefinitionOf(app.store, state) };
    if (letThroughBy(state, context)) {
      const uses = allowed.flatMap(({ at, by }) => (dayBefore(at) < state.createdAt ? by : []));
      const by = letThroughBy(state, withUses(context, uses));
      if (by) allowed.push({ at: state.createdAt, by });
      continue;
    }
    const draft = drafts.get(context.agent.name);
    const rule = draft?.rule ?? draftSafeRule(app.store.directory.latest.asNamedNow(state));
    if (rule && letThroughBy(state, context, rule))
      drafts.set(context.agent.name, { rule, spares: (draft?.spares ?? 0) + 1 });
  }
  const [best] = [...drafts.values()]
    .filter(({ spares }) => spares >= FEWEST_SPARED)
    .sort((a, b) => b.spares - a.spares);
  return { examined: states.length, allowedNow: allowed.length, suggestion: best ?? null };
}
