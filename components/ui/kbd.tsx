import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

export function Kbd({ className, ...props }: ComponentProps<"kbd">): ReactNode {
  return (
    <kbd
      className={cn(
        "inline-flex h-4.5 min-w-4.5 shrink-0 items-center justify-center rounded border border-current/25 px-1 font-sans text-[11px] leading-none font-medium",
        className,
      )}
      {...props}
    />
  );
}

/** The key of the control that holds it. It stays out of the control's name, and off phones. */
export function KeyHint({ className, ...props }: ComponentProps<"kbd">): ReactNode {
  return <Kbd aria-hidden className={cn("max-md:hidden", className)} {...props} />;
}
