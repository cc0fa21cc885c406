import { keepPreviousData, queryOptions, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { api, checkedBody } from "@/components/api/client";
import { listSkills, listSkillVersions, previewRequest } from "@/lib/contract/endpoints/skills";
import type { Preview } from "@/lib/contract/preview";
import type { Skill } from "@/lib/contract/skill";
import { keyOfSkill } from "./skill-words";

export const skillsQuery = queryOptions({
  queryKey: ["skills"],
  queryFn: async ({ signal }) => {
    const pages = [await api(listSkills, { query: { show: "all" }, signal })];
    for (let cursor; (cursor = pages.at(-1)?.nextCursor);)
      pages.push(await api(listSkills, { query: { show: "all", cursor }, signal }));
    return pages.flatMap(({ items }) => items);
  },
});

/** The playground's address for one version of a skill. */
export function keyOfVersion(skill: Skill): string {
  return `${keyOfSkill(skill)}~${skill.version}`;
}

/** Idle unless the key names a version. */
export function useVersion(key: string): UseQueryResult<Skill | null> {
  const [, project, name = "", cursor] = /^(?:(.+)\/)?([^/]+)~(\d+)$/.exec(key) ?? [];
  return useQuery({
    queryKey: ["skill-version", key],
    queryFn: async ({ signal }) =>
      (await api(listSkillVersions, { params: { name }, query: { project, cursor }, signal })).items[0] ?? null,
    enabled: name !== "",
    staleTime: Infinity,
  });
}

export function usePreview(body: object | undefined, project: string | undefined): UseQueryResult<Preview> {
  return useQuery({
    queryKey: ["preview", project, JSON.stringify(body)],
    queryFn: ({ signal }) =>
      api(previewRequest, { query: { project }, body: checkedBody(previewRequest, body), signal }),
    enabled: body !== undefined,
    placeholderData: keepPreviousData,
    retry: false,
    gcTime: 0,
  });
}
