import type { OrganisationChange, OrganisationPolicy } from "@/lib/contract/policy";
import type { Person } from "@/lib/core/actor";
import type { App } from "@/lib/http/app";
import { checkChange, requireLatest } from "./check-change";
import { currentOrganisationPolicy, findOrganisationPolicy } from "./policies";
import { warningsAbout } from "./stranded";

export async function readOrganisationPolicy(app: App, person: Person): Promise<OrganisationPolicy> {
  const warnings = person.role === "admin" ? await warningsAbout(app, null) : undefined;
  return { ...(await currentOrganisationPolicy(app)), warnings };
}

/** Adds a version, unless nothing changes. */
function saveVersion({ store }: App, admin: Person, change: OrganisationChange): Promise<OrganisationPolicy> {
  return store.write(async (commit) => {
    const saved = await findOrganisationPolicy(commit.tx);
    requireLatest(change, saved.version);
    const { rules = saved.rules } = change;
    const row = { rules: JSON.stringify(rules), version: saved.version + 1 };
    if (row.rules === JSON.stringify(saved.rules)) return saved;

    await commit.tx.organisationPolicy.upsert({ where: { id: 1 }, create: { id: 1, ...row }, update: row });
    const data = { version: row.version, rules };
    commit.record({ type: "organisation_policy.updated", by: admin, data });
    return data;
  });
}

export async function updateOrganisationPolicy(
  app: App,
  admin: Person,
  change: OrganisationChange,
): Promise<OrganisationPolicy> {
  await checkChange(app, admin, change);
  const saved = await saveVersion(app, admin, change);
  await app.announce("policy.saved");
  return { ...saved, warnings: await warningsAbout(app, null) };
}
