import type { Policy } from "@/lib/contract/policy";
import type { Author } from "@/lib/core/actor";
import { type EmailChange, withNewEmail } from "@/lib/core/decision/readdress";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";

/** Each policy that names someone by their old email gets a new version. */
export async function readdressRules(_app: App, commit: Commit, by: Author, change: EmailChange): Promise<void> {
  const { tx } = commit;
  for (const row of await tx.project.findMany({ where: { policy: { contains: change.from } } })) {
    const saved: Policy = JSON.parse(row.policy);
    if (!saved.rules.some(({ approvers }) => approvers?.includes(change.from))) continue;
    const rules = saved.rules.map((rule) => (rule.approvers ? { ...rule, approvers: withNewEmail(rule.approvers, change) } : rule));
    const [policy, version] = [{ ...saved, rules }, row.policyVersion + 1];
    await tx.project.update({ where: { name: row.name }, data: { policy: JSON.stringify(policy), policyVersion: version } });
    commit.record({ type: "policy.updated", by, data: { project: row.name, version, policy } });
  }
}
