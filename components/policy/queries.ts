import {
  keepPreviousData,
  skipToken,
  useMutation,
  useQuery,
  useQueryClient,
  type UseMutationResult,
  type UseQueryResult,
} from "@tanstack/react-query";
import { api, type ApiError } from "@/components/api/client";
import { useLiveRefresh } from "@/components/api/use-live-refresh";
import { backtestPolicy, readPolicy, tryPolicy, updatePolicy } from "@/lib/contract/endpoints/policy";
import type { Backtest, PolicyTrial, Treatment, VersionedPolicy } from "@/lib/contract/policy";

export function usePolicy(project: string): UseQueryResult<VersionedPolicy> {
  useLiveRefresh(["policy"], ({ type }) => type === "policy.updated");
  return useQuery({
    queryKey: ["policy", project],
    queryFn: ({ signal }) => api(readPolicy, { params: { name: project }, signal }),
  });
}

export function useSavePolicy(project: string): UseMutationResult<VersionedPolicy, ApiError, VersionedPolicy> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (policy) => api(updatePolicy, { params: { name: project }, body: policy }),
    onSuccess: (saved) => client.setQueryData(["policy", project], saved),
  });
}

export function useTrial(project: string, trial: PolicyTrial | undefined): UseQueryResult<Treatment> {
  return useQuery({
    queryKey: ["policy", project, "trial", trial],
    queryFn: trial ? ({ signal }) => api(tryPolicy, { params: { name: project }, body: trial, signal }) : skipToken,
    placeholderData: keepPreviousData,
    retry: false,
  });
}

export function useBacktest(project: string, draft: VersionedPolicy): UseQueryResult<Backtest> {
  return useQuery({
    queryKey: ["policy", project, "backtest", draft],
    queryFn: ({ signal }) => api(backtestPolicy, { params: { name: project }, body: draft, signal }),
    gcTime: 0,
    retry: false,
  });
}
