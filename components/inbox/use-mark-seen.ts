import { useEffect } from "react";
import { z } from "zod";
import { api } from "@/components/api/client";
import { decisionPath } from "@/components/api/decisions";
import type { Decision } from "@/lib/contract/decision";

const reported = new Set<string>();

/** Records once that this card was opened. One passed over with `j`, or shown in a hidden tab, does not count. */
export function useMarkSeen({ id, version }: Decision, isArmed: boolean): void {
  useEffect(() => {
    const key = `${id} ${version}`;
    if (!isArmed || reported.has(key)) return;
    reported.add(key);
    api.post(decisionPath(id, "seen"), z.unknown(), { version }).catch(() => reported.delete(key));
  }, [id, version, isArmed]);
}
