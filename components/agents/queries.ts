import { queryOptions, useMutation, useQueryClient, type UseMutationResult } from "@tanstack/react-query";
import { api, type ApiError } from "@/components/api/client";
import { projectsQuery } from "@/components/api/projects";
import { toast } from "@/components/ui/toast";
import type { Agent, CreatedKey, KeyRequest } from "@/lib/contract/agents";
import { createKey, listAgents, listKeys, listProjects, revokeKey, updateAgent } from "@/lib/contract/endpoints/agents";

export const agentsQuery = queryOptions({
  queryKey: ["agents"],
  queryFn: async ({ signal }) => (await api(listAgents, { signal })).items,
  // Using a key is not an event, so nothing would announce a first connection.
  refetchInterval: 3000,
});

export const keysQuery = queryOptions({
  queryKey: ["keys"],
  queryFn: async ({ signal }) => (await api(listKeys, { signal })).items,
});

export const everyProjectQuery = queryOptions({
  queryKey: [...projectsQuery.queryKey, "all"],
  queryFn: async ({ signal }) => (await api(listProjects, { query: { show: "all" }, signal })).items,
});

export function useAgentChange<Result, Input>(
  change: (input: Input) => Promise<Result>,
): UseMutationResult<Result, ApiError, Input> {
  const queryClient = useQueryClient();
  return useMutation({
    mutationFn: change,
    onSuccess: () =>
      Promise.all(
        [agentsQuery, keysQuery, projectsQuery].map(({ queryKey }) => queryClient.invalidateQueries({ queryKey })),
      ),
  });
}

export function useCreateKey(): UseMutationResult<CreatedKey, ApiError, KeyRequest> {
  return useAgentChange((body) => api(createKey, { body }));
}

export function useRevokeKey(id: string): UseMutationResult<void, ApiError, unknown> {
  return useAgentChange(async () => {
    await api(revokeKey, { params: { id } });
    toast("Key revoked");
  });
}

export function useSetTrust(id: string): UseMutationResult<Agent, ApiError, boolean> {
  return useAgentChange((trusted) => api(updateAgent, { params: { id }, body: { trusted } }));
}
