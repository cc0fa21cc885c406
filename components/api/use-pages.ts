import { keepPreviousData, useInfiniteQuery, type UseInfiniteQueryResult } from "@tanstack/react-query";
import type { z } from "zod";
import { api, type Query } from "./client";

export interface PagedRoute<Item> {
  path: string;
  query?: Query;
  schema: z.ZodType<{ items: Item[]; nextCursor: string | null }>;
}

/** The items of a list as far as it has been loaded, kept under `key`. The last ones stay while a new query loads. */
export function usePages<Item>(
  key: string,
  { path, query, schema }: PagedRoute<Item>,
  refetchInterval?: number,
): UseInfiniteQueryResult<Item[]> {
  return useInfiniteQuery({
    queryKey: [key, path, query],
    queryFn: ({ pageParam, signal }) => api.get(path, schema, { query: { ...query, cursor: pageParam }, signal }),
    initialPageParam: "",
    getNextPageParam: ({ nextCursor }) => nextCursor,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    placeholderData: keepPreviousData,
    refetchInterval,
  });
}
