import { queryOptions } from "@tanstack/react-query";
import type { Project } from "@/lib/contract/agents";
import { listProjects } from "@/lib/contract/endpoints/agents";
import { api } from "./client";

export const projectsQuery = queryOptions({
  queryKey: ["projects"],
  queryFn: async ({ signal }) => (await api(listProjects, { signal })).items,
});

/** A link, or a default, may still have a name that the project has given up. */
export function currentNameOf(name: string, projects: Project[] = []): string {
  return projects.find(({ formerNames }) => formerNames?.includes(name))?.name ?? name;
}
