import type { Author } from "@/lib/core/actor";
import { evolveAll } from "@/lib/core/decision/evolve";
import { type EmailChange, isAddressedTo } from "@/lib/core/decision/readdress";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import { findDecisionIn } from "@/lib/record/states";
import { commitChange } from "./commit";
import { findIds } from "./queries";

/** The waiting cards that name someone, and the decisions that they see as a guest, follow their new email. */
export async function readdressDecisions(app: App, commit: Commit, by: Author, change: EmailChange): Promise<void> {
  // What earlier jobs of this commit did must be found too.
  await commit.flush();
  const { tx } = commit;
  const guestOn = await tx.guest.findMany({ where: { email: change.from } });
  await tx.guest.deleteMany({ where: { email: change.from } });
  const waiting = await findIds(tx, { status: "pending" });
  for (const id of new Set([...waiting.map((row) => row.id), ...guestOn.map(({ decisionId }) => decisionId)])) {
    const before = await findDecisionIn(tx, id);
    if (!before || !isAddressedTo(before, change.from)) continue;
    const events = [{ type: "decision.readdressed" as const, at: new Date().toISOString(), by, data: change }];
    await commitChange(app, commit, { events, state: evolveAll(before, events), before });
  }
}
