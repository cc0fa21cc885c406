import * as declared from "@/lib/contract/endpoints/groups";
import { listGroups, removeGroup, saveGroup } from "@/lib/features/people/groups";
import { endpoint } from "@/lib/http/endpoint";
import { findStranded } from "./stranded";

const list = endpoint(declared.listGroups, async ({ app }) => ({ items: await listGroups(app.store) }));

const save = endpoint(declared.saveGroup, ({ app, actor, params, body }) => saveGroup(app, actor, params.name, body));

const remove = endpoint(declared.removeGroup, async ({ app, actor, params }) => {
  await removeGroup(app, actor, params.name);
  return { ok: true as const };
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
