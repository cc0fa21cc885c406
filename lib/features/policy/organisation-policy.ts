import type { EventData } from "@/lib/contract/events/catalogue";
import type { OrganisationChange, OrganisationPolicy } from "@/lib/contract/policy";
import type { Author, Person } from "@/lib/core/actor";
import { rulesWithin } from "@/lib/core/record/within-projects";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import { checkChange, requireLatest } from "./check-change";
import { currentOrganisationPolicy, findOrganisationPolicy } from "./policies";
import { warningsAbout } from "./stranded";

export async function readOrganisationPolicy(app: App, person: Person): Promise<OrganisationPolicy> {
  const warnings = person.role === "admin" ? await warningsAbout(app, null) : undefined;
  const { rules, version } = await currentOrganisationPolicy(app);
  return { rules: rulesWithin(rules, person.projects, await app.store.directory.read()), version, warnings };
}

export async function addOrganisationVersion(
  commit: Commit,
  by: Author,
  data: EventData<"organisation_policy.updated">,
): Promise<void> {
  const row = { rules: JSON.stringify(data.rules), version: data.version };
  await commit.tx.organisationPolicy.upsert({ where: { id: 1 }, create: { id: 1, ...row }, update: row });
  commit.record({ type: "organisation_policy.updated", by, data });
}

/** Adds a version, unless nothing changes. */
function saveVersion({ store }: App, admin: Person, change: OrganisationChange): Promise<OrganisationPolicy> {
  return store.write(async (commit) => {
    const saved = await findOrganisationPolicy(commit.tx);
    requireLatest(change, saved.version);
    const { rules = saved.rules } = change;
    if (JSON.stringify(rules) === JSON.stringify(saved.rules)) return saved;
    const data = { version: saved.version + 1, rules };
    await addOrganisationVersion(commit, admin, data);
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
