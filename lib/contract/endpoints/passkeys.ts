import { doneSchema } from "@/lib/contract/access";
import {
  newPasskeySchema,
  passkeyChallengeSchema,
  passkeyNameSchema,
  passkeyPurposeSchema,
  passkeySchema,
  withPasskeySchema,
} from "@/lib/contract/passkeys";
import { type Declaration, idParams } from "./declaration";

export const challengeStranger = {
  method: "post",
  path: "/api/v1/sign-in/passkey/challenge",
  summary: "Get a challenge to sign in with",
  access: "public",
  response: passkeyChallengeSchema,
} as const satisfies Declaration;

export const signInWithPasskey = {
  method: "post",
  path: "/api/v1/sign-in/passkey",
  summary: "Sign in with a passkey",
  access: "public",
  body: withPasskeySchema,
  response: doneSchema,
} as const satisfies Declaration;

export const challengePerson = {
  method: "post",
  path: "/api/v1/passkeys/challenge",
  summary: "Get a challenge to add a passkey, confirm one, or approve with",
  access: "person",
  body: passkeyPurposeSchema,
  response: passkeyChallengeSchema,
} as const satisfies Declaration;

export const addPasskey = {
  method: "post",
  path: "/api/v1/passkeys",
  summary: "Add a passkey of your own",
  access: "person",
  body: newPasskeySchema,
  status: 201,
  response: passkeySchema,
} as const satisfies Declaration;

export const renamePasskey = {
  method: "patch",
  path: "/api/v1/passkeys/{id}",
  summary: "Rename a passkey: your own, or as an admin anyone's",
  access: "person",
  params: idParams,
  body: passkeyNameSchema,
  response: doneSchema,
} as const satisfies Declaration;

export const confirmPasskey = {
  method: "post",
  path: "/api/v1/passkeys/{id}/confirm",
  summary: "Let a passkey approve, by using a confirmed one of your own",
  access: "person",
  params: idParams,
  body: withPasskeySchema,
  response: doneSchema,
} as const satisfies Declaration;

export const removePasskey = {
  method: "delete",
  path: "/api/v1/passkeys/{id}",
  summary: "Remove a passkey, which ends its owner's other sign-ins",
  access: "person",
  params: idParams,
  response: doneSchema,
} as const satisfies Declaration;
