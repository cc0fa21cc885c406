import { type ReactNode, useSyncExternalStore } from "react";
import { cn } from "./cn";

/** Tailwind's `lg`. */
const WIDE = "(min-width: 64rem)";

export function isWide(): boolean {
  return matchMedia(WIDE).matches;
}

function onResize(listener: () => void): () => void {
  window.addEventListener("resize", listener);
  return () => window.removeEventListener("resize", listener);
}

export function useIsWide(): boolean {
  return useSyncExternalStore(onResize, isWide);
}

interface SplitViewProps {
  /** The page's heading, if the list holds it. */
  title?: string;
  detail: ReactNode;
  children: ReactNode;
}

/** A list beside a detail pane. A narrow screen shows the detail if there is one, else the list. */
export function SplitView({ title, detail, children }: SplitViewProps): ReactNode {
  return (
    <div className="flex min-h-0 flex-1">
      <div className={cn("flex min-w-0 flex-col", detail ? "w-80 shrink-0 border-r max-lg:hidden xl:w-92" : "flex-1")}>
        {children}
      </div>
      {detail && title && <h1 className="sr-only lg:hidden">{title}</h1>}
      {detail}
    </div>
  );
}
