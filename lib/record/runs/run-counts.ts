import { runDigestOf } from "@/lib/core/decision/erased";
import type { Decision, Run } from "@/lib/record/generated/sqlite/client";

export type CountedCall = Pick<
  Decision,
  "runId" | "agentId" | "project" | "status" | "decidedBy" | "outcome" | "erasedAt"
>;

/** Each is also a condition in `recountRuns`. */
export const RUN_COUNTS = ["calls", "asked", "waiting", "denied", "failed"] as const;

/** A commit's changes to the rows of runs: one for each run, however many of its calls the commit holds. */
export class RunCounts {
  private readonly runs = new Map<string, Run>();

  /** Those that do not come to nothing. Most outcomes do. */
  rows(): Run[] {
    return [...this.runs.values()].filter((row) => RUN_COUNTS.some((count) => row[count] !== 0));
  }

  addNew(call: CountedCall & { seq: number }): void {
    const row = this.add(call, 1);
    if (row) row.lastSeq = call.seq;
  }

  change(before: CountedCall, after: CountedCall): void {
    this.add(before, -1);
    this.add(after, 1);
  }

  private add(call: CountedCall, sign: 1 | -1): Run | undefined {
    const { runId, agentId, project, status } = call;
    if (runId === null || call.erasedAt !== null) return undefined;
    const key = `${agentId} ${runId}`;
    const row = this.runs.get(key) ?? {
      runId,
      agentId,
      digest: runDigestOf(runId),
      project,
      lastSeq: 0,
      calls: 0,
      asked: 0,
      waiting: 0,
      denied: 0,
      failed: 0,
    };
    this.runs.set(key, row);
    row.calls += sign;
    if (call.decidedBy !== "rule") row.asked += sign;
    if (status === "pending") row.waiting += sign;
    if (status === "denied") row.denied += sign;
    if (call.outcome === "failed") row.failed += sign;
    return row;
  }
}
