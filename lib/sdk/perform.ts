import { maskRepeats } from "@/lib/core/secrets/sent";
import type { ClaimedApproval, Client } from "./client";
import { messageOf } from "./errors";

/** Runs what was claimed, and reports whether it threw. */
export async function runAndReport<Claimed extends ClaimedApproval, Output>(
  client: Client,
  claimed: Claimed,
  run: (claimed: Claimed) => Output | Promise<Output>,
): Promise<Output> {
  try {
    const output = await run(claimed);
    await client.report(claimed.decision.id, { status: "succeeded" });
    return output;
  } catch (error) {
    const detail = maskRepeats(messageOf(error), claimed.decision.action?.input, claimed.input);
    await client.report(claimed.decision.id, { status: "failed", detail });
    throw error;
  }
}
