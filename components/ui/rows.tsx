import type { ReactNode } from "react";

export function Rows({ children }: { children: ReactNode }): ReactNode {
  return <ul className="divide-y rounded-lg border">{children}</ul>;
}

interface RowProps {
  icon: ReactNode;
  title: string;
  badges?: ReactNode;
  detail: ReactNode;
  /** Its controls. */
  children?: ReactNode;
}

export function Row({ icon, title, badges, detail, children }: RowProps): ReactNode {
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1 px-3 py-2.5">
      <span
        aria-hidden
        className="grid size-8 shrink-0 place-items-center self-start rounded-lg bg-hover text-xs font-semibold text-muted md:mt-0.5 [&_svg]:size-4"
      >
        {icon}
      </span>
      <div className="min-w-0 flex-1 basis-40">
        <div className="flex items-center gap-1.5">
          <span className="truncate font-medium">{title}</span>
          {badges}
        </div>
        <div className="text-xs wrap-anywhere text-faint">{detail}</div>
      </div>
      <div className="ml-auto flex items-center gap-1.5">{children}</div>
    </li>
  );
}

export function NoRows({ children }: { children: ReactNode }): ReactNode {
  return <p className="rounded-lg border border-dashed px-4 py-6 text-center text-muted">{children}</p>;
}
