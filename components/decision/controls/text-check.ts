// Patterns and formats need a parser and tables that most cards never use, so they load when a question has one.
import { useEffect } from "react";
import { createStore, useStore } from "@/components/ui/store";
import type { Control } from "@/lib/contract/question";
import type { TextCheck } from "@/lib/core/questions/reading";

const loaded = createStore<TextCheck | undefined>(undefined);

/** Until it has loaded, every text passes here, and the server has the last word. */
export const checkText: TextCheck = (text, control) => loaded.get()?.(text, control);

async function loadTextCheck(): Promise<void> {
  const { createTextCheck } = await import("@/lib/core/questions/schema/text-check");
  if (!loaded.get()) loaded.set(createTextCheck());
}

function needsCheck({ format, pattern, item, key, members = [], branches = [] }: Control): boolean {
  return (
    (format ?? pattern) !== undefined || [item, key, ...members, ...branches].some((part) => part && needsCheck(part))
  );
}

/** Loads the check if one of these needs it, and draws again once it is there. */
export function useTextCheck(controls: Control[]): void {
  const isAwaited = !useStore(loaded, Boolean) && controls.some(needsCheck);
  useEffect(() => {
    if (isAwaited) loadTextCheck().catch(() => undefined);
  }, [isAwaited]);
}
