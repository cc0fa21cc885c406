import type { Skill, SkillDefinition, SkillList } from "@/lib/contract/skill";
import { type Actor, canSeeProject } from "@/lib/core/actor";
import { Refusal } from "@/lib/core/refusal";
import { isShadowed, servingSkill } from "@/lib/core/skill-precedence";
import type { App } from "@/lib/http/app";
import { PageBudget } from "@/lib/http/page-budget";
import type { Transaction } from "@/lib/record/database";
import { Pacer } from "@/lib/record/pacer";
import { findCurrentSkills, findSkillDefinition, findSkillVersions, type SkillHead } from "./queries";

const VERSIONS_PER_PAGE = 20;

export function presentSkill({ authorId: _authorId, ...head }: SkillHead, definition: SkillDefinition): Skill {
  return { ...head, ...definition };
}

export async function wholeSkill(client: Transaction, head: SkillHead): Promise<Skill> {
  return presentSkill(head, await findSkillDefinition(client, head));
}

/** What a name means in a project: the skill that serves it, or else one that was retired. */
export async function findSkill(
  client: Transaction,
  project: string | null,
  name: string,
): Promise<SkillHead | undefined> {
  const namesakes = await findCurrentSkills(client, { name, projects: project === null ? [] : [project] });
  return servingSkill(namesakes, project) ?? namesakes.find((skill) => skill.project === project) ?? namesakes[0];
}

export function refuseMissingSkill(name: string, project: string | null): Refusal {
  return new Refusal(
    "not_found",
    `There is no skill ${name} for ${project ? `the project ${project}` : "every project"}.`,
  );
}

async function pageOf({ store }: App, heads: SkillHead[], cursorOf: (head: SkillHead) => string): Promise<SkillList> {
  const items: Skill[] = [];
  const budget = new PageBudget();
  const pacer = new Pacer(store.feed);
  for (const head of heads) {
    const skill = await wholeSkill(store.reader, head);
    if (!budget.admits(skill)) return { items, nextCursor: cursorOf(head) };
    items.push(skill);
    await pacer.pauseIfDue();
  }
  return { items, nextCursor: null };
}

function placeOf({ name, project }: SkillHead): string {
  return `${name},${project ?? ""}`;
}

/** By name, then by project. */
export async function listSkills(
  app: App,
  actor: Actor,
  { cursor = "", show }: { cursor?: string; show?: "serving" | "all" },
): Promise<SkillList> {
  const projects = actor.kind === "agent" ? [actor.project] : actor.projects;
  const heads = await findCurrentSkills(app.store.reader, { projects });
  const byName = new Map<string, SkillHead[]>();
  for (const head of heads) byName.set(head.name, [...(byName.get(head.name) ?? []), head]);
  const listed = heads
    .flatMap((head) => {
      const namesakes = byName.get(head.name) ?? [];
      if (show === "all") return isShadowed(head, namesakes) ? { ...head, shadowed: true } : head;
      return servingSkill(namesakes, actor.kind === "agent" ? actor.project : head.project) === head ? head : [];
    })
    .filter((head) => placeOf(head) >= cursor)
    .sort((a, b) => (placeOf(a) < placeOf(b) ? -1 : 1));
  return pageOf(app, listed, placeOf);
}

export async function readSkill(
  { store }: App,
  actor: Actor,
  name: string,
  { project = "default", version }: { project?: string; version?: number },
): Promise<Skill> {
  const scope = actor.kind === "agent" ? actor.project : canSeeProject(actor, project) ? project : null;
  const current = await findSkill(store.reader, scope, name);
  if (!current) throw new Refusal("not_found", `There is no skill ${name}.`);
  const [head] = version === undefined ? [current] : await findSkillVersions(store.reader, current, version, 1);
  if (!head || head.version !== (version ?? current.version))
    throw new Refusal("not_found", `${name} has versions 1 to ${current.version}.`);
  return wholeSkill(store.reader, head);
}

/** Newest first. A person names the very skill, so a shadowed one can be read too. */
export async function listSkillVersions(
  app: App,
  actor: Actor,
  name: string,
  { project: named, cursor }: { project?: string; cursor?: string },
): Promise<SkillList> {
  const { reader } = app.store;
  const project = actor.kind === "agent" ? actor.project : (named ?? null);
  if (actor.kind === "person" && named && !canSeeProject(actor, named)) throw refuseMissingSkill(name, named);
  const skill = actor.kind === "agent" ? await findSkill(reader, project, name) : { name, project };
  const newest = cursor === undefined ? undefined : Number(cursor);
  const heads = skill ? await findSkillVersions(reader, skill, newest, VERSIONS_PER_PAGE + 1) : [];
  if (heads.length === 0) throw refuseMissingSkill(name, project);
  const { items, nextCursor } = await pageOf(app, heads.slice(0, VERSIONS_PER_PAGE), ({ version }) => String(version));
  return { items, nextCursor: nextCursor ?? heads[VERSIONS_PER_PAGE]?.version.toString() ?? null };
}
