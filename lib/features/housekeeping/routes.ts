import * as declared from "@/lib/contract/endpoints/agents";
import { endpoint } from "@/lib/http/endpoint";
import { updateAgent } from "./update-agent";
import { updateProject } from "./update-project";

export const housekeepingEndpoints = [
  endpoint(declared.updateAgent, ({ app, actor, params, body }) => updateAgent(app, actor, params.id, body)),
  endpoint(declared.updateProject, ({ app, actor, params, body }) => updateProject(app, actor, params.name, body)),
];
