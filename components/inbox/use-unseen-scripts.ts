import { useState, type RefCallback } from "react";
import type { Decision } from "@/lib/contract/decision";

interface UnseenScripts {
  /** The cards whose scripts have not yet been in view to their end. */
  unseen: Decision[];
  /** For an element that follows a card's scripts. */
  watchEndOf: (decision: Decision) => RefCallback<HTMLElement>;
}

/** A review can be many screens long, and its Yes is in view from the first. */
export function useUnseenScripts(decisions: Decision[]): UnseenScripts {
  const [seenIds, setSeenIds] = useState<string[]>([]);
  const unseen = decisions.filter(({ id, scripts }) => scripts.length > 0 && !seenIds.includes(id));
  return {
    unseen,
    watchEndOf: (decision) => (element) => {
      if (!element || !unseen.includes(decision)) return;
      const observer = new IntersectionObserver((entries) => {
        if (entries.some(({ isIntersecting }) => isIntersecting)) setSeenIds((ids) => [...ids, decision.id]);
      });
      observer.observe(element);
      return () => observer.disconnect();
    },
  };
}
