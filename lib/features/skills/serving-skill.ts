import { SKILL_EVENTS } from "@/lib/contract/skill";
import { nearestNames } from "@/lib/core/questions/match";
import type { QuestionContext } from "@/lib/core/questions/types";
import { refuseField } from "@/lib/core/refusal";
import { findAgent } from "@/lib/features/agents/queries";
import type { Asker } from "@/lib/features/policy/consult-policy";
import type { App } from "@/lib/http/app";
import { findSkill } from "./find-skill";
import { findCurrentSkills } from "./queries";
import { readSkillVersion } from "./skill-version";

async function refuseUnknownSkill({ store }: App, { project }: Asker, name: string): Promise<never> {
  const skills = await findCurrentSkills(store.reader, { projects: [project] });
  const names = [...new Set(skills.filter(({ retired }) => !retired).map((skill) => skill.name))].sort();
  const hints = { availableOptions: names, suggestions: nearestNames(name, names) };
  throw refuseField("invalid_request", "skill", `No skill is named ${name}.`, hints);
}

/** The skill that a new request gets. */
export async function skillFor(app: App, asker: Asker, name: string): Promise<QuestionContext["skill"]> {
  const { cache, reader } = app.store;
  const skill = await cache.get(`skill:${asker.project}:${name}`, [...SKILL_EVENTS, "agent.updated"], async () => {
    const { version, project, byAdmin, authorId, retired } =
      (await findSkill(reader, asker.project, name)) ?? (await refuseUnknownSkill(app, asker, name));
    if (retired) {
      const cause = `${retired.by} retired the skill ${name}, so it takes no new requests. An admin can bring it back.`;
      throw refuseField("invalid_request", "skill", cause);
    }
    const byTrusted = byAdmin || (await findAgent(reader, authorId))?.trusted;
    return { name, version, byAdmin, byUntrusted: !byTrusted, ...(byAdmin && project !== null && { inProject: true }) };
  });
  return { ...skill, definition: await readSkillVersion(app.store, asker.project, skill) };
}
