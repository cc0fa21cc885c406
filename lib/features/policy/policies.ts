// The two policies as they stand. Each is cached, so a create makes no query for either.
import { DEFAULT_POLICY, type OrganisationPolicy, type Policy } from "@/lib/contract/policy";
import { policyInForce, rulesOfBoth } from "@/lib/core/policy/in-force";
import type { JudgeContext } from "@/lib/core/policy/types";
import type { App } from "@/lib/http/app";
import type { Transaction } from "@/lib/record/database";

/** In whose name a rule's uses are counted. The organisation's are counted across projects, under a name that none can have. */
export function holderOf({ organisation }: { organisation?: true }, project: string): string {
  return organisation ? "*" : project;
}

export function currentPolicy({ store }: App, project: string): Promise<{ policy: Policy; policyVersion: number }> {
  return store.cache.get(`policy:${project}`, ["policy.updated"], async () => {
    const row = await store.reader.project.findUnique({ where: { name: project } });
    return { policy: row ? JSON.parse(row.policy) : DEFAULT_POLICY, policyVersion: row?.policyVersion ?? 0 };
  });
}

export async function findOrganisationPolicy(client: Transaction): Promise<OrganisationPolicy> {
  const row = await client.organisationPolicy.findFirst();
  return { rules: row ? JSON.parse(row.rules) : [], version: row?.version ?? 0 };
}

export function currentOrganisationPolicy({ store }: App): Promise<OrganisationPolicy> {
  return store.cache.get("organisation", ["organisation_policy.updated"], () => findOrganisationPolicy(store.reader));
}

export type InForce = Pick<JudgeContext, "policy" | "project" | "policyVersion" | "organisationVersion">;

export function currentlyInForce(app: App, project: string): Promise<InForce> {
  return app.store.cache.get(
    `in force:${project}`,
    ["policy.updated", "organisation_policy.updated", "project.renamed"],
    async () => {
      const { policy, policyVersion } = await currentPolicy(app, project);
      const { rules, version } = await currentOrganisationPolicy(app);
      const organisationVersion = rules.length > 0 ? version : undefined;
      const names = (await app.store.directory.read()).namesOfProject(project);
      const doNamesMatter =
        names.formerNames && rulesOfBoth(policy, rules).some(({ match }) => match.project !== undefined);
      return {
        policy: policyInForce(names, policy, rules),
        project: doNamesMatter ? names : undefined,
        policyVersion,
        organisationVersion,
      };
    },
  );
}
