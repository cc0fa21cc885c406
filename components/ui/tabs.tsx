import type { KeyboardEvent, ReactNode } from "react";
import { cn } from "./cn";

interface TabsProps<Value extends string> {
  label: string;
  tabs: readonly { value: Value; label: ReactNode }[];
  value: Value;
  onChange: (value: Value) => void;
  className?: string;
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** A row of tabs. The caller draws whatever the chosen one shows. */
export function Tabs<Value extends string>({ label, tabs, value, onChange, className }: TabsProps<Value>): ReactNode {
  function moveByArrow(event: KeyboardEvent<HTMLDivElement>): void {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const index = (tabs.findIndex((tab) => tab.value === value) + step + tabs.length) % tabs.length;
    const button = event.currentTarget.querySelectorAll("button")[index];
    button?.focus();
    button?.click();
  }
  return (
    <div
      role="tablist"
      aria-label={label}
      onKeyDown={moveByArrow}
      className={cn("inline-flex max-w-full gap-0.5 overflow-x-auto rounded-lg bg-canvas p-0.5", className)}
    >
      {tabs.map((tab) => (
        <button
          key={tab.value}
          type="button"
          role="tab"
          aria-selected={tab.value === value}
          tabIndex={tab.value === value ? 0 : -1}
          onClick={() => onChange(tab.value)}
          className="inline-flex h-9 flex-1 items-center justify-center gap-1.5 rounded-md border border-transparent px-2.5 text-sm font-medium whitespace-nowrap text-muted -outline-offset-1 hover:text-ink aria-selected:border-line aria-selected:bg-raised aria-selected:text-ink aria-selected:shadow-control md:h-7 [&_svg]:size-3.5"
        >
          {tab.label}
        </button>
      ))}
    </div>
  );
}
