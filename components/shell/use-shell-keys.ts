import { useEffect, useEffectEvent, useRef } from "react";
import { useMe } from "@/components/api/me";
import { isShortcut, noticeTyping, watchKeyboard } from "@/components/ui/keyboard";
import { navPagesFor } from "./navigation";

/** Cmd+K, and the `g` chords. They listen before any page, so that the second key of a chord never reaches a card. */
export function useShellKeys(onTogglePalette: () => void, onNavigate: (href: string) => void): void {
  const me = useMe();
  // A chord never times out: the `a` of a slow `g` `a` would accept a card's suggestions.
  const isInChord = useRef(false);

  const handle = useEffectEvent((event: KeyboardEvent) => {
    // Autofill sends key events that have no key.
    if (!event.key || event.key === "Shift") return;
    const key = event.key.toLowerCase();
    if (key === "k" && !event.shiftKey && (event.metaKey || event.ctrlKey)) {
      event.preventDefault();
      onTogglePalette();
    }
    const endsChord = isInChord.current;
    isInChord.current = false;
    if (!isShortcut(event) || (!endsChord && key !== "g")) return;
    event.preventDefault();
    const page = navPagesFor(me).find(({ chord }) => chord === key);
    if (!endsChord) isInChord.current = true;
    else if (page) onNavigate(page.href);
    else if (key !== "escape") noticeTyping();
  });

  useEffect(() => {
    const stopWatching = watchKeyboard();
    const listener = (event: KeyboardEvent): void => handle(event);
    window.addEventListener("keydown", listener, { capture: true });
    return () => {
      window.removeEventListener("keydown", listener, { capture: true });
      stopWatching();
    };
  }, []);
}
