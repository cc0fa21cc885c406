import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

/** Children are the label; without them, give an `aria-label`. */
type ToggleProps = Omit<ComponentProps<"input">, "type">;

const LABEL = "inline-flex cursor-pointer items-center gap-2 has-disabled:cursor-default";

export function Checkbox({ children, className, ...props }: ToggleProps): ReactNode {
  return (
    <label className={cn(LABEL, className)}>
      <input type="checkbox" className="size-4 shrink-0 cursor-[inherit] accent-accent-solid md:size-3.5" {...props} />
      {children}
    </label>
  );
}

export function Switch({ children, className, ...props }: ToggleProps): ReactNode {
  return (
    <label className={cn(LABEL, className)}>
      <input
        type="checkbox"
        role="switch"
        className="h-5 w-8 shrink-0 cursor-[inherit] appearance-none rounded-full bg-line-strong p-0.5 before:block before:size-4 before:rounded-full before:bg-white before:shadow-control before:transition-transform checked:bg-accent-solid checked:before:translate-x-3 disabled:opacity-50"
        {...props}
      />
      {children}
    </label>
  );
}
