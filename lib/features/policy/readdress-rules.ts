import type { Policy, Rule } from "@/lib/contract/policy";
import type { Author } from "@/lib/core/actor";
import { type EmailChange, withNewEmail } from "@/lib/core/decision/readdress";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import { addOrganisationVersion } from "./organisation-policy";
import { findOrganisationPolicy } from "./policies";
import { addPolicyVersion } from "./project-policy";

/** Undefined if no rule names the old email. */
function readdressed(rules: Rule[], change: EmailChange): Rule[] | undefined {
  if (!rules.some(({ approvers }) => approvers?.includes(change.from))) return undefined;
  return rules.map((rule) => (rule.approvers ? { ...rule, approvers: withNewEmail(rule.approvers, change) } : rule));
}

/** Each policy that names someone by their old email gets a new version. */
export async function readdressRules(_app: App, commit: Commit, by: Author, change: EmailChange): Promise<void> {
  for (const row of await commit.tx.project.findMany({ where: { policy: { contains: change.from } } })) {
    const saved: Policy = JSON.parse(row.policy);
    const rules = readdressed(saved.rules, change);
    if (rules)
      await addPolicyVersion(commit, by, {
        project: row.name,
        version: row.policyVersion + 1,
        policy: { ...saved, rules },
      });
  }
  const organisation = await findOrganisationPolicy(commit.tx);
  const rules = readdressed(organisation.rules, change);
  if (rules) await addOrganisationVersion(commit, by, { version: organisation.version + 1, rules });
}
