import { nameSchema } from "@/lib/contract/fields";
import {
  backtestSchema,
  policyChangeSchema,
  policyTrialSchema,
  treatmentSchema,
  versionedPolicySchema,
} from "@/lib/contract/policy";
import { type Declaration, idParams } from "./declaration";
import { grantFilterShape, grantListSchema, grantPageSchema, grantSchema } from "@/lib/contract/scopes";

const PATH = "/api/v1/projects/{name}/policy";
const onProject = { access: "admin", params: { name: nameSchema } } as const;

export const readPolicy = {
  ...onProject,
  method: "get",
  path: PATH,
  summary: "Get a project's policy",
  response: versionedPolicySchema,
} as const satisfies Declaration;

export const updatePolicy = {
  ...onProject,
  method: "put",
  path: PATH,
  summary: "Save a new version of a project's policy",
  body: policyChangeSchema,
  response: versionedPolicySchema,
} as const satisfies Declaration;

export const tryPolicy = {
  ...onProject,
  method: "post",
  path: `${PATH}/try`,
  summary: "Judge a request under a draft policy, recording nothing",
  body: policyTrialSchema,
  response: treatmentSchema,
} as const satisfies Declaration;

export const backtestPolicy = {
  ...onProject,
  method: "post",
  path: `${PATH}/backtest`,
  summary: "List the past decisions that a draft policy would change",
  body: policyChangeSchema,
  response: backtestSchema,
} as const satisfies Declaration;

export const findGrants = {
  method: "get",
  path: "/api/v1/grants",
  summary: "Find the scopes and nevers in force, newest first",
  access: "person",
  query: grantFilterShape,
  response: grantPageSchema,
} as const satisfies Declaration;

export const listGrants = {
  ...onProject,
  access: "person",
  method: "get",
  path: "/api/v1/projects/{name}/grants",
  summary: "List a project's scopes",
  response: grantListSchema,
} as const satisfies Declaration;

export const revokeGrant = {
  method: "delete",
  path: "/api/v1/grants/{id}",
  summary: "Revoke a scope or a never",
  access: "approver",
  params: idParams,
  response: grantSchema,
} as const satisfies Declaration;
