// Connecting a machine by a code. What the machine sends and gets has the names of RFC 8628.
import { z } from "zod";
import { keyLifetimeSchema } from "./agents";
import { CODING_AGENTS, type CodingAgent } from "./coding-agents";
import { label, nameSchema, requestObject, timestampSchema, word } from "./fields";
import { shownOwnerSchema } from "./owner";

const CLIENTS = Object.keys(CODING_AGENTS) as [CodingAgent, ...CodingAgent[]];

export const codeRequestSchema = requestObject({
  clients: z
    .array(
      requestObject({
        name: word(CLIENTS),
        installation: label(100).describe("An id that the machine keeps. The new key replaces one that had the same."),
      }),
    )
    .min(1)
    .max(CLIENTS.length)
    .refine((clients) => new Set(clients.map(({ name }) => name)).size === clients.length, "Name each client once"),
  // Anyone may send this, and a person reads it, so it cannot be a sentence.
  host: label(100).regex(/^[\p{L}\p{N}._-]+$/u, "Use letters, digits and . _ -"),
  expiresInSeconds: keyLifetimeSchema,
});

export const issuedCodeSchema = z.object({
  device_code: z.string().describe("The machine's secret, with which it polls."),
  user_code: z.string(),
  verification_uri: z.string(),
  verification_uri_complete: z.string(),
  expires_in: z.int(),
  interval: z.int().describe("Seconds between polls."),
});

export const pollSchema = requestObject({
  device_code: label(100),
  grant_type: z.literal("urn:ietf:params:oauth:grant-type:device_code").optional(),
});

export const collectedKeysSchema = z.object({
  owner: shownOwnerSchema,
  project: z.string(),
  keys: z.array(z.object({ client: z.enum(CLIENTS), key: z.string() })),
});

/** The body of a poll's 400. */
export const pollErrorSchema = z.object({
  error: z.enum(["authorization_pending", "slow_down", "expired_token", "access_denied", "invalid_grant"]),
  error_description: z.string(),
});

const code = z.string().max(100).describe("In any letter case, with or without spaces and dashes.");
export const typedCodeSchema = requestObject({ code });
export const confirmationSchema = requestObject({ code, project: nameSchema });

export const connectionRequestSchema = z.object({
  code: z.string(),
  status: z.enum(["waiting", "confirmed", "refused", "connected"]),
  clients: z.array(z.enum(CLIENTS)),
  host: z.string().describe("As the machine names itself."),
  address: z.string().describe("Where the request came from."),
  isSameAddress: z.boolean().describe("Whether this browser has that address too."),
  createdAt: timestampSchema,
  expiresInSeconds: keyLifetimeSchema,
  replaces: z.object({ project: z.string() }).optional().describe("You have connected this machine before."),
});

export type CodeRequest = z.infer<typeof codeRequestSchema>;
export type IssuedCode = z.infer<typeof issuedCodeSchema>;
export type CollectedKeys = z.infer<typeof collectedKeysSchema>;
export type PollError = z.infer<typeof pollErrorSchema>;
export type ConnectionRequest = z.infer<typeof connectionRequestSchema>;
