import { z } from "zod";
import { timestampSchema } from "./fields";
import { passkeySchema } from "./passkeys";

/** What the sign-in page says, by the word that its address carries. The address can put no other text there. */
export const SIGN_ON_FAILURES = {
  unreachable: "Your sign-on provider cannot be reached. Try again in a moment, or sign in another way.",
  misconfigured: "Sayso and your sign-on provider are not set up for each other. An admin finds why in Sayso's log.",
  declined: "Your sign-on provider did not let you in.",
  expired: "That sign-in took too long, or was begun in another browser. Try again.",
  unverified: "Your sign-on provider has not verified your email address, so Sayso cannot tell who you are.",
  stranger: "Your email address has no account here. Ask an admin for an invitation.",
  "invitation-expired": "Your invitation has expired. Ask an admin for a new one.",
  deactivated: "Your account is deactivated. Ask an admin.",
  "linked-elsewhere": "Your account is linked to another identity at your sign-on provider. Ask an admin to unlink it.",
  failed: "Signing in failed. Try again. If it goes on, an admin finds why in Sayso's log.",
} as const;

export const signInMethodsSchema = z
  .object({
    userId: z.string(),
    hasPassword: z.boolean(),
    signOn: z.object({ issuer: z.string(), linkedAt: timestampSchema }).nullable(),
    passkeys: z.array(passkeySchema),
  })
  .meta({ id: "SignInMethods" });
export const signInMethodsListSchema = z.object({ items: z.array(signInMethodsSchema) });

export type SignOnFailure = keyof typeof SIGN_ON_FAILURES;
export type SignInMethods = z.infer<typeof signInMethodsSchema>;
