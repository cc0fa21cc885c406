// A shared parameter starts out with one value. This keeps it so when a person edits or reopens it in one step.
import type { JsonObject } from "@/lib/contract/json";
import type { SettledValue } from "@/lib/contract/question";
import type { DecisionState } from "@/lib/core/decision/state";
import { changeAnswer } from "@/lib/core/questions/reuse";
import { fold, keyOf, quote } from "@/lib/core/questions/values";
import { Refusal } from "@/lib/core/refusal";
import { nameInPlan } from "./stage";

interface Move {
  before?: DecisionState;
  state: DecisionState;
}

/** A step that another has left behind, with the answers that bring it along. */
export interface Follower {
  state: DecisionState;
  answers: JsonObject;
  sharedFrom: string;
}

function valueOf(state: DecisionState | undefined, field: string): SettledValue | undefined {
  return state?.assessment.values.find(({ id }) => id === field);
}

/** A menu may spell a lent value in its own case. */
function isAlike(one: SettledValue | undefined, other: SettledValue | undefined): boolean {
  return one !== undefined && other !== undefined && fold(keyOf(one.value)) === fold(keyOf(other.value));
}

function isLive({ status }: DecisionState): boolean {
  return status === "pending" || status === "approved";
}

function holdersOf(name: string, steps: DecisionState[]): { holder: DecisionState; held: SettledValue }[] {
  return steps.filter(isLive).flatMap((holder) =>
    (holder.questionContext.shared ?? []).flatMap((shared) => {
      const held = shared.name === name && valueOf(holder, shared.field);
      return held ? { holder, held } : [];
    }),
  );
}

/** The steps that must follow these moves. It refuses a move that one of them cannot follow. */
export function followersOf(stored: DecisionState[], moves: Move[]): Follower[] {
  const steps = stored.map((step) => moves.find(({ state }) => state.id === step.id)?.state ?? step);
  const followers = new Map<string, Follower>();
  for (const { before, state } of moves.filter((move) => isLive(move.state))) {
    const others = steps.filter(({ id }) => id !== state.id);
    for (const { field, name } of state.questionContext.shared ?? []) {
      const [was, now] = [valueOf(before, field), valueOf(state, field)];
      const isReopened = was?.source === "carried" && state.assessment.awaited?.includes(field);
      if (now ? isAlike(was, now) : !isReopened) continue;
      for (const { holder, held } of holdersOf(name, others)) {
        // Steps that no one value suits never agreed. An edit can sweep away the answer with which they did.
        const agreed = was ? isAlike(was, held) : state.edited;
        if (!agreed || isAlike(now, held)) continue;
        if (holder.status === "approved" || (!now && held.source !== "carried")) {
          const fixed = `${nameInPlan(holder)}, which ${holder.status === "approved" ? "is approved with" : "must have"}`;
          const cause = `${quote(held.title)} is shared with ${fixed} ${quote(held.value)}.`;
          throw new Refusal("conflict", `${cause} To use another value, deny this step with a note.`);
        }
        const answers = {
          ...followers.get(holder.id)?.answers,
          ...(now ? { [held.id]: now.value } : changeAnswer(held.id)),
        };
        followers.set(holder.id, { state: holder, answers, sharedFrom: state.id });
      }
    }
  }
  return [...followers.values()];
}
