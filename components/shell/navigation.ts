import {
  Activity,
  Bell,
  Bot,
  ChartColumn,
  CircleUser,
  Eye,
  HardDrive,
  Inbox,
  Puzzle,
  Scale,
  ScrollText,
  ShieldCheck,
  Users,
  Waypoints,
  type LucideIcon,
} from "lucide-react";
import type { Person } from "@/components/api/me";
import { ROLES, type Role } from "@/lib/contract/access";

export interface NavPage {
  label: string;
  href: string;
  icon: LucideIcon;
  /** The key that follows `g`. */
  chord: string;
  group?: "Configure" | "Settings";
  roles: readonly Role[];
  /** Most installations never observe, and would only wonder what it is. */
  needsObserved?: true;
}

const REVIEWERS = ["admin", "auditor"] as const;
const ADMINS = ["admin"] as const;

// prettier-ignore
const NAV_PAGES: NavPage[] = [
  { label: "Inbox", href: "/", icon: Inbox, chord: "i", roles: ROLES },
  { label: "Runs", href: "/runs", icon: Waypoints, chord: "u", roles: ROLES },
  { label: "Activity", href: "/activity", icon: Activity, chord: "v", roles: ROLES },
  { label: "Audit", href: "/audit", icon: ScrollText, chord: "a", roles: REVIEWERS },
  { label: "Dashboard", href: "/dashboard", icon: ChartColumn, chord: "d", roles: REVIEWERS },
  { label: "Scopes", href: "/scopes", icon: ShieldCheck, chord: "m", roles: ROLES },
  { label: "Observing", href: "/observing", icon: Eye, chord: "b", roles: ROLES, needsObserved: true },
  { label: "Agents", href: "/agents", icon: Bot, chord: "e", group: "Configure", roles: ADMINS },
  { label: "Policy", href: "/policy", icon: Scale, chord: "p", group: "Configure", roles: REVIEWERS },
  { label: "Skills", href: "/skills", icon: Puzzle, chord: "s", group: "Configure", roles: ROLES },
  { label: "Team", href: "/settings/team", icon: Users, chord: "t", group: "Settings", roles: ADMINS },
  { label: "Notifications", href: "/settings/notifications", icon: Bell, chord: "o", group: "Settings", roles: ADMINS },
  { label: "Storage", href: "/settings/storage", icon: HardDrive, chord: "r", group: "Settings", roles: ADMINS },
  { label: "Account", href: "/settings/account", icon: CircleUser, chord: "c", group: "Settings", roles: ROLES },
];

export function navPagesFor({ role, hasObserved }: Person): NavPage[] {
  return NAV_PAGES.filter(({ roles, needsObserved }) => roles.includes(role) && (hasObserved || !needsObserved));
}

/** The page that a path belongs to. A decision's own link belongs to the inbox. */
export function navPageAt(pathname: string): NavPage | undefined {
  const path = pathname.startsWith("/d/") ? "/" : pathname;
  return NAV_PAGES.find(({ href }) => path === href || path.startsWith(`${href}/`));
}
