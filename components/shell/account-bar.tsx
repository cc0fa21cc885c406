import { LogOut, Monitor, Moon, Sun } from "lucide-react";
import { useReducer, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { Button } from "@/components/ui/button";
import { signOut } from "./sign-out";
import { currentTheme, setTheme } from "./theme";

export const THEME_ICONS = { system: Monitor, light: Sun, dark: Moon };
const NEXT_THEME = { system: "light", light: "dark", dark: "system" } as const;

export function AccountBar(): ReactNode {
  const me = useMe();
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const theme = currentTheme();
  const ThemeIcon = THEME_ICONS[theme];
  const themeLabel = `Theme: ${theme}. Switch to ${NEXT_THEME[theme]}`;
  return (
    <div className="flex items-center gap-0.5 pl-2">
      <div className="min-w-0 flex-1">
        <p className="truncate font-medium">{me.name}</p>
        <p className="text-xs text-faint capitalize">{me.role}</p>
      </div>
      <Button
        variant="ghost"
        size="icon"
        aria-label={themeLabel}
        title={themeLabel}
        onClick={() => {
          setTheme(NEXT_THEME[theme]);
          redraw();
        }}
      >
        <ThemeIcon />
      </Button>
      <Button variant="ghost" size="icon" aria-label="Sign out" title="Sign out" onClick={signOut}>
        <LogOut />
      </Button>
    </div>
  );
}
