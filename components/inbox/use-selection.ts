import { usePathname, useSearchParams } from "next/navigation";
import { useCallback, useEffect, useRef, useState, type Dispatch, type SetStateAction } from "react";
import { departures } from "@/components/ui/departures";
import { isWide } from "@/components/ui/split-view";
import { useTrailingAddress } from "@/components/ui/use-trailing-address";

/** Where a page's address keeps the id of its open card. */
interface Place {
  read: (address: Pick<URL, "pathname" | "searchParams">) => string | null;
  write: (address: URL, id: string | null) => void;
}

export const IN_PATH: Place = {
  read: ({ pathname }) => /^\/d\/([^/]+)/.exec(pathname)?.[1] ?? null,
  write: (address, id) => (address.pathname = id ? `/d/${id}` : "/"),
};

export const IN_QUERY: Place = {
  read: ({ searchParams }) => searchParams.get("open") || null,
  write: ({ searchParams }, id) => (id ? searchParams.set("open", id) : searchParams.delete("open")),
};

interface Selection {
  id: string | null;
  /** A wide screen opens its first card by itself. That leaves the address alone. */
  isAutomatic?: boolean;
}

interface SelectionControls {
  selectedId: string | null;
  select: Dispatch<SetStateAction<Selection>>;
  /** Like `select`, but on a phone the browser's Back button then returns to the list. */
  open: (id: string) => void;
}

/** Whether this entry of the history was made by opening a card, so that the one before it is its list. */
function liesOverList(): boolean {
  return window.history.state?.isOverList === true;
}

/** The open card. It changes at once, and the address follows. */
export function useSelection(place: Place): SelectionControls {
  const addressedId = place.read({ pathname: usePathname(), searchParams: useSearchParams() });
  const [selection, select] = useState<Selection>({ id: addressedId });
  // The id that this hook last wrote or followed. Any other comes from a link or the Back button.
  const knownId = useRef(addressedId);

  const write = useCallback(
    (method: "pushState" | "replaceState", { id, isAutomatic }: Selection) => {
      const address = new URL(window.location.href);
      knownId.current = isAutomatic ? null : id;
      if (knownId.current === place.read(address)) return;
      place.write(address, knownId.current);
      const isOverList = knownId.current !== null && (method === "pushState" || liesOverList());
      window.history[method]({ isOverList }, "", address);
    },
    [place],
  );

  useTrailingAddress(useCallback(() => write("replaceState", selection), [selection, write]));

  // However the card is left, its entry goes with it. Otherwise each card would leave one more list to go back through.
  const isClosed = selection.id === null;
  useEffect(() => {
    if (isClosed && liesOverList() && departures.get() === 0) window.history.back();
  }, [isClosed]);

  useEffect(() => {
    function followAddress(): void {
      const id = place.read(new URL(window.location.href));
      if (id === knownId.current) return;
      knownId.current = id;
      select({ id });
    }
    if (addressedId === place.read(new URL(window.location.href))) followAddress();
    // The router never shows an address that Back leaves before it was drawn.
    window.addEventListener("popstate", followAddress);
    return () => window.removeEventListener("popstate", followAddress);
  }, [addressedId, place]);

  const open = useCallback(
    (id: string) => {
      if (!isWide()) write("pushState", { id });
      select({ id });
    },
    [write],
  );

  return { selectedId: selection.id, select, open };
}
