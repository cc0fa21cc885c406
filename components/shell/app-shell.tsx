"use client";

import { useQuery } from "@tanstack/react-query";
import { usePathname, useRouter } from "next/navigation";
import { useEffect, useState, type ReactNode } from "react";
import { interruptedPerson } from "@/components/api/ended-sign-in";
import { followChanges, useIsOffline } from "@/components/api/live";
import { meQuery } from "@/components/api/me";
import { usePendingSync } from "@/components/api/pending-sync";
import { useNotices } from "@/components/devices/use-notices";
import { useWaitingCounts } from "@/components/inbox/use-waiting-counts";
import { useDeparture } from "@/components/ui/departures";
import { NavigateContext } from "@/components/ui/link";
import { Logo } from "@/components/ui/logo";
import { ErrorState } from "@/components/ui/states";
import { useHotkeys } from "@/components/ui/use-hotkeys";
import { Banners } from "./banners";
import { BottomBar } from "./bottom-bar";
import { CommandPalette } from "./command-palette";
import { navPageAt } from "./navigation";
import { RestoreNotice } from "./restore-notice";
import { RoleGate } from "./role-gate";
import { ShortcutsDialog } from "./shortcuts-dialog";
import { Sidebar } from "./sidebar";
import { useFollowAccount } from "./use-follow-account";
import { useShellKeys } from "./use-shell-keys";

const SIGN_IN_CHECK_MS = 3000;

function PageTitle({ waiting }: { waiting: string }): ReactNode {
  const page = navPageAt(usePathname())?.label;
  return <title>{`${waiting && `(${waiting}) `}${page ? `${page} · ` : ""}Sayso`}</title>;
}

function SignedInShell({ children }: { children: ReactNode }): ReactNode {
  const [overlay, setOverlay] = useState<"palette" | "shortcuts" | null>(null);
  const waiting = useWaitingCounts().mine;
  const router = useRouter();
  const depart = useDeparture();
  const navigate = (href: string): void => depart(() => router.push(href));
  const openShortcuts = (): void => setOverlay("shortcuts");
  const closeOverlay = (): void => setOverlay(null);

  useEffect(() => followChanges(), []);
  usePendingSync();
  useNotices(navigate);
  useFollowAccount();
  useShellKeys(() => setOverlay(overlay === "palette" ? null : "palette"), navigate);
  useHotkeys({ "?": openShortcuts });

  return (
    <NavigateContext value={navigate}>
      <div className="group/shell flex h-dvh max-md:flex-col">
        <PageTitle waiting={waiting} />
        <Sidebar waiting={waiting} onOpenPalette={() => setOverlay("palette")} onOpenShortcuts={openShortcuts} />
        <main className="relative flex min-h-0 min-w-0 flex-1 flex-col overflow-y-auto bg-surface md:my-2 md:mr-2 md:rounded-xl md:border md:shadow-control">
          <RestoreNotice />
          <RoleGate>{children}</RoleGate>
        </main>
        <Banners />
        <BottomBar waiting={waiting} />
        {overlay === "palette" && (
          <CommandPalette onClose={closeOverlay} onNavigate={navigate} onOpenShortcuts={openShortcuts} />
        )}
        {overlay === "shortcuts" && <ShortcutsDialog onClose={closeOverlay} />}
      </div>
    </NavigateContext>
  );
}

/** The frame of every page behind sign-in. A page fills it with a PageHeader and a PageBody. */
export function AppShell({ children }: { children: ReactNode }): ReactNode {
  const router = useRouter();
  // A refused event stream looks the same as a lost connection. Only `/me` can tell that the sign-in has ended.
  const me = useQuery({ ...meQuery, refetchInterval: useIsOffline() && SIGN_IN_CHECK_MS });
  const isSignedOut = me.error?.problem.status === 401;
  const personId = me.data?.id ?? null;

  useEffect(() => {
    if (!isSignedOut) return;
    interruptedPerson.set(personId);
    const here = window.location.pathname + window.location.search;
    router.replace(here === "/" ? "/sign-in" : `/sign-in?next=${encodeURIComponent(here)}`);
  }, [isSignedOut, personId, router]);

  if (me.data && !isSignedOut) return <SignedInShell>{children}</SignedInShell>;
  return (
    <main className="grid h-dvh place-items-center">
      <title>Sayso</title>
      {me.error && !isSignedOut ? (
        <ErrorState error={me.error} onRetry={me.refetch} />
      ) : (
        <Logo className="size-8 animate-pulse" />
      )}
    </main>
  );
}
