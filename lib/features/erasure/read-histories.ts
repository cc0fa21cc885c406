import type { AuditEvent } from "@/lib/contract/audit";
import { hashEvent } from "@/lib/core/record/chain";
import { type History, historyOf } from "@/lib/core/record/history";
import { holdsItsData } from "@/lib/core/record/verify";
import type { App } from "@/lib/http/app";
import { readEventsOfDecisions } from "@/lib/record/events";
import { Pacer } from "@/lib/record/pacer";
import { inGroups } from "@/lib/record/state-groups";

/** Few enough that reading them, or erasing them in one commit, keeps other requests waiting for milliseconds. */
const AT_ONCE = 50;

export interface Histories {
  intact: History[];
  /** The ids of those whose events do not verify. */
  damaged: string[];
}

/** Erasing an event that fails its hashes, or that has lost its data, would turn it into a record that verifies. */
export function isIntact(line: AuditEvent): boolean {
  return holdsItsData(line) && hashEvent(line) === line.hash;
}

/** There must be few enough of them to hold in memory. An unknown id is left out. */
export async function readHistories({ store }: App, ids: string[]): Promise<Histories> {
  const linesById = new Map<string | null, AuditEvent[]>(ids.map((id) => [id, []]));
  for (const line of await readEventsOfDecisions(store.reader, ids)) linesById.get(line.decisionId)?.push(line);
  const histories: Histories = { intact: [], damaged: [] };
  for (const id of ids) {
    const lines = linesById.get(id) ?? [];
    const history = lines.every(isIntact) ? historyOf(id, lines) : null;
    if (history) histories.intact.push(history);
    else if (lines.length > 0) histories.damaged.push(id);
  }
  return histories;
}

/** Groups that are small in count and in bytes, with a pause after each. */
export async function* inPacedGroups(app: App, ids: string[], abandoned = app.closing): AsyncGenerator<string[]> {
  const pacer = new Pacer(app.store.feed, abandoned);
  for (let at = 0; at < ids.length; at += AT_ONCE) {
    const some = ids.slice(at, at + AT_ONCE).map((id) => ({ id }));
    for await (const { rows } of inGroups(app.store.reader, some)) {
      yield rows.map(({ id }) => id);
      await pacer.pause();
    }
  }
}
