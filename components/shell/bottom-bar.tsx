import { Menu } from "lucide-react";
import { usePathname } from "next/navigation";
import { useState, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { Dialog } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import { AccountBar } from "./account-bar";
import { NavList } from "./nav-list";
import { navPageAt, navPagesFor } from "./navigation";

const PAGES_ON_BAR = 4;
const TAB =
  "relative flex h-13 flex-1 flex-col items-center justify-center gap-0.5 text-[11px] leading-4 font-medium text-faint aria-[current]:text-ink";

/** Navigation on phones. It gives way to an open card, whose buttons need the same place under the thumb. */
export function BottomBar({ waiting }: { waiting: string }): ReactNode {
  const [isMenuOpen, setMenuOpen] = useState(false);
  const current = navPageAt(usePathname());
  const pages = navPagesFor(useMe()).slice(0, PAGES_ON_BAR);
  const isUnderMore = current !== undefined && !pages.includes(current);
  return (
    <>
      <nav
        aria-label="Main pages"
        className="flex shrink-0 border-t bg-surface pb-[env(safe-area-inset-bottom)] group-has-data-card-open/shell:hidden md:hidden"
      >
        {pages.map(({ label, href, icon: Icon }) => (
          <Link key={href} href={href} aria-current={href === current?.href ? "page" : undefined} className={TAB}>
            <Icon className="size-5" strokeWidth={1.75} />
            {label}
            {href === "/" && waiting && (
              <span className="absolute top-1 left-1/2 ml-1.5 min-w-4 rounded-full bg-accent-solid px-1 text-center text-[10px] text-white">
                {waiting}
              </span>
            )}
          </Link>
        ))}
        <button type="button" aria-current={isUnderMore || undefined} className={TAB} onClick={() => setMenuOpen(true)}>
          <Menu className="size-5" strokeWidth={1.75} />
          More
        </button>
      </nav>
      {isMenuOpen && (
        <Dialog onClose={() => setMenuOpen(false)} title="More">
          <NavList waiting={waiting} skip={PAGES_ON_BAR} onNavigate={() => setMenuOpen(false)} />
          <AccountBar />
        </Dialog>
      )}
    </>
  );
}
