import { canAnswerIn } from "@/lib/contract/team";
import { loadDecision } from "@/lib/features/decisions/load-decision";
import { findWaitingAfter } from "@/lib/features/decisions/queries";
import type { App } from "@/lib/http/app";
import { type PlainCommand, runCommand } from "@/lib/features/decisions/run-command";
import { listMembers, TEAM_EVENTS } from "@/lib/features/people/members";
import { forEachInGroups } from "@/lib/record/state-groups";
import type { Store } from "@/lib/record/store";
import { ESCALATION_EVENTS, listEscalations } from "./escalation";

const PAGE = 100;

/**
 * One project's reminder or escalation. Its decisions fall due in the order that they were made, so a watch needs only
 * its place in that order and the time of the next. Losing both costs one pass: the commands do nothing a second time.
 */
interface Watch {
  project: string;
  afterMs: number;
  command: PlainCommand;
  doneThroughSeq: number;
  nextDueAt: number;
  /** The steps of plans, whose wait began only when they were released, and when each is due. */
  released: Map<string, number>;
}

/** Kept in the cache, so that a change to a setting or to the team, or a step's release, starts the watches afresh. */
function watchesOf(store: Store): Promise<Watch[]> {
  return store.cache.get("follow-ups", [...ESCALATION_EVENTS, ...TEAM_EVENTS, "dependencies.approved"], async () => {
    const team = await listMembers(store);
    return (await listEscalations(store)).flatMap(({ project, remindAfterSeconds, escalateAfterSeconds, backups }) => {
      const watch = (seconds: number | null, command: PlainCommand): Watch[] =>
        seconds === null
          ? []
          : [{ project, afterMs: seconds * 1000, command, doneThroughSeq: 0, nextDueAt: 0, released: new Map() }];
      const to = backups.filter((email) =>
        team.some((member) => member.email === email && canAnswerIn(member, project)),
      );
      return [
        ...watch(remindAfterSeconds, { type: "remind" }),
        ...watch(to.length > 0 ? escalateAfterSeconds : null, { type: "escalate", to }),
      ];
    });
  });
}

async function followUpOn(app: App, watch: Watch, id: string): Promise<void> {
  const { steps } = await loadDecision(app, null, id);
  const releasedAt = steps.findLast(({ type }) => type === "dependencies.approved")?.at;
  const dueAt = releasedAt ? Date.parse(releasedAt) + watch.afterMs : 0;
  watch.released.delete(id);
  if (dueAt > Date.now()) watch.released.set(id, dueAt);
  else await runCommand(app, null, id, watch.command);
}

async function advance(app: App, watch: Watch): Promise<void> {
  const now = Date.now();
  const rows = await findWaitingAfter(app.store.reader, watch.project, watch.doneThroughSeq, PAGE);
  const dueAt = ({ createdAt }: { createdAt: string }): number => Date.parse(createdAt) + watch.afterMs;
  const firstNotDue = rows.find((row) => dueAt(row) > now);
  const due = rows.filter(({ seq }) => seq < (firstNotDue?.seq ?? Infinity));
  await forEachInGroups(app.store.reader, due, (id) => followUpOn(app, watch, id));
  watch.doneThroughSeq = due.at(-1)?.seq ?? watch.doneThroughSeq;
  if (firstNotDue) watch.nextDueAt = dueAt(firstNotDue);
  // With nothing left waiting, the earliest that anything can fall due is if it is being asked right now.
  else if (rows.length < PAGE) watch.nextDueAt = now + watch.afterMs;
}

/** Reminds and escalates what has waited long enough. It makes no query until something can be due. */
export async function followUp(app: App): Promise<void> {
  for (const watch of await watchesOf(app.store)) {
    while (watch.nextDueAt <= Date.now() && !app.closing.aborted) await advance(app, watch);
    for (const [id, dueAt] of [...watch.released]) if (dueAt <= Date.now()) await followUpOn(app, watch, id);
  }
}
