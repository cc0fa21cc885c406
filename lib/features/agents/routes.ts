import { endpoint } from "@/lib/http/endpoint";
import * as declared from "@/lib/contract/endpoints/agents";
import { listAgents } from "./agents";
import { listKeys, revokeKey } from "./keys";
import { listProjects } from "./projects";
import { createKeyFor } from "./request-key";

const keys = endpoint(declared.listKeys, async ({ app, actor }) => ({ items: await listKeys(app, actor) }));

const createKey = endpoint(declared.createKey, ({ app, actor, body }) => createKeyFor(app, actor, body));

const revoke = endpoint(declared.revokeKey, ({ app, actor, params, query }) =>
  revokeKey(app, actor, params.id, query.cards === "keep"),
);

const agents = endpoint(declared.listAgents, async ({ app, actor }) => ({ items: await listAgents(app, actor) }));

const projects = endpoint(declared.listProjects, async ({ app, actor, query }) => ({
  items: await listProjects(app, actor, query.show),
}));

export const agentEndpoints = [keys, createKey, revoke, agents, projects];
