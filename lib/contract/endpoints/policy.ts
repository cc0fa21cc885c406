import { z } from "zod";
import { nameSchema } from "@/lib/contract/fields";
import {
  organisationChangeSchema,
  organisationPolicySchema,
  policyChangeSchema,
  versionedPolicySchema,
} from "@/lib/contract/policy";
import { backtestSchema, organisationTrialSchema, policyTrialSchema, trialResultSchema } from "@/lib/contract/trials";
import { type Declaration, idParams } from "./declaration";
import { grantFilterShape, grantListSchema, grantPageSchema, grantSchema } from "@/lib/contract/scopes";

const PATH = "/api/v1/projects/{name}/policy";
const onProject = { access: "admin", params: { name: nameSchema } } as const;

export const readPolicy = {
  ...onProject,
  access: "auditor",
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
  query: {
    create: z.stringbool().optional().describe("Make the project even if its name looks like a slip for another's."),
  },
  body: policyChangeSchema,
  response: versionedPolicySchema,
} as const satisfies Declaration;

export const tryPolicy = {
  ...onProject,
  method: "post",
  path: `${PATH}/try`,
  summary: "Judge a request under a draft policy, recording nothing",
  body: policyTrialSchema,
  response: trialResultSchema,
} as const satisfies Declaration;

export const backtestPolicy = {
  ...onProject,
  method: "post",
  path: `${PATH}/backtest`,
  summary: "List the past decisions that a draft policy would change",
  body: policyChangeSchema,
  response: backtestSchema,
} as const satisfies Declaration;

export const readOrganisationPolicy = {
  method: "get",
  path: "/api/v1/policy",
  summary: "Get the organisation's rules",
  access: "auditor",
  response: organisationPolicySchema,
} as const satisfies Declaration;

export const updateOrganisationPolicy = {
  method: "put",
  path: "/api/v1/policy",
  summary: "Save a new version of the organisation's rules",
  access: "admin",
  body: organisationChangeSchema,
  response: organisationPolicySchema,
} as const satisfies Declaration;

export const tryOrganisationPolicy = {
  method: "post",
  path: "/api/v1/policy/try",
  summary: "Judge a request under a draft of the organisation's rules, recording nothing",
  access: "admin",
  body: organisationTrialSchema,
  response: trialResultSchema,
} as const satisfies Declaration;

export const backtestOrganisationPolicy = {
  method: "post",
  path: "/api/v1/policy/backtest",
  summary: "List the past decisions, of every project, that a draft of the organisation's rules would change",
  access: "admin",
  body: organisationChangeSchema,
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
