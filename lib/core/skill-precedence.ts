import type { Skill } from "@/lib/contract/skill";

export type Standing = Pick<Skill, "project" | "byAdmin" | "retired">;

/** Of the skills of one name, the one that serves a project: an admin's for it, then the one for all, then an agent's. */
export function servingSkill<One extends Standing>(namesakes: One[], project: string | null): One | undefined {
  const inUse = namesakes.filter(({ retired }) => !retired);
  const own = inUse.find((skill) => skill.project === project);
  return own?.byAdmin ? own : (inUse.find((skill) => skill.project === null) ?? own);
}

export function isShadowed(skill: Standing, namesakes: Standing[]): boolean {
  return !skill.retired && servingSkill([skill, ...namesakes], skill.project) !== skill;
}

/** The agents' skills that give way to one for every project. */
export function shadowable<One extends Standing>(namesakes: One[]): One[] {
  return namesakes.filter(({ byAdmin, retired }) => !byAdmin && !retired);
}
