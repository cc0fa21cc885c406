import { z } from "zod";
import { emailSchema, label, requestObject, word } from "./fields";
import { ownerSchema } from "./owner";

export const ROLES = ["admin", "approver", "auditor"] as const;
export type Role = (typeof ROLES)[number];

export const passwordSchema = z.string().min(8, "Use at least 8 characters").max(128, "Use at most 128 characters");

export const newUserSchema = z.object({
  email: emailSchema,
  name: label(100),
  role: word(ROLES),
  password: passwordSchema,
});

export const setupSchema = requestObject({
  token: label(200),
  name: label(100),
  email: emailSchema,
  password: passwordSchema,
});
export const doneSchema = z.object({ ok: z.literal(true) });
export const DONE = { ok: true } as const;
export const setupStatusSchema = z.object({
  needed: z.boolean(),
  signOnUrl: z.string().optional().describe("Where single sign-on begins, if it is set up."),
  hasPasskeys: z.literal(true).optional().describe("Someone has added a passkey."),
});
export const signInSchema = requestObject({
  email: emailSchema,
  password: z.string().max(128, "Use at most 128 characters"),
});

export const meSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("person"),
    id: z.string(),
    name: z.string(),
    email: z.string(),
    role: z.enum(ROLES),
    projects: z.array(z.string()).nullable().describe("Null means every project."),
    hasObserved: z.boolean().optional().describe("True if an agent that they oversee has had a call observed."),
  }),
  z.object({
    kind: z.literal("agent"),
    id: z.string(),
    name: z.string(),
    project: z.string(),
    trusted: z.boolean(),
    owner: ownerSchema.optional(),
  }),
]);

export type Setup = z.infer<typeof setupSchema>;
export type Me = z.infer<typeof meSchema>;
