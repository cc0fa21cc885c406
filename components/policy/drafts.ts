import { createStore, useStore } from "@/components/ui/store";
import type { AnyPolicy } from "./queries";

type Drafts = ReadonlyMap<string, AnyPolicy>;

/** Each policy's unsaved draft. It outlives the page, so a look at the inbox loses nothing. */
const drafts = createStore<Drafts>(new Map());

function warn(event: BeforeUnloadEvent): void {
  event.preventDefault();
}

/** Undefined discards it. While any is left, closing or reloading the tab asks first, from whichever page. */
export function keepDraft(name: string, draft: AnyPolicy | undefined): void {
  const next = new Map(drafts.get());
  if (draft) next.set(name, draft);
  else next.delete(name);
  drafts.set(next);
  if (next.size > 0) window.addEventListener("beforeunload", warn);
  else window.removeEventListener("beforeunload", warn);
}

export function useDrafts(): Drafts {
  return useStore(drafts, (all) => all);
}
