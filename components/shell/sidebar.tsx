import { Keyboard, Search } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Logo } from "@/components/ui/logo";
import { AccountBar } from "./account-bar";
import { NavList } from "./nav-list";

interface SidebarProps {
  waiting: string;
  onOpenPalette: () => void;
  onOpenShortcuts: () => void;
}

export function Sidebar({ waiting, onOpenPalette, onOpenShortcuts }: SidebarProps): ReactNode {
  return (
    <aside className="flex w-52 shrink-0 flex-col gap-2 overflow-y-auto p-2 max-md:hidden">
      <div className="flex h-11 shrink-0 items-center gap-0.5 pl-2">
        <Logo className="size-5" />
        <span className="ml-1.5 flex-1 text-base font-semibold tracking-tight">Sayso</span>
        <Button
          variant="ghost"
          size="icon"
          aria-label="Keyboard shortcuts"
          title="Keyboard shortcuts (?)"
          onClick={onOpenShortcuts}
        >
          <Keyboard />
        </Button>
        <Button
          variant="ghost"
          size="icon"
          aria-label="Commands"
          title="Commands (⌘K or Ctrl+K)"
          onClick={onOpenPalette}
        >
          <Search />
        </Button>
      </div>
      <div className="flex-1">
        <NavList waiting={waiting} />
      </div>
      <AccountBar />
    </aside>
  );
}
