import { usePathname } from "next/navigation";
import { Fragment, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { Link } from "@/components/ui/link";
import { navPageAt, navPagesFor } from "./navigation";

interface NavListProps {
  waiting: string;
  /** How many of the first pages are on offer elsewhere. */
  skip?: number;
  onNavigate?: () => void;
}

export function NavList({ waiting, skip = 0, onNavigate }: NavListProps): ReactNode {
  const pages = navPagesFor(useMe()).slice(skip);
  const current = navPageAt(usePathname());
  return (
    <nav aria-label="Pages" className="space-y-px">
      {pages.map(({ label, href, icon: Icon, group, chord }, index) => (
        <Fragment key={href}>
          {group !== pages[index - 1]?.group && (
            <p className="px-2 pt-4 pb-1 text-xs font-medium text-faint">{group}</p>
          )}
          <Link
            href={href}
            title={`G then ${chord.toUpperCase()}`}
            aria-current={href === current?.href ? "page" : undefined}
            onClick={onNavigate}
            className="flex h-10 items-center gap-2.5 rounded-md px-2 font-medium text-muted hover:bg-selected/60 hover:text-ink aria-[current]:bg-selected aria-[current]:text-ink md:h-7.5"
          >
            <Icon className="size-4" strokeWidth={1.75} />
            {label}
            {href === "/" && waiting && <span className="ml-auto text-xs tabular-nums">{waiting}</span>}
          </Link>
        </Fragment>
      ))}
    </nav>
  );
}
