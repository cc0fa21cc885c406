import { endpoint } from "@/lib/http/endpoint";
import * as declared from "@/lib/contract/endpoints/skills";
import { listSkills, listSkillVersions, readSkill } from "./find-skill";
import { registerSkill } from "./register-skill";
import { reinstateSkill, retireSkill } from "./retire-skill";

const list = endpoint(declared.listSkills, async ({ app, actor, query, turn }) => {
  await turn.takeHeavy();
  return listSkills(app, actor, query);
});

const read = endpoint(declared.readSkill, async ({ app, actor, params, query, turn }) => {
  await turn.takeHeavy();
  return readSkill(app, actor, params.name, query);
});

const versions = endpoint(declared.listSkillVersions, async ({ app, actor, params, query, turn }) => {
  await turn.takeHeavy();
  return listSkillVersions(app, actor, params.name, query);
});

const register = endpoint(declared.registerSkill, async ({ app, actor, params, query, body, turn }) => {
  await turn.takeHeavy();
  return registerSkill(app, actor, { ...params, ...query }, body);
});

const retire = endpoint(declared.retireSkill, ({ app, actor, params: { name }, query: { project = null }, body }) =>
  retireSkill(app, actor, { name, project }, body.keepShadowed),
);

const reinstate = endpoint(declared.reinstateSkill, ({ app, actor, params: { name }, query: { project = null } }) =>
  reinstateSkill(app, actor, { name, project }),
);

export const skillEndpoints = [list, read, versions, register, retire, reinstate];
