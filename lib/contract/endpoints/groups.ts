import { doneSchema } from "@/lib/contract/access";
import { nameSchema } from "@/lib/contract/fields";
import {
  groupChangeSchema,
  groupListSchema,
  groupSchema,
  strandedSchema,
  teamChangeSchema,
} from "@/lib/contract/groups";
import type { Declaration } from "./declaration";

const onGroup = { path: "/api/v1/groups/{name}", access: "admin", params: { name: nameSchema } } as const;

export const listGroups = {
  method: "get",
  path: "/api/v1/groups",
  summary: "List the groups that rules can name as approvers",
  access: "auditor",
  response: groupListSchema,
} as const satisfies Declaration;

export const saveGroup = {
  ...onGroup,
  method: "put",
  summary: "Make a group, or set its members",
  body: groupChangeSchema,
  response: groupSchema,
} as const satisfies Declaration;

export const removeGroup = {
  ...onGroup,
  method: "delete",
  summary: "Remove a group",
  response: doneSchema,
} as const satisfies Declaration;

export const listStranded = {
  method: "get",
  path: "/api/v1/stranded",
  summary: "List the rules and waiting gates that lack the people to approve",
  access: "admin",
  response: strandedSchema,
} as const satisfies Declaration;

export const previewStranded = {
  method: "post",
  path: "/api/v1/stranded/preview",
  summary: "List what a change to a person or a group would strand, changing nothing",
  access: "admin",
  body: teamChangeSchema,
  response: strandedSchema,
} as const satisfies Declaration;
