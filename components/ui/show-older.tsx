import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./button";

export function ShowOlder({ pages }: { pages: UseInfiniteQueryResult }): ReactNode {
  if (!pages.hasNextPage) return null;
  return (
    <Button className="mx-auto my-3 flex" loading={pages.isFetchingNextPage} onClick={() => pages.fetchNextPage()}>
      Show older
    </Button>
  );
}
