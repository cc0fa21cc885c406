import type { Action } from "@/lib/contract/request";
import { matchesSeal } from "@/lib/core/decision/seal";
import type { Seal } from "@/lib/core/decision/state";
import { weightOf } from "@/lib/core/weight";
import type { RunStep } from "./steps";

/** What an approved call can be known by. */
interface CallMarks {
  callId?: string;
  tool?: string;
  seal: Seal | null;
}

/** Some calls never get an outcome, as when the client refuses them. */
const MOST_KEPT = 200;
/** Each seal has its own salt, so the action is hashed once for each call that it is held against. */
const MOST_HASHED = 4 * 1024 ** 2;

/** A run's latest approvals that have no outcome, by their decisions' ids. */
export class UnreportedCalls {
  private readonly calls = new Map<string, CallMarks>();

  get size(): number {
    return this.calls.size;
  }

  apply(step: RunStep): void {
    if (step.type === "ended") this.calls.delete(step.id);
    if (step.type !== "approved") return;
    const { request, seal, reading } = step.call;
    if (reading.fromModel || !(request.callId ?? seal)) return;
    this.calls.set(step.id, { callId: request.callId, tool: request.action?.tool, seal });
    const [oldest = step.id] = this.calls.keys();
    if (this.calls.size > MOST_KEPT) this.calls.delete(oldest);
  }

  /** The newest that has this id, or without one, that was approved for just this action. */
  find({ callId, action }: { callId?: string; action?: Action }, sealKey: string): string | undefined {
    const newestFirst = [...this.calls].reverse();
    if (callId !== undefined) return newestFirst.find(([, call]) => call.callId === callId)?.[0];
    if (!action) return undefined;
    return newestFirst
      .filter(([, { tool }]) => tool === action.tool)
      .slice(0, Math.ceil(MOST_HASHED / weightOf(action, MOST_HASHED)))
      .find(([, { seal }]) => seal && matchesSeal(action, seal, sealKey))?.[0];
  }
}
