import type { ReactNode } from "react";
import { usePages, type PagedRoute } from "@/components/api/use-pages";
import { cn } from "@/components/ui/cn";
import { ShowOlder } from "@/components/ui/show-older";
import { Loaded } from "@/components/ui/states";

interface PagedListProps<Item> extends PagedRoute<Item> {
  label: string;
  empty: ReactNode;
  /** Draws one `<li>`. */
  children: (item: Item) => ReactNode;
}

/** A list from the API, newest first, a page at a time. It does not move by itself while it is being read. */
export function PagedList<Item>({ label, empty, children, ...route }: PagedListProps<Item>): ReactNode {
  const pages = usePages("audit", route);
  return (
    <Loaded query={pages}>
      {(items) =>
        items.length === 0 && !pages.isPlaceholderData ? (
          empty
        ) : (
          <div aria-busy={pages.isPlaceholderData} className={cn("pb-3", pages.isPlaceholderData && "animate-pulse")}>
            <ul aria-label={label} className="divide-y border-y">
              {items.map(children)}
            </ul>
            <ShowOlder pages={pages} />
          </div>
        )
      }
    </Loaded>
  );
}
