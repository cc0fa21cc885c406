import { distance } from "fastest-levenshtein";
import type { EventData } from "@/lib/contract/events/catalogue";
import type { Policy, PolicyChange, VersionedPolicy } from "@/lib/contract/policy";
import { type Author, canSeeProject, type Person } from "@/lib/core/actor";
import { Refusal } from "@/lib/core/refusal";
import { ensureProject, projectNames, requireProject } from "@/lib/features/agents/projects";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import { checkChange, requireLatest } from "./check-change";
import { currentPolicy } from "./policies";
import { warningsAbout } from "./stranded";

export async function readPolicy(app: App, person: Person, project: string): Promise<VersionedPolicy> {
  if (!canSeeProject(person, project)) throw new Refusal("not_found", `There is no project ${project}.`);
  await requireProject(app.store.reader, project);
  const { policy, policyVersion } = await currentPolicy(app, project);
  const warnings = person.role === "admin" ? await warningsAbout(app, project) : undefined;
  return { ...policy, version: policyVersion, warnings };
}

/** What is left out is kept, so that changing the stakes cannot drop a `deny` rule. */
export function applyChange(policy: Policy, { version: _edited, warnings: _read, ...change }: PolicyChange): Policy {
  return { ...policy, ...change };
}

/** One letter is wrong, or two have changed places. `shop-1` and `shop-2`, or `shop-a` and `shop-b`, are a series. */
function isSlipFor(name: string, known: string): boolean {
  const stemOf = (text: string): string => text.replace(/[-_.](?:\d+|.)$|\d+/g, "");
  const lettersOf = (text: string): string => [...text].sort().join("");
  if (known.length < 4 || stemOf(name) === stemOf(known)) return false;
  return distance(name, known) <= (lettersOf(name) === lettersOf(known) ? 2 : 1);
}

/** A policy saved under a mistyped name would leave the real project without it, and nobody would know. */
async function refuseSlip({ store }: App, name: string): Promise<void> {
  const known = ["default", ...(await projectNames(store.reader))];
  const directory = await store.directory.read();
  const meant = known.includes(name)
    ? undefined
    : known.map((key) => directory.projectName(key)).find((other) => isSlipFor(name, other));
  if (meant === undefined) return;
  const advice = `Did you mean "${meant}"? To make a new project of this name, add ?create=true.`;
  throw new Refusal("not_found", `There is no project ${name}. ${advice}`, { suggestions: [meant] });
}

export async function addPolicyVersion(commit: Commit, by: Author, data: EventData<"policy.updated">): Promise<void> {
  const row = { policy: JSON.stringify(data.policy), policyVersion: data.version };
  await commit.tx.project.update({ where: { name: data.project }, data: row });
  commit.record({ type: "policy.updated", by, data });
}

/** Adds a version, unless nothing changes. A project that is new is created. */
function saveVersion({ store }: App, admin: Person, name: string, change: PolicyChange): Promise<VersionedPolicy> {
  return store.write(async (commit) => {
    await ensureProject(commit, name, admin);
    const saved = await commit.tx.project.findUniqueOrThrow({ where: { name } });
    requireLatest(change, saved.policyVersion);
    const policy = applyChange(JSON.parse(saved.policy), change);
    if (JSON.stringify(policy) === saved.policy) return { ...policy, version: saved.policyVersion };

    const version = saved.policyVersion + 1;
    await addPolicyVersion(commit, admin, { project: name, version, policy });
    return { ...policy, version };
  });
}

export async function updatePolicy(
  app: App,
  admin: Person,
  project: string,
  change: PolicyChange,
  create = false,
): Promise<VersionedPolicy> {
  if (!create) await refuseSlip(app, project);
  await checkChange(app, admin, change);
  const saved = await saveVersion(app, admin, project, change);
  await app.announce("policy.saved", project);
  return { ...saved, warnings: await warningsAbout(app, project) };
}
