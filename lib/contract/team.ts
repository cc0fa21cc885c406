import { z } from "zod";
import { passwordSchema, ROLES } from "./access";
import { emailSchema, label, nameSchema, requestObject, timestampSchema, word } from "./fields";

/** `"all"`, or some. An empty list is refused, since it could mean either everything or nothing. */
export function allOrSome(item: z.ZodType<string>, noun: string): z.ZodType<Selection> {
  const some = z.array(item).min(1, `Choose at least one of the ${noun}`).max(200);
  return z.union([word(["all"]), some], `Expected "all" or a list of ${noun}`);
}

export type Selection = "all" | string[];

export function isSelected(selection: Selection, item: string): boolean {
  return selection === "all" || selection.includes(item);
}

export const selectionSchema = z.union([z.literal("all"), z.array(z.string())]);
export const projectSelectionSchema = allOrSome(nameSchema, "projects");

export const memberSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    email: z.string(),
    role: z.enum(ROLES),
    projects: selectionSchema,
    active: z.boolean(),
    createdAt: timestampSchema,
  })
  .meta({ id: "User" });
export const memberListSchema = z.object({ items: z.array(memberSchema) });

export const memberUpdateSchema = requestObject({
  name: label(100).optional(),
  email: emailSchema.optional().describe("Rules, escalations, destinations, links and waiting cards follow it."),
  role: word(ROLES).optional(),
  projects: projectSelectionSchema
    .optional()
    .describe("An admin cannot be limited. Any other new role keeps the limit."),
  active: z.boolean().optional().describe("False ends their sign-ins and revokes their keys."),
  was: requestObject({ role: word(ROLES), projects: projectSelectionSchema })
    .optional()
    .describe("What you saw. If it no longer holds, nothing is saved."),
});

export const invitationSchema = requestObject({
  email: emailSchema,
  role: word(ROLES),
  projects: projectSelectionSchema.optional(),
});

export const linkSchema = z
  .object({
    id: z.string(),
    purpose: z.enum(["invitation", "reset"]),
    email: z.string(),
    role: z.enum(ROLES).nullable().describe("What an invitation gives."),
    projects: selectionSchema,
    createdAt: timestampSchema,
    expiresAt: timestampSchema,
  })
  .meta({ id: "Link" });
export const linkListSchema = z.object({ items: z.array(linkSchema) });
export const createdLinkSchema = z.object({
  ...linkSchema.shape,
  url: z.string().describe("Shown once, and never stored."),
});

const token = label(200).describe("What follows the # in the link.");

export const linkTokenSchema = requestObject({ token });
export const acceptInvitationSchema = requestObject({ token, name: label(100), password: passwordSchema });
export const resetPasswordSchema = requestObject({ token, password: passwordSchema });
export const changePasswordSchema = requestObject({ currentPassword: z.string().max(128), password: passwordSchema });

export type Member = z.infer<typeof memberSchema>;
export type MemberUpdate = z.infer<typeof memberUpdateSchema>;
export type Invitation = z.infer<typeof invitationSchema>;
export type Link = z.infer<typeof linkSchema>;
export type CreatedLink = z.infer<typeof createdLinkSchema>;
export type AcceptInvitation = z.infer<typeof acceptInvitationSchema>;
export type ResetPassword = z.infer<typeof resetPasswordSchema>;
export type ChangePassword = z.infer<typeof changePasswordSchema>;

export function canAnswerIn(member: Member, project: string): boolean {
  return member.active && member.role !== "auditor" && isSelected(member.projects, project);
}
