import { STEERING_TYPES } from "@/lib/contract/events/run-events";
import { SYSTEM } from "@/lib/core/actor";
import type { Command } from "@/lib/core/decision/decide";
import type { DecisionState } from "@/lib/core/decision/state";
import { describeHold, waitsOnlyForPause } from "@/lib/core/decision/steering";
import { haveFilesChanged } from "@/lib/features/decisions/claim-decision";
import { commitChanges } from "@/lib/features/decisions/commit";
import { judgeContextOf } from "@/lib/features/decisions/judge-context";
import { loadDecision } from "@/lib/features/decisions/load-decision";
import { decideChange } from "@/lib/features/decisions/run-command";
import type { RunName } from "@/lib/features/runs/queries";
import { standingOfRun } from "@/lib/features/runs/standing";
import type { App } from "@/lib/http/app";
import { forEachInGroups } from "@/lib/record/state-groups";
import { DamagedDecision } from "@/lib/record/states";
import { retryOnConflict } from "@/lib/record/store";
import { afterEvents } from "./after-events";
import { findSteeredAndWaiting, findWaiting } from "./queries";

const OUTDATED = "A file that this was judged by may have changed during the pause. Ask again.";

async function commandFor(app: App, state: DecisionState): Promise<Command | undefined> {
  if (state.status !== "pending") return undefined;
  const judgeContext = await judgeContextOf(app, state);
  const { steering } = judgeContext;
  if (steering?.state === "stopped" && steering.of) return { type: "cancel", by: SYSTEM, note: describeHold(steering) };
  if (steering?.state === "stopped") return { type: "follow-policy", judgeContext };
  if (steering || !waitsOnlyForPause(state.assessment)) return undefined;
  // Nobody will look at it, so it goes on only if what made it routine still holds.
  if (await haveFilesChanged(app, state)) return { type: "cancel", by: SYSTEM, note: OUTDATED };
  return { type: "follow-policy", judgeContext };
}

export function applySteeringTo(app: App, id: string): Promise<void> {
  return retryOnConflict(app.store, async () => {
    const before = await loadDecision(app, null, id);
    const command = await commandFor(app, before);
    if (command) await commitChanges(app, [(await decideChange(app, null, before, command)).change]);
  }).catch((error: unknown) => {
    // It can take no event, and so no yes either.
    if (!(error instanceof DamagedDecision)) throw error;
  });
}

/** Denies what a stopped run has waiting, and lets go of what a pause held. An answer is checked whether or not this has run. */
export async function applySteering(app: App, name: RunName): Promise<void> {
  const { reader } = app.store;
  const { steering } = await standingOfRun(app, name.agentId, name.runId);
  if (steering?.state === "paused") return;
  const waiting = await findWaiting(reader, name);
  if (steering) return forEachInGroups(reader, waiting, (id) => applySteeringTo(app, id));
  // In the order that they were made, which is the order in which they use up a rule's daily limit.
  for (const { id } of waiting) await applySteeringTo(app, id);
}

/** Finishes what a server left undone by stopping just after a resume or a stop. */
export const finishSteering = afterEvents(STEERING_TYPES, async (app) => {
  for (const name of await findSteeredAndWaiting(app.store.reader)) await applySteering(app, name);
});
