import type { Decider } from "@/lib/contract/decision";
import type { Policy, Rule } from "@/lib/contract/policy";
import type { Names } from "@/lib/core/directory";
import { matchesRenamed } from "./names";
import type { PolicyInForce, RuleInForce } from "./types";

export function rulesOfBoth({ rules }: Policy, organisationRules: Rule[] = []): RuleInForce[] {
  return [...organisationRules.map((rule): RuleInForce => ({ ...rule, organisation: true })), ...rules];
}

export function appliesIn({ match, then }: Rule, project: Names): boolean {
  return matchesRenamed(match.project, project, then !== "allow");
}

/** Rules only add up, and the strictest wins, so a project cannot loosen what the organisation says. */
export function policyInForce(project: Names, policy: Policy, organisationRules: Rule[] = []): PolicyInForce {
  const rules = rulesOfBoth(policy, organisationRules)
    .filter((rule) => appliesIn(rule, project))
    .map(({ examples: _examples, ...rule }) => rule);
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
