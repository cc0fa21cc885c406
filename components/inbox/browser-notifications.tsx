import { useQuery } from "@tanstack/react-query";
import { BellOff, BellRing } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { meQuery, type Person } from "@/components/api/me";
import { pendingQuery } from "@/components/api/pending";
import { withPlansAsRows } from "@/components/api/plan-rows";
import { revealInvisible } from "@/lib/core/invisible";
import { agentNameFor } from "@/components/decision/whose";
import { Button } from "@/components/ui/button";
import { toast } from "@/components/ui/toast";
import type { DecisionSummary } from "@/lib/contract/summary";
import { isMineToAnswer } from "./eligibility";

const OPT_IN = "sayso-notifications";

function isSupported(): boolean {
  return "Notification" in window && "serviceWorker" in navigator;
}

function isOptedIn(): boolean {
  return isSupported() && Notification.permission === "granted" && localStorage.getItem(OPT_IN) !== null;
}

/** One notice for a burst. It links to a card, and decides nothing. */
async function announce(me: Person, first: DecisionSummary, count: number): Promise<void> {
  // Phones show notifications only through a service worker.
  await navigator.serviceWorker.register("/notifications.js");
  const worker = await navigator.serviceWorker.ready;
  await worker.showNotification(count > 1 ? `${count} decisions need you` : `${agentNameFor(me, first)} needs you`, {
    body: revealInvisible(first.title),
    icon: "/icon-192.png",
    tag: first.id,
    data: { path: `/d/${first.id}` },
  });
}

/** Announces what arrives while the person is looking elsewhere. */
export function useArrivalNotifications(): void {
  const items = useQuery(pendingQuery).data?.items;
  const me = useQuery(meQuery).data;
  const known = useRef<Set<string>>(undefined);
  useEffect(() => {
    if (!items || !me) return;
    const rows = withPlansAsRows(items.filter((row) => isMineToAnswer(row, me)));
    const before = known.current;
    known.current = new Set(rows.map(({ id }) => id));
    const arrivals = before ? rows.filter(({ id }) => !before.has(id)) : [];
    if (arrivals[0] && !document.hasFocus() && isOptedIn())
      announce(me, arrivals[0], arrivals.length).catch(console.error);
  }, [items, me]);
}

export function NotificationsButton(): ReactNode {
  const [isOn, setOn] = useState(isOptedIn);
  async function toggle(): Promise<void> {
    if (isOn) {
      localStorage.removeItem(OPT_IN);
    } else if (!isSupported()) {
      toast("Notifications need HTTPS or localhost, and on an iPhone the inbox added to the home screen.", "danger");
    } else if ((await Notification.requestPermission()) === "granted") {
      localStorage.setItem(OPT_IN, "on");
      toast("This browser will tell you when something arrives, while Sayso is open in a tab.");
    } else {
      toast("The browser has blocked notifications. Allow them in its settings for this site.", "danger");
    }
    setOn(isOptedIn());
  }
  return (
    <Button
      variant="ghost"
      size="icon"
      aria-label="Browser notifications"
      title={`Browser notifications are ${isOn ? "on" : "off"}`}
      aria-pressed={isOn}
      className="-mr-2"
      onClick={toggle}
    >
      {isOn ? <BellRing className="text-accent" /> : <BellOff />}
    </Button>
  );
}
