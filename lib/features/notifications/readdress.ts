import type { Author } from "@/lib/core/actor";
import { type EmailChange, withNewEmail } from "@/lib/core/decision/readdress";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import { saveChanges } from "./destinations";
import { findDestinations, findEscalations, moveUnsent, saveEscalation } from "./queries";
import { settingsOf } from "./sending/destination-rows";

/** Backups, destinations' people and unsent mail follow a new email. */
export async function readdressNotices(_app: App, commit: Commit, by: Author, change: EmailChange): Promise<void> {
  const { tx } = commit;
  for (const row of await findEscalations(tx)) {
    const saved: string[] = JSON.parse(row.backups);
    if (!saved.includes(change.from)) continue;
    const backups = withNewEmail(saved, change);
    await saveEscalation(tx, { ...row, backups: JSON.stringify(backups) });
    commit.record({ type: "escalation.updated", by, data: { ...row, backups } });
  }
  for (const row of await findDestinations(tx)) {
    const { people } = settingsOf(row);
    if (people !== "all" && people.includes(change.from))
      await saveChanges(commit, by, row.id, { people: withNewEmail(people, change) });
  }
  await moveUnsent(tx, change);
}
