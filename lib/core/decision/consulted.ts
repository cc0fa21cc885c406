// What the judge and the planner consulted, as an event holds it. Whatever has a version of its own in the record is
// only named, and what is empty or had no bearing is left out, so that an event does not grow with the settings.
import type { EventData } from "@/lib/contract/events/catalogue";
import { GROUP_PREFIX } from "@/lib/contract/policy";
import { isRoutine } from "@/lib/core/actions/effects";
import { chargeFor, hasBudget } from "@/lib/core/policy/budgets";
import { keyOfRule } from "@/lib/core/policy/in-force";
import { spentRules } from "@/lib/core/policy/waivers";
import type { JudgeContext, JudgeInput, Ruling } from "@/lib/core/policy/types";
import type { QuestionContext } from "@/lib/core/questions/types";
import { grantsConsulted } from "@/lib/core/policy/scopes/coverage";
import { neversMatching } from "@/lib/core/policy/scopes/nevers";

export type RecordedJudgeContext = EventData<"decision.assessed">["judgeContext"];
type RecordedQuestionContext = EventData<"decision.created">["questionContext"];

export type NamedSkill = Omit<NonNullable<QuestionContext["skill"]>, "definition">;
/** As a decision's state holds it. */
export type KeptQuestionContext = Omit<QuestionContext, "skill"> & { skill: NamedSkill | null };

export function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

/** The total of each budget that is too far spent for this request. With any less, the verdict would be the same. */
function overspent(input: JudgeInput): RecordedJudgeContext["spent"] {
  const totals = input.context.policy.rules.filter(hasBudget).flatMap((rule) => {
    const charging = chargeFor(rule, input);
    return "spent" in charging ? [[keyOfRule(rule), { "": charging.spent }]] : [];
  });
  return totals.length > 0 ? Object.fromEntries(totals) : undefined;
}

export function recordJudgeContext(input: JudgeInput, { verdict, gate }: Ruling): RecordedJudgeContext {
  const { judgeVersion, agent, policyVersion, grants, ruleUses, failedLastTime, historicalSuccess } = input.context;
  // Daily limits decide only whether a risk is waived.
  const hasRisk = !verdict.effects.every(isRoutine);
  const named = grantsConsulted(grants, input).map(({ id, key, by, scope }) => ({ id, key, by, scope }));
  const spent = hasRisk
    ? spentRules(input)
        .map(keyOfRule)
        .map((key): [string, number] => [key, ruleUses[key] ?? 0])
    : [];
  const namesAnAgent = input.context.policy.rules.some(({ match }) => match.agent !== undefined);
  const approvers = gate?.named?.flat();
  return {
    judgeVersion,
    agent: namesAnAgent ? agent : { name: agent.name, trusted: agent.trusted },
    project: input.context.project,
    policyVersion,
    organisationVersion: input.context.organisationVersion,
    groups: approvers && input.context.groups?.filter(({ name }) => approvers.includes(GROUP_PREFIX + name)),
    requesterId: gate?.barred,
    spent: hasRisk ? overspent(input) : undefined,
    grants: unlessEmpty(named),
    nevers: unlessEmpty(neversMatching(input.context.nevers, input)),
    ruleUses: spent.length > 0 ? Object.fromEntries(spent) : undefined,
    failedLastTime: failedLastTime || undefined,
    historicalSuccess: historicalSuccess ?? undefined,
    steering: input.context.steering,
  };
}

function nameOf({ name, version, byAdmin, inProject, byUntrusted }: NamedSkill): NamedSkill {
  return { name, version, byAdmin, ...(inProject && { inProject }), byUntrusted };
}

export function recordQuestionContext({
  skill,
  history,
  carried,
  retry,
  shared,
}: QuestionContext): RecordedQuestionContext {
  if (!skill && !retry && !shared && history.length + carried.length === 0) return undefined;
  return {
    skill: skill ? nameOf(skill) : undefined,
    history: unlessEmpty(history),
    carried: unlessEmpty(carried),
    retry: retry ?? undefined,
    shared,
  };
}

export function keepQuestionContext(recorded: RecordedQuestionContext = {}): KeptQuestionContext {
  const { skill, history = [], carried = [], retry = null, shared } = recorded;
  return { skill: skill ? nameOf(skill) : null, history, carried, retry, shared };
}

/** Without its definition a skill's effects would go unseen, so that is an error and not a request with no skill. */
export function wholeQuestionContext(
  { skill, history, carried, retry, shared }: KeptQuestionContext,
  { skillDefinition: definition }: Pick<JudgeContext, "skillDefinition">,
): QuestionContext {
  if (!skill) return { skill, history, carried, retry, shared };
  if (!definition) throw new Error(`The definition of the skill ${skill.name} was not gathered`);
  return { skill: { ...skill, definition }, history, carried, retry, shared };
}
