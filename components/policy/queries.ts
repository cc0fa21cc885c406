import {
  keepPreviousData,
  useMutation,
  useQuery,
  useQueryClient,
  type UseMutationResult,
  type UseQueryResult,
} from "@tanstack/react-query";
import { api, type ApiError } from "@/components/api/client";
import { useLiveRefresh } from "@/components/api/use-live-refresh";
import {
  backtestSchema,
  grantListSchema,
  grantSchema,
  treatmentSchema,
  versionedPolicySchema,
  type Backtest,
  type Grant,
  type PolicyTrial,
  type Treatment,
  type VersionedPolicy,
} from "@/lib/contract/policy";

function projectPath(project: string): string {
  return `/projects/${encodeURIComponent(project)}`;
}

export function usePolicy(project: string): UseQueryResult<VersionedPolicy> {
  useLiveRefresh(["policy"], ({ type }) => type === "policy.updated");
  return useQuery({
    queryKey: ["policy", project],
    queryFn: ({ signal }) => api.get(`${projectPath(project)}/policy`, versionedPolicySchema, { signal }),
  });
}

export function useSavePolicy(project: string): UseMutationResult<VersionedPolicy, ApiError, VersionedPolicy> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (policy) => api.put(`${projectPath(project)}/policy`, versionedPolicySchema, policy),
    onSuccess: (saved) => client.setQueryData(["policy", project], saved),
  });
}

export function useTrial(project: string, trial: PolicyTrial | undefined): UseQueryResult<Treatment> {
  return useQuery({
    queryKey: ["policy", project, "trial", trial],
    queryFn: ({ signal }) => api.post(`${projectPath(project)}/policy/try`, treatmentSchema, trial, { signal }),
    enabled: trial !== undefined,
    placeholderData: keepPreviousData,
    retry: false,
  });
}

export function useBacktest(project: string, draft: VersionedPolicy): UseQueryResult<Backtest> {
  return useQuery({
    queryKey: ["policy", project, "backtest", draft],
    queryFn: ({ signal }) => api.post(`${projectPath(project)}/policy/backtest`, backtestSchema, draft, { signal }),
    gcTime: 0,
    retry: false,
  });
}

export function useGrants(project: string): UseQueryResult<Grant[]> {
  useLiveRefresh(["grants"], ({ type }) => type.startsWith("grant."));
  return useQuery({
    queryKey: ["grants", project],
    queryFn: async ({ signal }) => (await api.get(`${projectPath(project)}/grants`, grantListSchema, { signal })).items,
  });
}

export function useRevokeGrant(): UseMutationResult<Grant, ApiError, string> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (id) => api.delete(`/grants/${id}`, grantSchema),
    onSuccess: () => client.invalidateQueries({ queryKey: ["grants"] }),
  });
}
