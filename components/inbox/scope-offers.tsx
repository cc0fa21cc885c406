import { useId, type ReactNode } from "react";
import { AgentText } from "@/components/decision/agent-text";
import { Button } from "@/components/ui/button";
import { KeyHint } from "@/components/ui/kbd";
import type { Offer, Scope } from "@/lib/contract/scopes";

/** Each reach keeps its key whatever else is on offer, so that habit never gives a wider one. */
export const SCOPE_CHOICES: Record<Scope, { key: string; label: string }> = {
  run: { key: "3", label: "Allow for this run" },
  project: { key: "4", label: "Allow for the project" },
  mine: { key: "5", label: "Allow for my agents" },
};

interface ScopeOffersProps {
  offers: Offer[];
  onTake: (scope: Scope) => void;
}

/** Each says yes to this card, and to later requests like it. */
export function ScopeOffers({ offers, onTake }: ScopeOffersProps): ReactNode {
  const id = useId();
  if (offers.length === 0) return null;
  const byKey = offers.toSorted((a, b) => SCOPE_CHOICES[a.scope].key.localeCompare(SCOPE_CHOICES[b.scope].key));
  return (
    <ul
      aria-label="Say yes, and remember it"
      className="-mx-1 -mt-1 max-h-[35dvh] space-y-2 overflow-y-auto border-b p-1 pb-2.5"
    >
      {byKey.map(({ scope, covers }) => (
        <li key={scope} className="flex items-center gap-3">
          <p id={`${id}${scope}`} className="min-w-0 flex-1 text-xs wrap-anywhere text-muted">
            <AgentText>{covers}</AgentText>
          </p>
          <Button
            size="sm"
            className="w-24 whitespace-normal max-md:h-11 md:w-42 md:justify-start"
            aria-keyshortcuts={SCOPE_CHOICES[scope].key}
            aria-describedby={`${id}${scope}`}
            onClick={() => onTake(scope)}
          >
            <KeyHint>{SCOPE_CHOICES[scope].key}</KeyHint> {SCOPE_CHOICES[scope].label}
          </Button>
        </li>
      ))}
    </ul>
  );
}
