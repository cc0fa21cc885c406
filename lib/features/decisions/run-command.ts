import type { Actor } from "@/lib/core/actor";
import type { Command } from "@/lib/core/decision/decide";
import { evolveAll } from "@/lib/core/decision/evolve";
import type { DecisionState } from "@/lib/core/decision/state";
import type { Refusal } from "@/lib/core/refusal";
import type { App } from "@/lib/http/app";
import { runTask } from "@/lib/http/run-task";
import type { DecisionChange } from "@/lib/record/decisions";
import { retryOnConflict } from "@/lib/record/store";
import { commitChanges } from "./commit";
import { loadDecision } from "./load-decision";

/** One that needs nothing but its decision. */
export type PlainCommand = Exclude<Command, { judgeContext: object }>;

/** A refusal can come with events, such as an expiry, so it is thrown only once the change has been committed. */
export async function decideChange(
  app: App,
  actor: Actor | null,
  before: DecisionState,
  command: Command,
  now = new Date().toISOString(),
): Promise<{ change: DecisionChange; refusal?: Refusal }> {
  const skill = "judgeContext" in command && command.judgeContext.skillDefinition;
  const sent = ["action" in command && command.action, "facts" in command && command.facts];
  const about = [before, skill, "answer" in command && command.answer, sent];
  const { events, refusal } = await runTask(app, { actor, about }, "decide", before, command, now);
  return { change: { events, state: evolveAll(before, events), before }, refusal };
}

export function runCommand(app: App, actor: Actor | null, id: string, command: PlainCommand): Promise<DecisionState> {
  return retryOnConflict(app.store, async () => {
    const before = await loadDecision(app, actor, id);
    const { change, refusal } = await decideChange(app, actor, before, command);
    const committed = await commitChanges(app, [change]);
    if (refusal) throw refusal;
    // A held step that was found overdue may have been cancelled instead, or by someone else.
    const isOvertaken = change.events.length > 0 && !committed.includes(change);
    return isOvertaken ? loadDecision(app, actor, id) : change.state;
  });
}
