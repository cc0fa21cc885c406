import { observingFilterShape, observingSchema } from "@/lib/contract/observing";
import type { Declaration } from "./declaration";

export const readObserving = {
  method: "get",
  path: "/api/v1/observing",
  summary: "Get what observed calls would have led to, and the rules that would spare some",
  access: "person",
  query: observingFilterShape,
  response: observingSchema,
} as const satisfies Declaration;
