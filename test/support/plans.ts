import { menuSkill } from "./skills";

function withSameAs(skill: ReturnType<typeof menuSkill>, field: string, name: string) {
  Object.assign(skill.schema.properties[field]!, { "x-same-as": name });
  return skill;
}

/** Three skills, each with its own name and its own menu for one region. Only `build` is routine. */
export const RELEASE_SKILLS = {
  build: menuSkill({ region: ["eu", "us", "ap"], profile: ["debug", "release"] }),
  deploy: withSameAs(menuSkill({ zone: ["us", "eu", "sa"], pace: ["canary", "all"] }, ["external"]), "zone", "region"),
  announce: withSameAs(menuSkill({ market: ["eu", "us"] }, ["external"]), "market", "region"),
};

export const RELEASE = [
  { key: "build", skill: "build", title: "Build the release" },
  { key: "deploy", skill: "deploy", title: "Deploy checkout", dependsOn: ["build"] },
  { key: "announce", skill: "announce", title: "Tell the customers", dependsOn: ["deploy"] },
];
