import {
  keepPreviousData,
  queryOptions,
  skipToken,
  useMutation,
  useQuery,
  useQueryClient,
  type UseMutationResult,
  type UseQueryResult,
} from "@tanstack/react-query";
import { api, type ApiError } from "@/components/api/client";
import { SETTINGS } from "@/components/settings/queries";
import { listGroups } from "@/lib/contract/endpoints/groups";
import * as routes from "@/lib/contract/endpoints/policy";
import type { OrganisationPolicy, VersionedPolicy } from "@/lib/contract/policy";
import type { Backtest, OrganisationTrial, TrialResult } from "@/lib/contract/trials";

/** Stands for the organisation where a project is named. No project can have the name. */
export const ORGANISATION = "*";

/** A project's, or the organisation's, which has only rules. */
export type AnyPolicy = VersionedPolicy | OrganisationPolicy;

export const groupsQuery = queryOptions({
  queryKey: [SETTINGS, "groups"],
  queryFn: async ({ signal }) => (await api(listGroups, { signal })).items,
});

/** It is among the settings, since its warnings follow the team. */
function keyOf(name: string): string[] {
  return [SETTINGS, "policy", name];
}

export function usePolicy(name: string): UseQueryResult<AnyPolicy> {
  return useQuery({
    queryKey: keyOf(name),
    queryFn: ({ signal }): Promise<AnyPolicy> =>
      name === ORGANISATION
        ? api(routes.readOrganisationPolicy, { signal })
        : api(routes.readPolicy, { params: { name }, signal }),
  });
}

export function useSavePolicy(name: string): UseMutationResult<AnyPolicy, ApiError, AnyPolicy> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (body): Promise<AnyPolicy> =>
      name === ORGANISATION
        ? api(routes.updateOrganisationPolicy, { body })
        : api(routes.updatePolicy, { params: { name }, body }),
    onSuccess: (saved) => client.setQueryData(keyOf(name), saved),
  });
}

/** `project` is where the request is sent, which for a project's own policy goes without saying. */
export function useTrial(name: string, trial: OrganisationTrial | undefined): UseQueryResult<TrialResult> {
  const send = ({ project, ...body }: OrganisationTrial, signal: AbortSignal): Promise<TrialResult> =>
    name === ORGANISATION
      ? api(routes.tryOrganisationPolicy, { body: { ...body, project }, signal })
      : api(routes.tryPolicy, { params: { name }, body, signal });
  return useQuery({
    queryKey: [...keyOf(name), "trial", trial],
    queryFn: trial ? ({ signal }) => send(trial, signal) : skipToken,
    placeholderData: keepPreviousData,
    retry: false,
  });
}

export function useBacktest(name: string, body: AnyPolicy): UseQueryResult<Backtest> {
  return useQuery({
    queryKey: ["backtest", name, body],
    queryFn: ({ signal }) =>
      name === ORGANISATION
        ? api(routes.backtestOrganisationPolicy, { body, signal })
        : api(routes.backtestPolicy, { params: { name }, body, signal }),
    gcTime: 0,
    retry: false,
  });
}
