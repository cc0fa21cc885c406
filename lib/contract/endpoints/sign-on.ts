import { z } from "zod";
import { doneSchema } from "@/lib/contract/access";
import { signInMethodsListSchema, signInMethodsSchema } from "@/lib/contract/sign-on";
import { type Declaration, idParams } from "./declaration";

const text = z.string().optional();
const redirect = { method: "get", access: "public", status: 302, response: [] } as const;

export const beginSignOn = {
  ...redirect,
  path: "/api/v1/sign-on",
  summary: "Send the browser to the sign-on provider",
  query: { next: text.describe("The page of this site to land on afterwards.") },
} as const satisfies Declaration;

export const finishSignOn = {
  ...redirect,
  path: "/api/v1/sign-on/callback",
  summary: "Where the sign-on provider sends the browser back",
  query: { code: text, state: text, iss: text, error: text },
  ignoresOtherQuery: true,
} as const satisfies Declaration;

export const unlinkSignOn = {
  method: "delete",
  path: "/api/v1/users/{id}/sign-on",
  summary: "Forget who a person is at the sign-on provider, and end their sign-ins",
  access: "admin",
  params: idParams,
  response: doneSchema,
} as const satisfies Declaration;

export const readOwnSignInMethods = {
  method: "get",
  path: "/api/v1/me/sign-in-methods",
  summary: "How you can sign in",
  access: "person",
  response: signInMethodsSchema,
} as const satisfies Declaration;

export const listSignInMethods = {
  method: "get",
  path: "/api/v1/sign-in-methods",
  summary: "How each person can sign in",
  access: "admin",
  response: signInMethodsListSchema,
} as const satisfies Declaration;
