import { z } from "zod";

export const healthSchema = z.object({
  status: z.literal("ok"),
  version: z.string(),
  database: z.enum(["sqlite", "postgresql"]),
  warnings: z.array(z.string()),
});

export type Health = z.infer<typeof healthSchema>;
