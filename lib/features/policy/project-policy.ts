import { DEFAULT_POLICY, type Policy, type PolicyChange, type VersionedPolicy } from "@/lib/contract/policy";
import { canSeeProject, type Person } from "@/lib/core/actor";
import { refuseTokens } from "@/lib/core/decision/secret-values";
import { Refusal } from "@/lib/core/refusal";
import { ensureProject, requireProject } from "@/lib/features/agents/projects";
import type { App } from "@/lib/http/app";

export function currentPolicy({ store }: App, project: string): Promise<{ policy: Policy; policyVersion: number }> {
  return store.cache.get(`policy:${project}`, ["policy.updated"], async () => {
    const row = await store.reader.project.findUnique({ where: { name: project } });
    return { policy: row ? JSON.parse(row.policy) : DEFAULT_POLICY, policyVersion: row?.policyVersion ?? 0 };
  });
}

export async function readPolicy(app: App, person: Person, project: string): Promise<VersionedPolicy> {
  if (!canSeeProject(person, project)) throw new Refusal("not_found", `There is no project ${project}.`);
  await requireProject(app.store.reader, project);
  const { policy, policyVersion } = await currentPolicy(app, project);
  return { ...policy, version: policyVersion };
}

/** What is left out is kept, so that changing the stakes cannot drop a `deny` rule. */
export function applyChange(policy: Policy, { version: _edited, warnings: _read, ...change }: PolicyChange): Policy {
  return { ...policy, ...change };
}

/** Adds a version, unless nothing changes. A project that is new is created. */
function saveVersion({ store }: App, admin: Person, name: string, change: PolicyChange): Promise<VersionedPolicy> {
  return store.write(async (commit) => {
    await ensureProject(commit, name, admin);
    const saved = await commit.tx.project.findUniqueOrThrow({ where: { name } });
    if ((change.version ?? saved.policyVersion) !== saved.policyVersion) {
      throw new Refusal(
        "stale_version",
        `Someone saved version ${saved.policyVersion} while you edited version ${change.version}. Load it and make your change again.`,
      );
    }
    const policy = applyChange(JSON.parse(saved.policy), change);
    const text = JSON.stringify(policy);
    if (text === saved.policy) return { ...policy, version: saved.policyVersion };

    const version = saved.policyVersion + 1;
    await commit.tx.project.update({ where: { name }, data: { policy: text, policyVersion: version } });
    commit.record({ type: "policy.updated", by: admin, data: { project: name, version, policy } });
    return { ...policy, version };
  });
}

export async function updatePolicy(
  app: App,
  admin: Person,
  project: string,
  change: PolicyChange,
): Promise<VersionedPolicy> {
  refuseTokens(change);
  const saved = await saveVersion(app, admin, project, change);
  await app.announce("policy.saved", project);
  return saved;
}
