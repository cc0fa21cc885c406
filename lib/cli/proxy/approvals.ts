import type { Decision } from "@/lib/contract/decision";
import type { DecisionRequest } from "@/lib/contract/request";
import { claimFresh, type Client, type ClaimedApproval } from "@/lib/sdk/client";
import { NotApprovedError } from "@/lib/sdk/errors";
import type { OpenCall } from "./open-call";

/** Gives nothing if the client came back after the deadline: a yes that was left so long is too old to act on. */
async function waitWithClient(client: Client, decision: Decision, call: OpenCall): Promise<Decision | undefined> {
  if (decision.status !== "pending") return decision;
  for (;;) {
    const signal = AbortSignal.any([call.cancelled, call.left]);
    try {
      return await call.whileAsking(decision.url, () => client.wait(decision, { signal }));
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    await call.untilTakenUp();
    if (decision.expiresAt && Date.parse(decision.expiresAt) <= Date.now()) return undefined;
  }
}

/** Throws unless the call may run now. A call that is cancelled has its request withdrawn. */
export async function obtainApproval(
  client: Client,
  request: DecisionRequest,
  call: OpenCall,
): Promise<ClaimedApproval> {
  call.cancelled.throwIfAborted();
  const decision = await client.create(request);
  try {
    const settled = await waitWithClient(client, decision, call);
    if (settled) return await claimFresh(client, settled, request.action, { signal: call.cancelled });
  } catch (error) {
    if (!(error instanceof NotApprovedError)) await client.cancel(decision.id);
    throw error;
  }
  return obtainApproval(client, request, call);
}
