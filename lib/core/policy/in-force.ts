import type { Decider } from "@/lib/contract/decision";
import type { Policy, Rule } from "@/lib/contract/policy";
import { matchesGlob } from "@/lib/core/actions/glob";
import type { PolicyInForce, RuleInForce } from "./types";

export function appliesIn(project: string, { match }: Rule): boolean {
  return match.project === undefined || matchesGlob(match.project.toLowerCase(), project);
}

/** Rules only add up, and the strictest wins, so a project cannot loosen what the organisation says. */
export function policyInForce(project: string, policy: Policy, organisationRules: Rule[] = []): PolicyInForce {
  const all = [...organisationRules.map((rule): RuleInForce => ({ ...rule, organisation: true })), ...policy.rules];
  const rules = all.filter((rule) => appliesIn(project, rule)).map(({ examples: _examples, ...rule }) => rule);
  return { ...policy, rules };
}

type Named = Pick<RuleInForce, "id" | "organisation">;

/** Tells apart two rules of one id. An id is one line, so no project's rule can have the key of the organisation's. */
export function keyOfRule({ id, organisation }: Named): string {
  return organisation ? `organisation\n${id}` : id;
}

export function nameOfRule({ id, organisation }: Named): string {
  return organisation ? `${id} (organisation)` : id;
}

export function ruleAsDecider(rule: Named): Decider {
  return { kind: "rule", id: rule.id, name: nameOfRule(rule), ...(rule.organisation && { organisation: true }) };
}
