import { ChevronDown, Search } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

// Below 16 px, a phone zooms in on the focused field.
const CONTROL =
  "w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-lg text-ink shadow-control placeholder:text-faint focus-visible:-outline-offset-1 disabled:opacity-60 aria-invalid:border-danger md:text-sm";

export function Input({ className, ...props }: ComponentProps<"input">): ReactNode {
  return <input className={cn(CONTROL, "h-10 md:h-8", className)} {...props} />;
}

export function SearchInput({ className, ...props }: ComponentProps<"input">): ReactNode {
  return (
    <span className={cn("relative block min-w-0", className)}>
      <Search className="pointer-events-none absolute top-1/2 left-2.5 size-3.5 -translate-y-1/2 text-faint" />
      <Input type="search" autoComplete="off" className="pl-8 text-ellipsis" {...props} />
    </span>
  );
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">): ReactNode {
  return <textarea rows={3} className={cn(CONTROL, "block py-1.5", className)} {...props} />;
}

/** The browser's own select, which suits phones and keyboards best. Its children are `<option>`s. */
export function Select({ className, ...props }: ComponentProps<"select">): ReactNode {
  return (
    <span className={cn("relative block min-w-0", className)}>
      <select className={cn(CONTROL, "h-10 appearance-none truncate pr-7 md:h-8")} {...props} />
      <ChevronDown className="pointer-events-none absolute top-1/2 right-2 size-3.5 -translate-y-1/2 text-faint" />
    </span>
  );
}
