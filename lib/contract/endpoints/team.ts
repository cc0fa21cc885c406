import { doneSchema } from "@/lib/contract/access";
import {
  acceptInvitationSchema,
  changePasswordSchema,
  createdLinkSchema,
  invitationSchema,
  linkListSchema,
  linkSchema,
  linkTokenSchema,
  memberListSchema,
  memberSchema,
  memberUpdateSchema,
  resetPasswordSchema,
} from "@/lib/contract/team";
import { type Declaration, idParams } from "./declaration";

export const listMembers = {
  method: "get",
  path: "/api/v1/users",
  summary: "List people",
  access: "auditor",
  response: memberListSchema,
} as const satisfies Declaration;

export const updateMember = {
  method: "patch",
  path: "/api/v1/users/{id}",
  summary: "Change a person's name, email, role or projects, or deactivate them",
  access: "admin",
  params: idParams,
  body: memberUpdateSchema,
  response: memberSchema,
} as const satisfies Declaration;

export const inviteMember = {
  method: "post",
  path: "/api/v1/invitations",
  summary: "Make a one-time link for someone to join with",
  access: "admin",
  body: invitationSchema,
  status: 201,
  response: createdLinkSchema,
} as const satisfies Declaration;

export const createResetLink = {
  method: "post",
  path: "/api/v1/users/{id}/reset-link",
  summary: "Make a one-time link for a person to choose a new password with",
  access: "admin",
  params: idParams,
  status: 201,
  response: createdLinkSchema,
} as const satisfies Declaration;

export const listLinks = {
  method: "get",
  path: "/api/v1/links",
  summary: "List unused invitations and reset links",
  access: "admin",
  response: linkListSchema,
} as const satisfies Declaration;

export const revokeLink = {
  method: "delete",
  path: "/api/v1/links/{id}",
  summary: "Withdraw an invitation or a reset link",
  access: "admin",
  params: idParams,
  response: doneSchema,
} as const satisfies Declaration;

export const inspectLink = {
  method: "post",
  path: "/api/v1/links/inspect",
  summary: "See what a link is for, without using it",
  access: "public",
  body: linkTokenSchema,
  response: linkSchema,
} as const satisfies Declaration;

export const acceptInvitation = {
  method: "post",
  path: "/api/v1/join",
  summary: "Accept an invitation, and sign in",
  access: "public",
  body: acceptInvitationSchema,
  status: 201,
  response: doneSchema,
} as const satisfies Declaration;

export const resetPassword = {
  method: "post",
  path: "/api/v1/reset-password",
  summary: "Choose a new password with a reset link, and sign in",
  access: "public",
  body: resetPasswordSchema,
  response: doneSchema,
} as const satisfies Declaration;

export const changePassword = {
  method: "post",
  path: "/api/v1/me/password",
  summary: "Change your password, and end your other sign-ins",
  access: "person",
  body: changePasswordSchema,
  response: doneSchema,
} as const satisfies Declaration;
