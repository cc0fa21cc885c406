import { queryOptions } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import { setupStatusSchema } from "@/lib/contract/access";

export const setupStatusQuery = queryOptions({
  queryKey: ["setup"],
  queryFn: ({ signal }) => api.get("/setup", setupStatusSchema, { signal }),
});
