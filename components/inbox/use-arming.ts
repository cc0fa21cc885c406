import { useEffect, useState } from "react";

const QUIET_MS = 450;

/**
 * False until whatever just appeared has been on screen for a moment with no typing. Each key restarts
 * the wait, so that neither a held key nor the rest of a burst meant for something else can answer it.
 */
export function useArming(): boolean {
  const [isArmed, setArmed] = useState(false);
  useEffect(() => {
    if (isArmed) return;
    let timer = setTimeout(() => setArmed(true), QUIET_MS);
    function restart(): void {
      clearTimeout(timer);
      timer = setTimeout(() => setArmed(true), QUIET_MS);
    }
    window.addEventListener("keydown", restart, { capture: true });
    return () => {
      clearTimeout(timer);
      window.removeEventListener("keydown", restart, { capture: true });
    };
  }, [isArmed]);
  return isArmed;
}
