import { LIMITS } from "@/lib/contract/limits";
import type { Person } from "@/lib/core/actor";
import { noteForAgent } from "@/lib/core/ask-back/explanation";
import { withinLine } from "@/lib/core/questions/within-line";
import { maskSecrets } from "@/lib/core/secrets";
import { shorten } from "@/lib/core/shorten";
import type { DecisionEvent } from "./events";
import { asDecider } from "./evolve";
import type { PendingDecision } from "./state";

export interface AskBackCommand {
  type: "ask-back";
  by: Person;
  question: string;
  /** The one on the message that it was asked from. */
  version?: number;
}

/** Like a no, it holds whatever the card has become, and anyone who may stop the card may ask. */
export function askBack(state: PendingDecision, { by, ...command }: AskBackCommand, at: string): DecisionEvent[] {
  // A mask can be longer than its secret.
  const question = shorten(maskSecrets(command.question), LIMITS.questionLength);
  const asking = noteForAgent(by.name, question, state.request, state.reading.fromModel === true);
  const note = [asking, ...state.notes.map((earlier) => `${earlier.by.name} wrote earlier: ${earlier.text}`)].join(
    "\n\n",
  );
  const summary = `Not approved yet: ${withinLine(state.title)}. ${by.name} asks: ${withinLine(question)}`;
  return [{ type: "decision.asked_back", at, by, data: { decidedBy: [asDecider(by)], question, note, summary } }];
}
