import { queryOptions } from "@tanstack/react-query";
import { projectListSchema } from "@/lib/contract/access";
import { api } from "./client";

export const projectsQuery = queryOptions({
  queryKey: ["projects"],
  queryFn: async ({ signal }) => (await api.get("/projects", projectListSchema, { signal })).items,
});
