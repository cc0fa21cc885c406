import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

/** Holds a plain `<thead>` and `<tbody>` of `Th` and `Td`, and scrolls sideways when it must. */
export function Table({ label, className, ...props }: ComponentProps<"table"> & { label: string }): ReactNode {
  return (
    <div role="group" aria-label={label} tabIndex={0} className="relative overflow-x-auto rounded-lg border">
      <table aria-label={label} className={cn("w-full text-sm [&_tbody_tr]:border-t", className)} {...props} />
    </div>
  );
}

export function Th({ className, ...props }: ComponentProps<"th">): ReactNode {
  return (
    <th
      scope="col"
      className={cn("h-8 bg-sunken px-3 text-left text-xs font-medium whitespace-nowrap text-faint", className)}
      {...props}
    />
  );
}

export function Td({ className, ...props }: ComponentProps<"td">): ReactNode {
  return <td className={cn("h-10 px-3 py-1.5", className)} {...props} />;
}
