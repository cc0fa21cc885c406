import { usePathname } from "next/navigation";
import { useCallback, useEffect, useRef, useState, type Dispatch, type SetStateAction } from "react";
import { isWide } from "./split-view";

/** Browsers limit how often the address may change, and a held `j` would pass that limit. */
export const ADDRESS_DELAY_MS = 120;

interface Selection {
  id: string | null;
  /** The inbox opens its first card by itself. That leaves the address alone. */
  isAutomatic?: boolean;
}

function selectionAt(pathname: string): Selection {
  return { id: /^\/d\/([^/]+)/.exec(pathname)?.[1] ?? null };
}

function pathOf({ id, isAutomatic }: Selection): string {
  return id && !isAutomatic ? `/d/${id}` : "/";
}

interface SelectionControls {
  selectedId: string | null;
  select: Dispatch<SetStateAction<Selection>>;
  /** Like `select`, but on a phone the browser's Back button then returns to the list. */
  open: (id: string) => void;
}

/** The open card. It changes at once, and the address follows. */
export function useSelection(): SelectionControls {
  const pathname = usePathname();
  const [selection, select] = useState(() => selectionAt(pathname));
  // The path that this hook last wrote or followed. Any other comes from a link or the Back button.
  const knownPath = useRef(pathname);

  const write = useCallback((method: "pushState" | "replaceState", written: Selection) => {
    knownPath.current = pathOf(written);
    if (knownPath.current !== window.location.pathname)
      window.history[method](null, "", knownPath.current + window.location.search);
  }, []);

  useEffect(() => {
    const timer = setTimeout(() => write("replaceState", selection), ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [selection, write]);

  useEffect(() => {
    if (pathname === knownPath.current || pathname !== window.location.pathname) return;
    knownPath.current = pathname;
    select(selectionAt(pathname));
  }, [pathname]);

  const open = useCallback(
    (id: string) => {
      if (!isWide()) write("pushState", { id });
      select({ id });
    },
    [write],
  );
  return { selectedId: selection.id, select, open };
}
