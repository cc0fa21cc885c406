import { useMemo } from "react";
import { useMe } from "@/components/api/me";
import { createStore, type Store, useStore } from "@/components/ui/store";
import { toast } from "@/components/ui/toast";
import type { SkillForm } from "./form";

/** By what each was started from, the last edited last. */
export type SkillDrafts = [from: string, form: SkillForm][];

const stores = new Map<string, Store<SkillDrafts>>();

function load(key: string): SkillDrafts {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "[]");
  } catch {
    return [];
  }
}

/** It outlives the page and the tab, and follows what another tab changes. */
function openStore(key: string): Store<SkillDrafts> {
  const store = createStore(load(key));
  let hasWarned = false;
  window.addEventListener("storage", (event) => event.key === key && store.set(load(key)));
  const set = (drafts: SkillDrafts): void => {
    store.set(drafts);
    try {
      localStorage.setItem(key, JSON.stringify(drafts));
    } catch {
      if (!hasWarned) toast("The browser will not store this draft. It lasts until you reload.", "danger");
      hasWarned = true;
    }
  };
  const stored = { ...store, set };
  stores.set(key, stored);
  return stored;
}

/** The signed-in person's drafts. Saving undefined discards one. */
export function useSkillDrafts(): [SkillDrafts, (from: string, form: SkillForm | undefined) => void] {
  const key = `sayso.skill-drafts.${useMe().id}`;
  const store = useMemo(() => stores.get(key) ?? openStore(key), [key]);
  function save(from: string, form: SkillForm | undefined): void {
    const others = store.get().filter(([other]) => other !== from);
    store.set(form ? [...others, [from, form]] : others);
  }
  return [useStore(store, (drafts) => drafts), save];
}
