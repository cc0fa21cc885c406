import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useRef } from "react";
import { type Person, useMe } from "@/components/api/me";
import { pendingQuery } from "@/components/api/pending";
import { withPlansAsRows } from "@/components/api/plan-rows";
import { agentNameFor } from "@/components/decision/whose";
import { isMineToAnswer } from "@/components/inbox/eligibility";
import { DIGEST_TAG } from "@/lib/contract/push";
import type { DecisionSummary } from "@/lib/contract/summary";
import { revealInvisible } from "@/lib/core/invisible";
import { clearSettledNotices, showNotice } from "./browser";
import { DEVICES, keepSubscribed, deviceStatusOf } from "./this-device";

/** One notice for a burst, where no push will bring one. It links to a card, and decides nothing. */
async function announce(me: Person, arrivals: DecisionSummary[]): Promise<void> {
  const [first, second] = arrivals;
  if (!first || (await deviceStatusOf(me)).notifies !== "in a tab") return;
  await showNotice({
    title: second ? `${arrivals.length} decisions need you` : `${agentNameFor(me, first)} needs you`,
    body: revealInvisible(first.gist ?? first.title),
    path: `/d/${first.id}`,
    tag: second ? DIGEST_TAG : first.id,
    decisionIds: arrivals.map(({ id }) => id),
    buttons: [],
  });
}

/** Announces what arrives while the person is looking elsewhere, and clears the notices of what no longer waits. */
function useArrivals(me: Person): void {
  const items = useQuery(pendingQuery).data?.items;
  const known = useRef<Set<string>>(undefined);
  useEffect(() => {
    if (!items) return;
    const rows = withPlansAsRows(items.filter((row) => isMineToAnswer(row, me)));
    const [before, now] = [known.current, new Set(rows.map(({ id }) => id))];
    known.current = now;
    if (!before || [...before].some((id) => !now.has(id))) clearSettledNotices().catch(console.error);
    const arrivals = before ? rows.filter(({ id }) => !before.has(id)) : [];
    if (!document.hasFocus()) announce(me, arrivals).catch(console.error);
  }, [items, me]);
}

/** The open page's part in this device's notifications. `navigate` is given the card of a notice that was tapped. */
export function useNotices(navigate: (path: string) => void): void {
  const [me, client] = [useMe(), useQueryClient()];
  const onMessage = useEffectEvent(({ data }: MessageEvent<{ path: string }>) => navigate(data.path));
  const onLoad = useEffectEvent(() => keepSubscribed(me).then(() => client.invalidateQueries({ queryKey: DEVICES })));
  useArrivals(me);
  useEffect(() => void onLoad().catch(console.error), [me.id]);
  useEffect(() => {
    const listener = (event: MessageEvent): void => onMessage(event);
    navigator.serviceWorker?.addEventListener("message", listener);
    return () => navigator.serviceWorker?.removeEventListener("message", listener);
  }, []);
}
