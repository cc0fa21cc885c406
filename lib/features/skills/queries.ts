import type { Skill, SkillDefinition } from "@/lib/contract/skill";
import type { Transaction } from "@/lib/record/database";
import type { ConfirmedValue, Prisma } from "@/lib/record/generated/sqlite/client";

/** Only the latest count, so that a menu follows a team's habits as they change. */
const REMEMBERED_VALUES = 500;

/** The `project` column of a skill for every project. No project can have this name. */
const EVERY_PROJECT = "*";

export type SkillKey = Pick<Skill, "name" | "project">;
/** A version of a skill without its definition, which can be megabytes. */
export type SkillHead = Omit<Skill, keyof SkillDefinition> & { authorId: string };

export function columnsOf({ name, project }: SkillKey): { name: string; project: string } {
  return { name, project: project ?? EVERY_PROJECT };
}

async function findHeads(client: Transaction, where: Prisma.SkillWhereInput, take?: number): Promise<SkillHead[]> {
  const rows = await client.skill.findMany({
    where,
    omit: { definition: true, isCurrent: true },
    orderBy: { version: "desc" },
    take,
  });
  return rows.map(({ project, authorName, createdAt, retiredAt, retiredBy, ...row }) => ({
    ...row,
    project: project === EVERY_PROJECT ? null : project,
    registeredBy: authorName,
    registeredAt: createdAt,
    ...(retiredAt !== null && { retired: { at: retiredAt, by: retiredBy ?? "" } }),
  }));
}

/** Those of these projects, or with null of any, and those for every project. Retired ones are among them. */
export function findCurrentSkills(
  client: Transaction,
  { name, projects }: { name?: string; projects: string[] | null },
): Promise<SkillHead[]> {
  return findHeads(client, {
    name,
    isCurrent: true,
    ...(projects && { project: { in: [EVERY_PROJECT, ...projects] } }),
  });
}

export async function findCurrentSkill(client: Transaction, key: SkillKey): Promise<SkillHead | undefined> {
  return (await findHeads(client, { ...columnsOf(key), isCurrent: true }))[0];
}

/** From `newest` down. */
export function findSkillVersions(
  client: Transaction,
  key: SkillKey,
  newest: number | undefined,
  take: number,
): Promise<SkillHead[]> {
  return findHeads(client, { ...columnsOf(key), version: { lte: newest } }, take);
}

export async function findSkillDefinition(client: Transaction, head: SkillHead): Promise<SkillDefinition> {
  const where = { ...columnsOf(head), version: head.version };
  return JSON.parse((await client.skill.findFirstOrThrow({ where, select: { definition: true } })).definition);
}

/** Whether any agent but that person's has asked with it. */
export async function isUsedBeyondOwner(
  client: Transaction,
  project: string,
  skill: string,
  ownerId: string,
): Promise<boolean> {
  const own = await client.agent.findMany({ where: { project, ownerId }, select: { id: true } });
  const where = { skill, project, agentId: { notIn: own.map(({ id }) => id) } };
  return (await client.decision.findFirst({ where, select: { seq: true } })) !== null;
}

/** It takes the place of the current one. */
export async function insertSkillVersion(tx: Transaction, head: SkillHead, definition: string): Promise<void> {
  const { version, byAdmin, authorId, registeredBy: authorName, registeredAt: createdAt } = head;
  await tx.skill.updateMany({ where: { ...columnsOf(head), isCurrent: true }, data: { isCurrent: false } });
  await tx.skill.createMany({
    data: { ...columnsOf(head), version, isCurrent: true, definition, byAdmin, authorId, authorName, createdAt },
  });
}

export async function updateRetirement(tx: Transaction, key: SkillKey, retired: Skill["retired"]): Promise<void> {
  await tx.skill.updateMany({
    where: { ...columnsOf(key), isCurrent: true },
    data: { retiredAt: retired?.at ?? null, retiredBy: retired?.by ?? null },
  });
}

/** Newest first. */
export function findConfirmedValues(
  client: Transaction,
  where: Prisma.ConfirmedValueWhereInput,
): Promise<ConfirmedValue[]> {
  return client.confirmedValue.findMany({
    where,
    orderBy: [{ seq: "desc" }, { field: "asc" }],
    take: REMEMBERED_VALUES,
  });
}
