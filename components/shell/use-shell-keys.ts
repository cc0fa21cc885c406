import { useRouter } from "next/navigation";
import { useEffect, useEffectEvent, useRef } from "react";
import { useMe } from "@/components/api/me";
import { isShortcut } from "@/components/ui/use-hotkeys";
import { destinationsFor } from "./navigation";

const CHORD_MS = 1500;

/** Cmd+K, and the `g` chords. They listen first, so that the second key of a chord never reaches a card. */
export function useShellKeys(onTogglePalette: () => void): void {
  const router = useRouter();
  const { role } = useMe();
  const chordEndsAt = useRef(0);

  const handle = useEffectEvent((event: KeyboardEvent) => {
    if (event.key === "k" && (event.metaKey || event.ctrlKey)) {
      event.preventDefault();
      onTogglePalette();
    }
    if (!isShortcut(event)) return;
    if (event.timeStamp < chordEndsAt.current) {
      event.preventDefault();
      const destination = destinationsFor(role).find(({ chord }) => chord === event.key);
      if (destination) router.push(destination.href);
    }
    chordEndsAt.current = event.key === "g" ? event.timeStamp + CHORD_MS : 0;
  });

  useEffect(() => {
    const listener = (event: KeyboardEvent): void => handle(event);
    window.addEventListener("keydown", listener, { capture: true });
    return () => window.removeEventListener("keydown", listener, { capture: true });
  }, []);
}
