import type { Skill } from "@/lib/contract/skill";
import type { Person } from "@/lib/core/actor";
import { shadowable } from "@/lib/core/skill-precedence";
import type { App } from "@/lib/http/app";
import type { Transaction } from "@/lib/record/database";
import { presentSkill, refuseMissingSkill, wholeSkill } from "./find-skill";
import {
  findCurrentSkill,
  findCurrentSkills,
  findSkillDefinition,
  type SkillHead,
  type SkillKey,
  updateRetirement,
} from "./queries";
import { requireRoomForSkill } from "./skill-limits";

async function requireSkill(tx: Transaction, key: SkillKey): Promise<SkillHead> {
  const skill = await findCurrentSkill(tx, key);
  if (!skill) throw refuseMissingSkill(key.name, key.project);
  return skill;
}

/**
 * The agents' skills that it shadowed are retired with it, unless they are to serve again. Otherwise retiring would
 * quietly put in its place a skill that may declare less risk.
 */
export function retireSkill(app: App, admin: Person, key: SkillKey, keepShadowed = false): Promise<Skill> {
  return app.store.write(async (commit) => {
    const { tx } = commit;
    const skill = await requireSkill(tx, key);
    if (skill.retired) return wholeSkill(tx, skill);
    const takesShadowed = key.project === null && !keepShadowed;
    const shadowed = takesShadowed ? shadowable(await findCurrentSkills(tx, { name: key.name, projects: null })) : [];
    const retired = { at: new Date().toISOString(), by: admin.name };
    for (const { name, project, version } of [skill, ...shadowed]) {
      await updateRetirement(tx, { name, project }, retired);
      commit.record({ type: "skill.retired", by: admin, at: retired.at, data: { name, version, project } });
    }
    return wholeSkill(tx, { ...skill, retired });
  });
}

/** It comes back as it was: an agent's skill stays that agent's. */
export function reinstateSkill(app: App, admin: Person, key: SkillKey): Promise<Skill> {
  return app.store.write(async (commit) => {
    const { retired, ...skill } = await requireSkill(commit.tx, key);
    const definition = await findSkillDefinition(commit.tx, skill);
    if (retired) {
      await requireRoomForSkill(commit.tx, skill, JSON.stringify(definition));
      await updateRetirement(commit.tx, key, undefined);
      commit.record({ type: "skill.reinstated", by: admin, data: { ...key, version: skill.version } });
    }
    return presentSkill(skill, definition);
  });
}
