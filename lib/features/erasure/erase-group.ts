import { asTyped } from "@/lib/contract/events/catalogue";
import { erasedState } from "@/lib/core/decision/erased";
import { isSettled, type SettledDecision } from "@/lib/core/decision/state";
import { grantKeysOf } from "@/lib/core/erasure/copies";
import { type Cause, erase } from "@/lib/core/erasure/erase";
import type { History } from "@/lib/core/record/history";
import { revokeScopesFrom } from "@/lib/features/policy/grants";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import { eraseDecision } from "@/lib/record/decisions";
import { deleteContent, findEventsOfType } from "@/lib/record/events";
import { retryOnConflict } from "@/lib/record/store";
import { eraseRunTexts } from "./erase-run-texts";
import { readHistories } from "./read-histories";

type Erasable = History & { state: SettledDecision };

export function isErasable(history: History): history is Erasable {
  return isSettled(history.state) && !history.state.erasure;
}

/** A grant's events quote its key. It is ended first, so that no more of them can follow. Gives their seqs by decision. */
async function endGrants(app: App, histories: History[], { by }: Cause): Promise<Map<string, number[]>> {
  const ids = histories.filter((history) => grantKeysOf(history).length > 0).map(({ state }) => state.id);
  const byDecision = new Map(ids.map((id) => [id, [] as number[]]));
  if (ids.length === 0) return byDecision;
  await app.store.write((commit) => revokeScopesFrom(commit, by, ids));
  const byGrant = new Map<string, number[] | undefined>();
  for (const line of await findEventsOfType(app.store.reader, ["grant.created", "grant.revoked"])) {
    if (line.data === null) continue;
    const { type, data } = asTyped<"grant.created" | "grant.revoked">(line);
    if (type === "grant.created") byGrant.set(data.grantId, byDecision.get(data.fromDecision));
    byGrant.get(data.grantId)?.push(line.seq);
  }
  return byDecision;
}

/**
 * Erases those of a few decisions that can be, in one commit, and gives how many. `check` runs first in that commit,
 * and may refuse it. Whoever else adds an event meanwhile, or erases one too, has it start again.
 */
export function eraseGroup(
  app: App,
  ids: string[],
  cause: Cause,
  check?: (commit: Commit) => Promise<void>,
): Promise<number> {
  return retryOnConflict(app.store, async () => {
    const histories = (await readHistories(app, ids)).intact.filter(isErasable);
    if (histories.length === 0) return 0;
    const grantSeqs = await endGrants(app, histories, cause);
    const at = new Date().toISOString();
    const erasures = histories.map((history) => {
      const { id } = history.state;
      const event = erase(history, cause, at, grantSeqs.get(id));
      return { event, change: { events: [event], state: erasedState(id, event), before: history.state } };
    });
    const seqs = erasures.flatMap(({ event: { data } }) => [...data.erases, ...(data.erasesGrants ?? [])]);
    const erasedIds = histories.map(({ state }) => state.id);
    await app.store.write(async (commit) => {
      await check?.(commit);
      for (const { change } of erasures) await eraseDecision(commit, change);
      await deleteContent(commit.tx, seqs);
      await app.announce("decisions.erased", commit, erasedIds);
      await eraseRunTexts(app, commit, histories, cause);
    });
    return erasures.length;
  });
}
