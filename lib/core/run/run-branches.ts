import { addsNoCommit, branchKey, branchMadeBy } from "@/lib/core/actions/branches";
import { folderOf } from "@/lib/core/actions/paths";
import type { DecisionState } from "@/lib/core/decision/state";
import type { RunStep } from "./steps";

const MOST_KEPT = 20;

function keyMadeBy({ request: { action }, reading, edited }: DecisionState): string | undefined {
  const line = action?.input.command;
  if (reading.plainTool !== "shell" || reading.fromModel || edited || typeof line !== "string") return undefined;
  // Any other key, such as a `workdir`, may take the line to another repository.
  const isPlain = Object.keys(action?.input ?? {}).every((key) => /^(?:command|description|timeout)$/.test(key));
  const name = isPlain ? branchMadeBy(line) : undefined;
  return name === undefined || action?.cwd === undefined ? undefined : branchKey(folderOf(action.cwd), name);
}

/** The branches that a run has made, for as long as nothing can have been committed to them. */
export class RunBranches {
  empty: string[] = [];
  /** By the calls that are making them. */
  private readonly coming = new Map<string, string>();
  /** The calls under way that may commit. */
  private committing: string[] = [];

  apply(step: RunStep): void {
    if (step.type === "asked") return;
    if (step.type === "erased") return this.forget();
    if (step.type === "ended") return this.end(step.id, step.hasSucceeded);
    if (!step.call.reading.parts.every(addsNoCommit)) {
      this.committing = [step.id, ...this.committing].slice(0, MOST_KEPT);
      return this.forget();
    }
    const key = step.type === "approved" ? keyMadeBy(step.call) : undefined;
    if (key !== undefined && this.coming.size < MOST_KEPT) this.coming.set(step.id, key);
  }

  private end(id: string, hasSucceeded: boolean): void {
    if (this.committing.includes(id)) return this.forget();
    const key = this.coming.get(id);
    this.coming.delete(id);
    if (key !== undefined && hasSucceeded) this.empty = [key, ...this.empty].slice(0, MOST_KEPT);
  }

  private forget(): void {
    this.empty = [];
    this.coming.clear();
  }
}
