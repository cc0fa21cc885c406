import { z } from "zod";
import { label, nameSchema, requestObject, word } from "@/lib/contract/fields";
import { previewRequestSchema, previewSchema } from "@/lib/contract/preview";
import { skillListSchema, skillOrToolSchema, skillSchema } from "@/lib/contract/skill";
import type { Declaration } from "./declaration";

const onSkill = { path: "/api/v1/skills/{name}", params: { name: nameSchema }, response: skillSchema } as const;
const projectQuery = { project: nameSchema.optional().describe("For a person: `default` unless named.") };
const scopeQuery = { project: nameSchema.optional().describe("For a person: every project unless one is named.") };

export const listSkills = {
  method: "get",
  path: "/api/v1/skills",
  summary: "List skills",
  access: "any",
  query: {
    cursor: label(300).optional().describe("The `nextCursor` of the previous page."),
    show: word(["serving", "all"]).optional().describe("`all` adds the shadowed and the retired."),
  },
  response: skillListSchema,
} as const satisfies Declaration;

export const readSkill = {
  ...onSkill,
  method: "get",
  summary: "Get a skill, or an earlier version of it",
  access: "any",
  query: { ...projectQuery, version: z.coerce.number().pipe(z.int32().min(1)).optional() },
} as const satisfies Declaration;

export const registerSkill = {
  ...onSkill,
  method: "put",
  summary: "Register a skill, or a new version",
  access: "agent-or-admin",
  query: {
    ...scopeQuery,
    replaces: z.coerce
      .number()
      .pipe(z.int32().min(0))
      .optional()
      .describe("The version that must be the newest, or 0 for none."),
  },
  body: skillOrToolSchema,
} as const satisfies Declaration;

export const listSkillVersions = {
  ...onSkill,
  method: "get",
  path: "/api/v1/skills/{name}/versions",
  summary: "List a skill's versions, newest first",
  access: "any",
  query: {
    ...scopeQuery,
    cursor: z
      .string()
      .regex(/^\d{1,9}$/, "Use the `nextCursor` of the previous page")
      .optional(),
  },
  response: skillListSchema,
} as const satisfies Declaration;

export const retireSkill = {
  ...onSkill,
  method: "post",
  path: "/api/v1/skills/{name}/retire",
  summary: "Retire a skill, so that it takes no new requests",
  access: "admin",
  query: scopeQuery,
  body: requestObject({
    keepShadowed: z
      .boolean()
      .optional()
      .describe("The agents' skills that it shadows serve again, and are not retired."),
  }),
} as const satisfies Declaration;

export const reinstateSkill = {
  ...onSkill,
  method: "post",
  path: "/api/v1/skills/{name}/reinstate",
  summary: "Bring a retired skill back",
  access: "admin",
  query: scopeQuery,
} as const satisfies Declaration;

export const previewRequest = {
  method: "post",
  path: "/api/v1/preview",
  summary: "Play a request through its questions, recording nothing",
  access: "any",
  query: { ...projectQuery, agent: nameSchema.optional().describe("For a person: as if this agent had sent it.") },
  body: previewRequestSchema,
  response: previewSchema,
} as const satisfies Declaration;
