import { useMutation, type UseMutationResult, useQueryClient } from "@tanstack/react-query";
import { api, type ApiError } from "@/components/api/client";
import { useLiveRefresh } from "@/components/api/use-live-refresh";
import { pauseRun, readRun, resumeRun, stopRun } from "@/lib/contract/endpoints/runs";
import { type RunAddress, runFilterOf } from "@/lib/contract/run-page";
import type { Run } from "@/lib/contract/runs";

/** The key that every query of these pages begins with. */
export const RUNS = "runs";
/** A run turns idle with no event to say so. */
export const IDLE_CHECK_MS = 60_000;
const REFRESH_MS = 1500;

/** However busy the runs are, each page that is loaded costs one request in `REFRESH_MS`, taken together. */
export function useLiveRuns(pagesLoaded: number): void {
  useLiveRefresh(
    [RUNS],
    ({ type, decisionId }) => (decisionId !== null && type !== "decision.seen") || type.startsWith("run."),
    REFRESH_MS * Math.max(1, pagesLoaded),
  );
}

export function keyOfRun({ project, agent, owner, runId }: RunAddress): string {
  return `${project} ${agent} ${owner?.email} ${runId}`;
}

/** The `runId` goes in the query, where it can be any text. */
function addressOf(run: RunAddress): {
  params: { runId: string };
  query: Record<"id" | "agent" | "owner" | "project", string>;
} {
  const { runId, ...names } = runFilterOf(run);
  return { params: { runId: "-" }, query: { id: runId, ...names } };
}

export function fetchRun(run: RunAddress, signal: AbortSignal): Promise<Run> {
  return api(readRun, { ...addressOf(run), signal });
}

export type Order = { verb: "pause" } | { verb: "resume"; from: "paused" | "stopped" } | { verb: "stop"; note: string };

function send(run: RunAddress, order: Order): Promise<Run> {
  if (order.verb === "pause") return api(pauseRun, addressOf(run));
  if (order.verb === "stop") return api(stopRun, { ...addressOf(run), body: { note: order.note } });
  return api(resumeRun, { ...addressOf(run), body: { from: order.from } });
}

/** It stays pending until the page shows what came of it, so that no button offers the old state meanwhile. */
export function useSteering(run: RunAddress): UseMutationResult<Run, ApiError, Order> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (order: Order) => send(run, order),
    onSettled: () => client.invalidateQueries({ queryKey: [RUNS] }),
  });
}
