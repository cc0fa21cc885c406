import { queryOptions, useMutation, useQueryClient, type UseMutationResult } from "@tanstack/react-query";
import { api, type ApiError } from "@/components/api/client";
import { meQuery } from "@/components/api/me";
import { useLiveRefresh } from "@/components/api/use-live-refresh";
import { listDestinations, listEscalations } from "@/lib/contract/endpoints/notifications";
import { listLinks, listMembers } from "@/lib/contract/endpoints/team";
import { isRunText } from "@/lib/contract/events/catalogue";

export const SETTINGS = "settings";
/** A delivery is not an event, so nothing would announce that one failed. */
export const DELIVERY_REFRESH_MS = 3000;

export const membersQuery = queryOptions({
  queryKey: [SETTINGS, "members"],
  queryFn: async ({ signal }) => (await api(listMembers, { signal })).items,
});

export const linksQuery = queryOptions({
  queryKey: [SETTINGS, "links"],
  queryFn: async ({ signal }) => (await api(listLinks, { signal })).items,
});

export const destinationsQuery = queryOptions({
  queryKey: [SETTINGS, "destinations"],
  queryFn: ({ signal }) => api(listDestinations, { signal }),
  refetchInterval: DELIVERY_REFRESH_MS,
});

export const escalationsQuery = queryOptions({
  queryKey: [SETTINGS, "escalations"],
  queryFn: async ({ signal }) => (await api(listEscalations, { signal })).items,
});

/** Follows what other admins change. */
export function useLiveSettings(): void {
  useLiveRefresh([SETTINGS], ({ type, decisionId }) => decisionId === null && !isRunText(type));
}

/** A change to the settings. `onDone` runs even if the change removes the row that it was made from. */
export function useSettingsChange<Result, Input = void>(
  change: (input: Input) => Promise<Result>,
  onDone?: (result: Result) => void,
): UseMutationResult<Result, ApiError, Input> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: change,
    async onSuccess(result) {
      await Promise.all([client.invalidateQueries({ queryKey: [SETTINGS] }), client.invalidateQueries(meQuery)]);
      onDone?.(result);
    },
  });
}
