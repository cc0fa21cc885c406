import type { LifeState } from "@/lib/contract/agents";
import { HOUSEKEEPING_TYPES } from "@/lib/contract/events/housekeeping";
import type { Person } from "@/lib/core/actor";
import type { Hold } from "@/lib/core/directory";
import { Refusal } from "@/lib/core/refusal";
import { findIds } from "@/lib/features/decisions/queries";
import { afterEvents } from "@/lib/features/supervision/after-events";
import { applySteeringTo } from "@/lib/features/supervision/apply-steering";
import type { App } from "@/lib/http/app";

const VERBS = { active: "resumed", paused: "paused", retired: "retired" } as const;

/** What to record, if anything. An owner cannot undo an admin's hold, so an admin's is recorded over an owner's. */
export function verbFor(
  by: Person,
  state: LifeState | undefined,
  hold: Hold | undefined,
): (typeof VERBS)[LifeState] | undefined {
  if (state === undefined) return undefined;
  const isAnothers = hold !== undefined && hold.byId !== by.id;
  if (state === (hold?.state ?? "active") && !(isAnothers && by.role === "admin")) return undefined;
  if (isAnothers && by.role !== "admin")
    throw new Refusal("forbidden", `${hold.by} ${hold.state} it, so only an admin can change that.`);
  if (state === "paused" && hold?.state === "retired") throw new Refusal("conflict", `${hold.by} has retired it.`);
  return VERBS[state];
}

/** Withdraws the cards of what is retired, and lets go of what a pause held. An answer is checked whether or not this has run. */
export async function applyHolds(app: App, among: { agentId: string } | { project: string }): Promise<void> {
  const waiting = await findIds(app.store.reader, { ...among, status: "pending" }, { orderBy: { seq: "asc" } });
  for (const { id } of waiting) await applySteeringTo(app, id);
}

/** Finishes what a server left undone by stopping just after a change. */
export const finishHolds = afterEvents(HOUSEKEEPING_TYPES, async (app) => {
  const { agents, projects } = await app.store.directory.read();
  for (const [project, { hold }] of projects) if (hold?.state !== "paused") await applyHolds(app, { project });
  for (const [agentId, { hold }] of agents) if (hold?.state !== "paused") await applyHolds(app, { agentId });
});
