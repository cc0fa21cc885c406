import { useEffect, useState } from "react";
import { closedDialogs } from "@/components/ui/dialog";
import { isShortcut } from "@/components/ui/use-hotkeys";

const QUIET_MS = 450;

/** A character that no field and no shortcut took: the person thinks that they are typing somewhere else. */
function isStray(event: KeyboardEvent): boolean {
  return /^\S$/u.test(event.key) && isShortcut(event);
}

/**
 * False until whatever just appeared has been in sight for a moment with no typing. Each key restarts the wait,
 * so that neither a held key nor the rest of a burst meant for something else can answer it. It appears anew
 * when its tab comes to the front, or a dialog over it closes.
 */
export function useArming(): boolean {
  const [isArmed, setArmed] = useState(false);
  useEffect(() => {
    let timer: number | undefined;
    function wait(): void {
      clearTimeout(timer);
      if (!document.hidden) timer = window.setTimeout(() => setArmed(true), QUIET_MS);
    }
    function restart(): void {
      setArmed(false);
      wait();
    }
    if (!isArmed) wait();

    const listening = new AbortController();
    const { signal } = listening;
    window.addEventListener("keydown", (event) => (!isArmed || isStray(event)) && restart(), { signal });
    document.addEventListener("visibilitychange", restart, { signal });
    const unsubscribe = closedDialogs.subscribe(restart);
    return () => {
      clearTimeout(timer);
      listening.abort();
      unsubscribe();
    };
  }, [isArmed]);
  return isArmed;
}
