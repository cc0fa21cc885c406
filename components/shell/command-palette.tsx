import { useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Activity, Inbox, Keyboard, LogOut, Search, Waypoints, type LucideIcon } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { pendingQuery } from "@/components/api/pending";
import { revealInvisible } from "@/lib/core/invisible";
import { Modal } from "@/components/ui/dialog";
import { KeyHint } from "@/components/ui/kbd";
import { THEME_ICONS } from "./account-bar";
import { navPagesFor } from "./navigation";
import { signOut } from "./sign-out";
import { setTheme, THEMES } from "./theme";

const MAX_DECISIONS = 5;
const SEARCHES = [
  { where: "the inbox", icon: Search, address: "/?q=" },
  { where: "the runs", icon: Waypoints, address: "/runs?q=" },
  { where: "all activity", icon: Activity, address: "/activity?view=all&q=" },
];

interface PaletteCommand {
  /** Where labels may repeat. */
  id?: string;
  label: string;
  icon: LucideIcon;
  keys?: string[];
  run: () => void;
}

interface CommandPaletteProps {
  onClose: () => void;
  onNavigate: (href: string) => void;
  onOpenShortcuts: () => void;
}

export function CommandPalette({ onClose, onNavigate, onOpenShortcuts }: CommandPaletteProps): ReactNode {
  const me = useMe();
  const [search, setSearch] = useState("");
  const waiting = useQuery(pendingQuery).data?.items ?? [];
  const text = search.trim();
  const commands: PaletteCommand[] = [
    ...navPagesFor(me).map(({ label, href, icon, chord }) => ({
      label: `Go to ${label}`,
      icon,
      keys: ["G", chord.toUpperCase()],
      run: () => onNavigate(href),
    })),
    ...THEMES.map((theme) => ({
      label: `Use the ${theme} theme`,
      icon: THEME_ICONS[theme],
      run: () => setTheme(theme),
    })),
    { label: "Show keyboard shortcuts", icon: Keyboard, keys: ["?"], run: onOpenShortcuts },
    { label: "Sign out", icon: LogOut, run: signOut },
  ];
  const words = text.toLowerCase().split(/\s+/);
  const isMatch = (label: string): boolean => words.every((word) => label.toLowerCase().includes(word));
  const shown = commands.filter(({ label }) => isMatch(label));
  if (text) {
    for (const { id, title } of waiting.filter(({ title }) => isMatch(title)).slice(0, MAX_DECISIONS)) {
      shown.push({ id, label: revealInvisible(title), icon: Inbox, run: () => onNavigate(`/d/${id}`) });
    }
    for (const { where, icon, address } of SEARCHES) {
      const run = (): void => onNavigate(`${address}${encodeURIComponent(text)}`);
      shown.push({ label: `Search ${where} for “${text}”`, icon, run });
    }
  }
  return (
    <Modal onClose={onClose} title="Commands" className="md:max-w-xl">
      <Command label="Type a command or search" shouldFilter={false} vimBindings={false} loop>
        <Command.Input
          value={search}
          onValueChange={setSearch}
          maxLength={200}
          placeholder="Type a command or search…"
          className="h-12 w-full border-b px-4 text-lg outline-none placeholder:text-faint md:text-base"
        />
        <Command.List className="max-h-84 scroll-py-1.5 overflow-y-auto p-1.5">
          {shown.map(({ label, id = label, icon: Icon, keys, run }) => (
            <Command.Item
              key={id}
              value={id}
              onSelect={() => {
                onClose();
                run();
              }}
              className="flex h-9 cursor-pointer items-center gap-1 rounded-md px-2.5 text-muted data-[selected=true]:bg-selected data-[selected=true]:text-ink"
            >
              <Icon className="mr-2 size-4 shrink-0" strokeWidth={1.75} />
              <span className="flex-1 truncate">{label}</span>
              {keys?.map((key, index) => (
                <KeyHint key={index}>{key}</KeyHint>
              ))}
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Modal>
  );
}
