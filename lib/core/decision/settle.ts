import type { Decider } from "@/lib/contract/decision";
import { type Author, SYSTEM } from "@/lib/core/actor";
import { detectChangeType, summarize } from "@/lib/core/questions";
import type { DecisionEvent } from "./events";
import { joinNotes, withNote } from "./notes";
import { awaitsSteps, type DecisionState } from "./state";
import type { EventData } from "@/lib/contract/events/catalogue";

interface Ending {
  status: "approved" | "denied" | "expired" | "cancelled";
  at: string;
  by: Author;
  decidedBy?: Decider[];
  note?: string;
  /** The reply that denied it. */
  reply?: string;
  never?: EventData<"decision.denied">["never"];
}

/** Where people decide, the agent hears all that they wrote on the way. Any other ending gives only its own reason. */
export function settlingEvent(state: DecisionState, ending: Ending): DecisionEvent {
  const { status, at, by, decidedBy = [], reply, never } = ending;
  const isByPeople = decidedBy.some(({ kind }) => kind === "person");
  const notes = withNote(isByPeople ? state.notes : [], by, ending.note, null);
  const note = joinNotes(notes);
  const summary = summarize({ title: state.title, status, values: state.assessment.values, note });
  const lastWord = ending.note ?? notes.at(-1)?.text;
  const noteType = lastWord === undefined ? undefined : detectChangeType(lastWord).type;
  return {
    type: `decision.${status}`,
    at,
    by,
    data: { decidedBy, note, noteType, summary, reply, never },
  } as DecisionEvent;
}

/** Ends a decision whose assessment leaves nothing to ask. A held step can end only in a no. */
export function settleUnasked(state: DecisionState, at: string, by: Author = SYSTEM): DecisionEvent[] {
  const { stage, verdict, rules } = state.assessment;
  if (stage !== null) return [];
  const cascadeRow: Decider = { kind: "rule", id: verdict.rule, name: verdict.rule };
  const people = [...new Map(state.answered.map(({ by: person }) => [person.id, person])).values()];
  if (verdict.kind === "EXEC_AUTO") {
    if (awaitsSteps(state)) return [];
    const decidedBy = people.length + rules.length > 0 ? [...people, ...rules] : [cascadeRow];
    return [settlingEvent(state, { status: "approved", at, by, decidedBy })];
  }
  // Only a verdict that lets it through approves. Any other, with nothing to ask, is a no.
  const decidedBy = rules.length > 0 ? rules : [cascadeRow];
  return [settlingEvent(state, { status: "denied", at, by: SYSTEM, decidedBy, note: verdict.message })];
}
