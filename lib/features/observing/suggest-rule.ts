import type { ObservedKind } from "@/lib/contract/observing";
import type { Rule } from "@/lib/contract/policy";
import { judgeInputFor } from "@/lib/core/decision/assess";
import type { DecisionState } from "@/lib/core/decision/state";
import { judge } from "@/lib/core/policy";
import type { JudgeContext } from "@/lib/core/policy/types";
import { draftSafeRule } from "@/lib/core/record/draft-rule";
import { judgeContextOf } from "@/lib/features/decisions/judge-context";
import { skillDefinitionOf } from "@/lib/features/skills/skill-version";
import type { App } from "@/lib/http/app";
import type { Pacer } from "@/lib/record/pacer";

/** One call shows no habit. */
const FEWEST_SPARED = 2;

function goesThrough(state: DecisionState, context: JudgeContext, ...added: Rule[]): boolean {
  const policy = { ...context.policy, rules: [...context.policy.rules, ...added] };
  return judge(judgeInputFor(state, { ...context, policy })).verdict.kind === "EXEC_AUTO";
}

/** What is in force today for its agent, in any run. */
async function contextOfAgent(app: App, state: DecisionState): Promise<JudgeContext> {
  const context = await judgeContextOf(app, { ...state, request: { ...state.request, runId: undefined } });
  return { ...context, failedLastTime: false };
}

/** Judges a kind's calls again, with and without a rule for them. One that a stricter rule overrides spares none. */
export async function suggestRule(
  app: App,
  states: DecisionState[],
  pacer: Pacer,
): Promise<Pick<ObservedKind, "examined" | "allowedNow" | "suggestion">> {
  const contexts = new Map<string, JudgeContext>();
  // A draft names one agent, so each name has its own.
  const drafts = new Map<string, { rule: Rule; spares: number }>();
  let allowedNow = 0;
  for (const state of states) {
    await pacer.pauseIfDue();
    const ofAgent = contexts.get(state.agent.id) ?? (await contextOfAgent(app, state));
    contexts.set(state.agent.id, ofAgent);
    const context = { ...ofAgent, skillDefinition: await skillDefinitionOf(app.store, state) };
    if (goesThrough(state, context)) {
      allowedNow++;
      continue;
    }
    const draft = drafts.get(context.agent.name);
    const rule = draft?.rule ?? draftSafeRule(app.store.directory.latest.asNamedNow(state));
    if (rule && goesThrough(state, context, rule))
      drafts.set(context.agent.name, { rule, spares: (draft?.spares ?? 0) + 1 });
  }
  const [best] = [...drafts.values()]
    .filter(({ spares }) => spares >= FEWEST_SPARED)
    .sort((a, b) => b.spares - a.spares);
  return { examined: states.length, allowedNow, suggestion: best ?? null };
}
