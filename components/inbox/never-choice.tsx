import { useId, type ReactNode } from "react";
import { AgentText } from "@/components/decision/agent-text";
import type { Offer, Scope } from "@/lib/contract/scopes";

const LABELS: Record<Scope, string> = {
  run: "Never in this run",
  mine: "Never for my agents",
  project: "Never in this project",
};

interface NeverChoiceProps {
  offers: Offer[];
  value: Scope | undefined;
  onChange: (offer: Offer | undefined) => void;
}

export function NeverChoice({ offers, value, onChange }: NeverChoiceProps): ReactNode {
  const name = useId();
  if (offers.length === 0) return null;
  return (
    <fieldset className="mt-3 min-w-0">
      <legend className="mb-1 text-sm font-medium">From now on</legend>
      {[undefined, ...offers].map((offer) => (
        <label key={offer?.scope ?? ""} className="flex cursor-pointer gap-2.5 py-2 md:py-1.5">
          <input
            type="radio"
            name={name}
            checked={value === offer?.scope}
            onChange={() => onChange(offer)}
            className="mt-0.5 size-4 shrink-0 accent-accent-solid md:size-3.5"
          />
          <span className="min-w-0 text-sm wrap-anywhere">
            {offer ? LABELS[offer.scope] : "Ask as usual"}
            {offer && (
              <span className="block text-xs text-muted">
                <AgentText>{offer.covers}</AgentText>
              </span>
            )}
          </span>
        </label>
      ))}
      <p className="text-xs text-faint">A stopped request shows your note, and needs the typed yes.</p>
    </fieldset>
  );
}
