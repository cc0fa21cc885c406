import type { Person } from "@/lib/core/actor";
import { cleanNote } from "@/lib/core/decision/notes";
import { Refusal } from "@/lib/core/refusal";
import { holdAfter } from "@/lib/features/runs/standing";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import type { RunHold } from "@/lib/record/generated/sqlite/client";
import { recordText } from "@/lib/record/runs/run-texts";
import { applySteering } from "./apply-steering";
import type { RunRow } from "./queries";
import { requireRun, type WhichRun } from "./show-runs";

export type Order =
  | { type: "run.paused" }
  | { type: "run.resumed"; from?: "paused" | "stopped" }
  | { type: "run.stopped"; note?: string };

/** Whether the order changes anything. One that would undo what its giver has not seen is refused. */
function isNews(order: Order, hold: RunHold | null): boolean {
  if (!hold || hold.state === "resumed") return order.type !== "run.resumed";
  const expected = order.type === "run.paused" ? "paused" : order.type === "run.resumed" ? order.from : undefined;
  if (expected !== undefined && expected !== hold.state)
    throw new Refusal("conflict", `${hold.by} has ${hold.state} this run. Look at it again.`);
  if (order.type === "run.stopped") return hold.state !== "stopped" || order.note !== undefined;
  return order.type === "run.resumed";
}

async function recordOrder(commit: Commit, by: Person, run: RunRow, order: Order): Promise<void> {
  const { tx } = commit;
  const { runId, agentId, digest } = run;
  // A note goes with its run's last call, so none may come after that was erased.
  if ((await tx.run.count({ where: { runId, agentId } })) === 0)
    throw new Refusal("not_found", `There is no run ${runId}.`);
  const where = { agentId_digest: { agentId, digest } };
  if (!isNews(order, await tx.runHold.findUnique({ where }))) return;
  const note = order.type === "run.stopped" ? order.note : undefined;
  const noteSeq =
    note === undefined ? undefined : recordText(commit, by, { type: "run.noted", data: { agentId, runId, note } });
  const [{ type }, at] = [order, new Date().toISOString()];
  const data = { agentId, agent: run.agentName, project: run.project, run: digest, lastCall: run.lastId, noteSeq };
  commit.record({ type, by, at, data });
  const hold = holdAfter({ type, at, by: by.name, noteSeq });
  await tx.runHold.upsert({ where, create: { agentId, digest, ...hold }, update: hold });
}

/** Pauses, resumes or stops a run, and brings what it has waiting into line. */
export async function steerRun(app: App, by: Person, which: WhichRun, given: Order): Promise<void> {
  const run = await requireRun(app, by, which);
  const order = given.type === "run.stopped" ? { ...given, note: cleanNote(given.note) } : given;
  await app.store.write((commit) => recordOrder(commit, by, run, order));
  // If another process wrote just before, the feed has yet to tell of this commit.
  await app.store.feed.catchUp();
  if (order.type !== "run.paused") await applySteering(app, run);
}
