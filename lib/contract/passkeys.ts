import { z } from "zod";
import { label, requestObject, timestampSchema } from "./fields";

const credentialId = z.base64url().min(1).max(1400);

export const passkeySchema = z
  .object({
    id: z.string(),
    name: z.string(),
    code: z.string().describe("For its owner to read out to whoever confirms it."),
    createdAt: timestampSchema,
    confirmedAt: timestampSchema.nullable().describe("Until then it signs in, and does not approve."),
    lastUsedAt: timestampSchema.nullable(),
  })
  .meta({ id: "Passkey" });

/** The rest of it is for the WebAuthn library to check. */
export const passkeyProofSchema = z
  .looseObject({ id: credentialId })
  .describe("What the browser made of a challenge, as WebAuthn's JSON.");

/** What a challenge is good for, and for nothing else. */
export const passkeyPurposeSchema = z.discriminatedUnion("to", [
  z.strictObject({ to: z.literal("add") }),
  z.strictObject({ to: z.literal("confirm"), passkeyId: label(100) }),
  z.strictObject({ to: z.literal("approve"), decisionId: label(100), version: z.int().min(1) }),
]);

export const passkeyChallengeSchema = z.object({
  origin: z.string().describe("The only address at which a browser can answer it."),
  options: z.looseObject({ challenge: z.string() }).describe("For `navigator.credentials`, as WebAuthn's JSON."),
});

export const newPasskeySchema = requestObject({ name: label(100), passkey: passkeyProofSchema });
export const passkeyNameSchema = requestObject({ name: label(100) });
export const withPasskeySchema = requestObject({ passkey: passkeyProofSchema });

export type Passkey = z.infer<typeof passkeySchema>;
export type PasskeyProof = z.infer<typeof passkeyProofSchema>;
export type PasskeyPurpose = z.infer<typeof passkeyPurposeSchema>;
export type PasskeyChallenge = z.infer<typeof passkeyChallengeSchema>;
export type NewPasskey = z.infer<typeof newPasskeySchema>;
