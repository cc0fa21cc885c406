import type { DecisionRequest } from "@/lib/contract/request";
import { fingerprintOf, outcomeKindOf } from "@/lib/core/decision/seal";
import type { App } from "@/lib/http/app";

const FEWEST_OUTCOMES = 5;
const LATEST_OUTCOMES = 50;
const OUTCOME_EVENTS = ["outcome.reported", "decision.erased"] as const;

/** An observed success must not spare an enforced call the card that follows a failure. */
export function failedLastTime(
  { store }: App,
  project: string,
  request: DecisionRequest,
  among: "approved" | "observed too" = "approved",
): Promise<boolean> {
  const fingerprint = fingerprintOf(request);
  return store.cache.get(`failed:${among}:${project}:${fingerprint}`, OUTCOME_EVENTS, async () => {
    const last = await store.reader.decision.findFirst({
      where: {
        project,
        fingerprint,
        outcomeSeq: { not: null },
        status: among === "approved" ? { not: "cancelled" } : undefined,
      },
      select: { outcome: true },
      orderBy: { outcomeSeq: "desc" },
    });
    return last?.outcome === "failed";
  });
}

/** The percentage of this agent's like requests that succeeded, once there are enough to go by. */
export function successRate({ store }: App, agentId: string, request: DecisionRequest): Promise<number | null> {
  const outcomeKind = outcomeKindOf(agentId, request);
  return store.cache.get(`success:${outcomeKind}`, OUTCOME_EVENTS, async () => {
    const latest = await store.reader.decision.findMany({
      where: { outcomeKind, outcomeSeq: { not: null } },
      select: { outcome: true },
      orderBy: { outcomeSeq: "desc" },
      take: LATEST_OUTCOMES,
    });
    if (latest.length < FEWEST_OUTCOMES) return null;
    return Math.round((100 * latest.filter(({ outcome }) => outcome === "succeeded").length) / latest.length);
  });
}
