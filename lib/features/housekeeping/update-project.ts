import type { Project, ProjectUpdate } from "@/lib/contract/agents";
import type { Person } from "@/lib/core/actor";
import { rulesOfBoth } from "@/lib/core/policy/in-force";
import { refuseField } from "@/lib/core/refusal";
import { revokeKeysOf } from "@/lib/features/agents/keys";
import { ensureProject, presentProject, projectNames, requireProject } from "@/lib/features/agents/projects";
import { findAgents } from "@/lib/features/agents/queries";
import { applyPolicyToWaiting } from "@/lib/features/decisions/apply-policy";
import { currentOrganisationPolicy, currentPolicy } from "@/lib/features/policy/policies";
import type { App } from "@/lib/http/app";
import { directoryIn } from "@/lib/record/directory";
import { applyHolds, verbFor } from "./holds";
import { requireNoSilentGain } from "./rules-gained";

/** `project` is its key, which never changes. So a rename is one event, and moves no row. */
export async function updateProject(app: App, by: Person, project: string, update: ProjectUpdate): Promise<Project> {
  const { store } = app;
  const rules = rulesOfBoth((await currentPolicy(app, project)).policy, (await currentOrganisationPolicy(app)).rules);
  await store.write(async (commit) => {
    await requireProject(commit.tx, project);
    await ensureProject(commit, project, by);
    const directory = await directoryIn(commit);
    const previous = directory.projectName(project);
    const { name = previous } = update;
    if (name !== previous) {
      const holder = directory.projectKey(name);
      if (holder !== project && ["default", ...(await projectNames(commit.tx))].includes(holder))
        throw refuseField("conflict", "name", `Another project has or had the name ${name}.`);
      requireNoSilentGain(by, update, { rules, subject: "project", names: directory.namesOfProject(project) });
      commit.record({ type: "project.renamed", by, data: { project, name, previous } });
    }
    const verb = verbFor(by, update.state, directory.projects.get(project)?.hold);
    if (verb) commit.record({ type: `project.${verb}`, by, data: { project, name } });
    if (verb === "retired")
      for (const agent of await findAgents(commit.tx, { project })) await revokeKeysOf(commit, by, agent);
  });

  // If another process wrote just before, the feed has yet to tell of this commit.
  await store.feed.catchUp();
  if (update.state === "active" || update.state === "retired") await applyHolds(app, { project });
  if (update.name !== undefined) await applyPolicyToWaiting(app, project);
  return presentProject(await store.directory.read(), project, await findAgents(store.reader, { project }));
}
