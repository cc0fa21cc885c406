import * as declared from "@/lib/contract/endpoints/groups";
import { DONE } from "@/lib/contract/access";
import { listGroups, removeGroup, saveGroup } from "@/lib/features/people/groups";
import { listColleagues } from "@/lib/features/people/members";
import { endpoint } from "@/lib/http/endpoint";
import { findStranded } from "./stranded";

const list = endpoint(declared.listGroups, async ({ app, actor }) => {
  const known = new Set((await listColleagues(app.store, actor)).map(({ email }) => email));
  const groups = (await listGroups(app.store)).map(({ name, members }) => ({
    name,
    members: members.filter((email) => known.has(email)),
  }));
  // The name of a group of strangers may tell of another project.
  return { items: groups.filter(({ members }) => actor.projects === null || members.length > 0) };
});

const save = endpoint(declared.saveGroup, ({ app, actor, params, body }) => saveGroup(app, actor, params.name, body));

const remove = endpoint(declared.removeGroup, async ({ app, actor, params }) => {
  await removeGroup(app, actor, params.name);
  return DONE;
});

const stranded = endpoint(declared.listStranded, async ({ app, turn }) => {
  await turn.takeHeavy();
  return findStranded(app);
});

const preview = endpoint(declared.previewStranded, async ({ app, body, turn }) => {
  await turn.takeHeavy();
  return findStranded(app, body);
});

export const groupEndpoints = [list, save, remove, stranded, preview];
