import { keepPreviousData, queryOptions, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import { type Preview, previewSchema } from "@/lib/contract/preview";
import { skillListSchema } from "@/lib/contract/skill";

export const skillsQuery = queryOptions({
  queryKey: ["skills"],
  queryFn: async ({ signal }) => (await api.get("/skills", skillListSchema, { signal })).items,
});

export function usePreview(body: object | undefined, project: string | undefined): UseQueryResult<Preview> {
  return useQuery({
    queryKey: ["preview", project, JSON.stringify(body)],
    queryFn: ({ signal }) => api.post("/preview", previewSchema, body, { signal, query: { project } }),
    enabled: body !== undefined,
    placeholderData: keepPreviousData,
    retry: false,
    gcTime: 0,
  });
}
