import { usePathname } from "next/navigation";
import { useCallback, useEffect, useState, type Dispatch, type SetStateAction } from "react";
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

function addressOf({ id, isAutomatic }: Selection): string {
  return `${id && !isAutomatic ? `/d/${id}` : "/"}${window.location.search}`;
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
  const [lastPathname, setLastPathname] = useState(pathname);
  if (pathname !== lastPathname) {
    setLastPathname(pathname);
    if (pathname === "/" && !selection.isAutomatic) select({ id: null });
  }

  useEffect(() => {
    const timer = setTimeout(() => {
      const address = addressOf(selection);
      if (address !== window.location.pathname + window.location.search) window.history.replaceState(null, "", address);
    }, ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [selection]);

  useEffect(() => {
    const follow = (): void => select(selectionAt(window.location.pathname));
    window.addEventListener("popstate", follow);
    return () => window.removeEventListener("popstate", follow);
  }, []);

  const open = useCallback((id: string) => {
    if (!isWide()) window.history.pushState(null, "", addressOf({ id }));
    select({ id });
  }, []);
  return { selectedId: selection.id, select, open };
}
