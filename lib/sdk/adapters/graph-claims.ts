// LangGraph resumes an interrupted node by running it again, perhaps in another process. A call then finds its decision by
// its place in the graph. It goes on under that approval only if it was suspended: one that finished, crashed or is still
// running has used it up.
import type { RunnableConfig } from "@langchain/core/runnables";
import type { Decision } from "@/lib/contract/decision";
import type { DecisionRequest } from "@/lib/contract/request";
import type { AskOptions, ClaimedApproval, Client } from "@/lib/sdk/client";
import { NotApprovedError, SaysoError } from "@/lib/sdk/errors";

/** Past this many decisions in one place, a call is asked about as if it had none. */
const MOST_TRIES = 25;
const WAS_STARTED = "**This call was started before.** The graph is running it again, so a yes may repeat what it did.";
const MAY_HAVE_STARTED =
  "**This call may have been started before.** The graph is running its step again, so a yes may repeat what it did.";
const PASSED_OVER = "The approval no longer held when the graph came back to it, so the call was asked about again.";

export interface GraphClaim extends ClaimedApproval {
  /** Absent where nothing could resume it. */
  claimKey?: string;
}

/** How many calls with no id each run of a node has made. */
const unnamedCalls = new WeakMap<object, number>();

/** The same on every run of one node at one checkpoint. Undefined outside a graph that can be resumed. */
export async function placeInGraph(
  { configurable = {} }: RunnableConfig,
  tool: string,
  callId: string | undefined,
): Promise<string | undefined> {
  const { thread_id: thread, checkpoint_ns: task, __pregel_scratchpad: nodeRun } = configurable;
  if (thread === undefined || !task || !nodeRun) return undefined;
  if (!callId) unnamedCalls.set(nodeRun, (unnamedCalls.get(nodeRun) ?? 0) + 1);
  const place = JSON.stringify([thread, task, tool, callId || unnamedCalls.get(nodeRun)]);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(place)));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Whether a decision that an earlier run left behind is of no more use. A denial still stands. */
function hasLapsed(error: unknown): boolean {
  if (error instanceof NotApprovedError) return error.decision.status !== "denied";
  return (
    error instanceof SaysoError && ["not_approved", "expired", "conflict", "idempotency_mismatch"].includes(error.code)
  );
}

/** `authorize`, which first goes through the decisions that earlier runs made in this place. */
export async function authorizeInGraph(
  client: Client,
  first: DecisionRequest,
  place: string,
  options: AskOptions,
): Promise<GraphClaim> {
  let warning: string | undefined;
  const warned = (): DecisionRequest =>
    warning ? { ...first, details: `${warning}\n\n${first.details ?? ""}`.trim() } : first;
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    let hasWaited = false;
    let decision: Decision | undefined;
    const onPending = (pending: Decision): void => {
      hasWaited = true;
      options.onPending?.(pending);
    };
    try {
      decision = await client.ask(warned(), { ...options, onPending, idempotencyKey: `graph-${place}-${tries}` });
      const claimKey = crypto.randomUUID();
      const claim = { claimKey, resume: true, signal: options.signal };
      return { ...(await client.redeem(decision, first.action, claim)), claimKey };
    } catch (error) {
      const isTaken = error instanceof SaysoError && error.code === "already_claimed";
      if (!isTaken && (hasWaited || !hasLapsed(error))) throw error;
      // One that was asked in other words cannot be read, so nothing is known of what became of it.
      if (!decision) warning ??= MAY_HAVE_STARTED;
      else if (decision.claimedAt || (isTaken && !decision.outcome)) warning = WAS_STARTED;
      // It could hold again, as when a pause ends, and a later run would use it after the one that replaced it.
      if (decision && !isTaken) await client.report(decision.id, { status: "failed", detail: PASSED_OVER });
    }
  }
  return client.authorize(warned(), options);
}
