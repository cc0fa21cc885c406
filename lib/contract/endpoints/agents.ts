import {
  agentListSchema,
  agentSchema,
  agentUpdateSchema,
  createdKeySchema,
  keyListSchema,
  keyRequestSchema,
  keySchema,
  projectListSchema,
  projectSchema,
  projectUpdateSchema,
} from "@/lib/contract/agents";
import { nameSchema, word } from "@/lib/contract/fields";
import { type Declaration, idParams } from "./declaration";

export const listKeys = {
  method: "get",
  path: "/api/v1/keys",
  summary: "List your keys; an admin sees everyone's",
  access: "person",
  response: keyListSchema,
} as const satisfies Declaration;

export const createKey = {
  method: "post",
  path: "/api/v1/keys",
  summary: "Make a key for yourself or your own agent, or as an admin for any agent",
  access: "person",
  body: keyRequestSchema,
  status: 201,
  response: createdKeySchema,
} as const satisfies Declaration;

export const revokeKey = {
  method: "delete",
  path: "/api/v1/keys/{id}",
  summary: "Revoke a key",
  access: "person",
  params: idParams,
  query: { cards: word(["withdraw", "keep"]).optional().describe("For an agent's last key. `withdraw` by default.") },
  response: keySchema,
} as const satisfies Declaration;

export const listAgents = {
  method: "get",
  path: "/api/v1/agents",
  summary: "List agents and their keys",
  access: "auditor",
  response: agentListSchema,
} as const satisfies Declaration;

export const updateAgent = {
  method: "patch",
  path: "/api/v1/agents/{id}",
  summary: "Rename, pause, retire or resume an agent, as an admin or its owner, or trust it",
  access: "approver",
  params: idParams,
  body: agentUpdateSchema,
  response: agentSchema,
} as const satisfies Declaration;

export const listProjects = {
  method: "get",
  path: "/api/v1/projects",
  summary: "List the projects that you can see",
  access: "person",
  query: { show: word(["all"]).optional().describe("With retired projects and agents too.") },
  response: projectListSchema,
} as const satisfies Declaration;

export const updateProject = {
  method: "patch",
  path: "/api/v1/projects/{name}",
  summary: "Rename, pause, retire or resume a project",
  access: "admin",
  params: { name: nameSchema },
  body: projectUpdateSchema,
  response: projectSchema,
} as const satisfies Declaration;
