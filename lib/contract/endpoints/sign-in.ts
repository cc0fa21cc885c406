import { doneSchema, meSchema, setupSchema, setupStatusSchema, signInSchema } from "@/lib/contract/access";
import type { Declaration } from "./declaration";

export const readSetupStatus = {
  method: "get",
  path: "/api/v1/setup",
  summary: "Is the first admin still to be created, and how can people sign in?",
  access: "public",
  response: setupStatusSchema,
} as const satisfies Declaration;

export const setUp = {
  method: "post",
  path: "/api/v1/setup",
  summary: "Create the first admin with the one-time token, and sign in",
  access: "public",
  body: setupSchema,
  status: 201,
  response: doneSchema,
} as const satisfies Declaration;

export const signIn = {
  method: "post",
  path: "/api/v1/sign-in",
  summary: "Sign in",
  access: "public",
  body: signInSchema,
  response: doneSchema,
} as const satisfies Declaration;

export const signOut = {
  method: "post",
  path: "/api/v1/sign-out",
  summary: "Sign out",
  access: "person",
  response: doneSchema,
} as const satisfies Declaration;

export const readMe = {
  method: "get",
  path: "/api/v1/me",
  summary: "Whose credential is this?",
  access: "any",
  response: meSchema,
} as const satisfies Declaration;
