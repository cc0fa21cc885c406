import { z } from "zod";

export const ownerSchema = z.object({ id: z.string(), name: z.string(), email: z.string() });

export const shownOwnerSchema = ownerSchema
  .omit({ id: true })
  .nullable()
  .describe("The person whose agent it is, if it has one.");

export type Owner = z.infer<typeof ownerSchema>;
export type ShownOwner = z.infer<typeof shownOwnerSchema>;
