import { type Author, SYSTEM } from "@/lib/core/actor";
import { decide } from "@/lib/core/decision/decide";
import { evolveAll } from "@/lib/core/decision/evolve";
import type { DecisionState } from "@/lib/core/decision/state";
import { lastRestore } from "@/lib/features/restores/restores";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import { cancelRow, type DecisionChange } from "@/lib/record/decisions";
import { WriteConflict } from "@/lib/record/errors";
import type { Prisma } from "@/lib/record/generated/sqlite/client";
import { firstGroupOf } from "@/lib/record/state-groups";
import { findDecisionIn } from "@/lib/record/states";
import { commitChange } from "./commit";
import { followPlans } from "./plans/follow-plans";
import { findIds, hasDecision } from "./queries";

const CARDS_PER_COMMIT = 200;

interface Withdrawal {
  where: Prisma.DecisionWhereInput;
  by: Author;
  note: string;
}

/** Sayso itself ends a key only when its time is up. */
function shutOutNote(by: Author): string {
  return `The agent's last key ${by.id === SYSTEM.id ? "expired" : "was revoked"}.`;
}

async function pendingIn({ tx }: Commit, batchId: string): Promise<DecisionState[]> {
  const states = [];
  for (const { id } of await findIds(tx, { batchId, status: "pending" })) states.push(await findDecisionIn(tx, id));
  return states.filter((state) => state !== null);
}

/** Cancels as many pending decisions as one commit should hold, inside one that is open. Returns how many. */
export async function withdrawDecisions(app: App, commit: Commit, { where, by, note }: Withdrawal): Promise<number> {
  const rows = await findIds(commit.tx, { ...where, status: "pending" }, { take: CARDS_PER_COMMIT });
  const pending = await firstGroupOf(commit.tx, rows);
  const changes: DecisionChange[] = [];
  for (const { id } of pending) {
    const before = await findDecisionIn(commit.tx, id);
    if (!before) {
      // A damaged decision can take no event. It must not hold up a revocation, or be found again by the next sweep.
      await cancelRow(commit, id);
      continue;
    }
    const { events } = decide(before, { type: "cancel", by, note }, new Date().toISOString());
    if (events.length > 0) changes.push({ events, state: evolveAll(before, events), before });
  }
  for (const change of await followPlans(app, changes, (batchId) => pendingIn(commit, batchId)))
    await commitChange(app, commit, change);
  return pending.length;
}

async function withdrawInSteps(app: App, withdrawal: Withdrawal): Promise<void> {
  const where = { ...withdrawal.where, status: "pending" };
  while (await hasDecision(app.store.reader, where))
    await app.store.write((commit) => withdrawDecisions(app, commit, withdrawal));
}

/** Nobody could collect the answers. */
export async function withdrawCardsOfAgent(app: App, commit: Commit, by: Author, agentId: string): Promise<void> {
  // The writer then splits the group, so that the new card commits first and is found.
  if (commit.isAboutToInsertPending(agentId)) throw new WriteConflict();
  await withdrawDecisions(app, commit, { where: { agentId }, by, note: shutOutNote(by) });
}

/** Those that did not fit in the revocation's commit, which no amount of them may hold up. */
export function withdrawOtherCardsOfAgent(app: App, by: Author, agentId: string, revokedAtSeq: number): Promise<void> {
  return withdrawInSteps(app, { where: { agentId, seq: { lt: revokedAtSeq } }, by, note: shutOutNote(by) });
}

/** There may be too many for one commit, so each start finishes what a crash left. */
export async function withdrawCardsFromBackup(app: App): Promise<void> {
  const restore = await lastRestore(app.store);
  if (!restore) return;
  const note = "Sayso was restored from a backup, and this may have been answered since. Ask again.";
  await withdrawInSteps(app, { where: { seq: { lt: restore.seq } }, by: SYSTEM, note });
}
