import type { Project } from "@/lib/contract/agents";
import { DEFAULT_POLICY } from "@/lib/contract/policy";
import type { Selection } from "@/lib/contract/team";
import { type Author, canSeeProject, type Person } from "@/lib/core/actor";
import { describeKept, type Directory, type Entry } from "@/lib/core/directory";
import { Refusal, refuseField } from "@/lib/core/refusal";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import type { Transaction } from "@/lib/record/database";
import { directoryIn } from "@/lib/record/directory";
import { findAgents } from "./queries";

export async function projectNames(client: Transaction): Promise<string[]> {
  return (await client.project.findMany({ select: { name: true }, orderBy: { name: "asc" } })).map(({ name }) => name);
}

/** By their current names. What is retired is left out, unless all are asked for. */
export async function listProjects({ store }: App, person: Person, show?: "all"): Promise<Project[]> {
  const directory = await store.directory.read();
  const isListed = (entry: Entry | undefined): boolean => show === "all" || entry?.hold?.state !== "retired";
  const where = person.role === "approver" ? { OR: [{ ownerId: null }, { ownerId: person.id }] } : {};
  const agents = (await findAgents(store.reader, where)).filter(({ id }) => isListed(directory.agents.get(id)));
  return (await projectNames(store.reader))
    .filter((key) => canSeeProject(person, key) && isListed(directory.projects.get(key)))
    .map((key) => presentProject(directory, key, agents))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function presentProject(
  directory: Directory,
  key: string,
  agents: { project: string; name: string }[],
): Project {
  const names = new Set(agents.filter(({ project }) => project === key).map(({ name }) => name));
  return { name: directory.projectName(key), agents: [...names], ...describeKept(directory.projects.get(key)) };
}

export async function ensureProject(commit: Commit, name: string, by: Author): Promise<void> {
  if (await commit.tx.project.findUnique({ where: { name } })) return;
  if ((await directoryIn(commit)).projectKey(name) !== name)
    throw new Refusal("conflict", `A project has just been renamed to ${name}. Try again.`);
  const createdAt = new Date().toISOString();
  await commit.tx.project.create({
    data: { name, policy: JSON.stringify(DEFAULT_POLICY), policyVersion: 0, createdAt },
  });
  commit.record({ type: "project.created", by, data: { project: name } });
}

/** `default` counts from the start, though it is stored only once something needs it. */
export async function requireProject(client: Transaction, name: string): Promise<void> {
  if (name === "default" || (await projectNames(client)).includes(name)) return;
  throw new Refusal("not_found", `There is no project ${name}.`);
}

/** A misspelt project would otherwise leave someone with an inbox, or a channel, that stays empty. */
export async function requireProjects(client: Transaction, projects: Selection): Promise<void> {
  if (projects === "all") return;
  const availableOptions = await projectNames(client);
  const unknown = projects.find((project) => !availableOptions.includes(project));
  if (unknown)
    throw refuseField("invalid_request", "projects", `There is no project ${unknown}.`, { availableOptions });
}

/** A person's own agent needs no admin, so it starts no new project. */
export async function requireOwnProject(client: Transaction, person: Person, project: string): Promise<void> {
  if (!canSeeProject(person, project)) throw new Refusal("not_found", `There is no project ${project}.`);
  await requireProject(client, project);
}
