import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { z } from "zod";
import { api, type Query } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { Loaded } from "@/components/ui/states";

interface PagedListProps<Item> {
  label: string;
  path: string;
  query?: Query;
  schema: z.ZodType<{ items: Item[]; nextCursor: string | null }>;
  empty: ReactNode;
  /** Draws one `<li>`. */
  children: (item: Item) => ReactNode;
}

/** A list from the API, newest first, a page at a time. It does not move by itself while it is being read. */
export function PagedList<Item>({ label, path, query, schema, empty, children }: PagedListProps<Item>): ReactNode {
  const pages = useInfiniteQuery({
    queryKey: ["audit", path, query],
    queryFn: ({ pageParam, signal }) => api.get(path, schema, { query: { ...query, cursor: pageParam }, signal }),
    initialPageParam: "",
    getNextPageParam: ({ nextCursor }) => nextCursor,
    placeholderData: keepPreviousData,
  });
  const items = pages.data?.pages.flatMap((page) => page.items) ?? [];
  return (
    <Loaded query={pages}>
      {() =>
        items.length === 0 && !pages.isPlaceholderData ? (
          empty
        ) : (
          <div aria-busy={pages.isPlaceholderData} className={cn("pb-3", pages.isPlaceholderData && "animate-pulse")}>
            <ul aria-label={label} className="divide-y border-y">
              {items.map(children)}
            </ul>
            {pages.hasNextPage && (
              <Button
                className="mx-auto mt-3 flex"
                loading={pages.isFetchingNextPage}
                onClick={() => pages.fetchNextPage()}
              >
                Show older
              </Button>
            )}
          </div>
        )
      }
    </Loaded>
  );
}
