import { DEFAULT_POLICY } from "@/lib/contract/policy";
import type { Selection } from "@/lib/contract/team";
import { type Author, canSeeProject, type Person } from "@/lib/core/actor";
import { Refusal, refuseField } from "@/lib/core/refusal";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import type { Transaction } from "@/lib/record/database";
import { findAgents } from "./queries";

export async function projectNames(client: Transaction): Promise<string[]> {
  return (await client.project.findMany({ select: { name: true }, orderBy: { name: "asc" } })).map(({ name }) => name);
}

export async function listProjects({ store }: App, person: Person): Promise<{ name: string; agents: string[] }[]> {
  const names = await projectNames(store.reader);
  const agents = await findAgents(
    store.reader,
    person.role === "approver" ? { OR: [{ ownerId: null }, { ownerId: person.id }] } : {},
  );
  const namesIn = (project: string): string[] => [
    ...new Set(agents.filter((agent) => agent.project === project).map(({ name }) => name)),
  ];
  return names.filter((name) => canSeeProject(person, name)).map((name) => ({ name, agents: namesIn(name) }));
}

export async function ensureProject(commit: Commit, name: string, by: Author): Promise<void> {
  if (await commit.tx.project.findUnique({ where: { name } })) return;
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
