import { z } from "zod";
import { emailSchema, word } from "./fields";

/** As a filter, the agents that have no owner. */
export const NO_OWNER = "none";
/** In a list of emails, everyone who can see the project. */
export const EVERYONE = "*";

export const ownerSchema = z.object({ id: z.string(), name: z.string(), email: z.string() });

export const shownOwnerSchema = ownerSchema
  .omit({ id: true })
  .nullable()
  .describe("The person whose agent it is, if it has one.");

export const ownerFilterSchema = z
  .union([word([NO_OWNER]), emailSchema], `Expected an email, or ${NO_OWNER}`)
  .optional()
  .describe("The email of the agent's owner, or `none`. Two people's agents can share a name.");

export type Owner = z.infer<typeof ownerSchema>;
export type ShownOwner = z.infer<typeof shownOwnerSchema>;
