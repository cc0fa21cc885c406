import type { Answer } from "@/lib/contract/commands";
import type { GateStage } from "@/lib/contract/decision";
import type { Person } from "@/lib/core/actor";
import { checkAnswers, parseReply } from "@/lib/core/questions/replies";
import { Refusal } from "@/lib/core/refusal";
import type { DecisionEvent } from "./events";
import { asDecider, evolve } from "./evolve";
import { settlingEvent } from "./settle";
import type { DecisionState, WaitingDecision } from "./state";
import { neverOf, remembering } from "./remember";

function readTypedWord(reply: string | undefined): boolean {
  const word = reply?.trim().toLowerCase();
  if (word === "yes") return true;
  if (word === "no" || word === "n") return false;
  throw new Refusal("invalid_reply", "This needs the whole word: reply yes to approve, or no to deny.");
}

function saysYes(stage: GateStage, { reply, answers = {} }: Answer): boolean {
  if (stage.requireExplicitYes) return readTypedWord(reply);
  const read = reply === undefined ? checkAnswers(answers, stage.questions) : parseReply(reply, stage.questions);
  return stage.questions.every(({ id }) => read[id] === true);
}

export function requireNamedApprover(state: DecisionState, person: Person): void {
  const { stage } = state.assessment;
  const named = stage?.kind === "gate" ? stage.approvals.approvers : undefined;
  if (named === undefined) return;
  const allowed = [...new Set([...named, ...state.escalatedTo])];
  if (!allowed.includes(person.email)) throw new Refusal("forbidden", `Only ${allowed.join(", ")} can approve this.`);
}

export function answerGate(
  state: WaitingDecision,
  stage: GateStage,
  answer: Answer,
  person: Person,
  at: string,
  passkeyId?: string,
): DecisionEvent[] {
  const { version, note } = answer;
  const isYes = saysYes(stage, answer);
  const reply = answer.reply ?? (isYes ? "yes" : "no");
  // Anyone who may answer can stop it, named or not.
  if (!isYes) {
    const denial = {
      at,
      by: person,
      decidedBy: [asDecider(person)],
      note,
      reply,
      never: neverOf(state, answer.never, person),
    };
    return [settlingEvent(state, { status: "denied", ...denial })];
  }

  requireNamedApprover(state, person);
  if (stage.approvals.by.some(({ id }) => id === person.id)) {
    throw new Refusal(
      "already_signed",
      `You have already approved this. It needs ${stage.approvals.needed} different people.`,
    );
  }
  if (stage.passkey && !passkeyId)
    throw new Refusal("passkey_needed", "A yes to this needs your passkey. Give it on its own card, in a browser.");
  const signed: DecisionEvent = {
    type: "gate.signed",
    at,
    by: person,
    data: { version, reply, note, ...(passkeyId && { passkeyId }), ...remembering(state, stage, answer, person) },
  };
  const decidedBy = [...stage.approvals.by, asDecider(person)];
  if (decidedBy.length < stage.approvals.needed) return [signed];
  return [signed, settlingEvent(evolve(state, signed), { status: "approved", at, by: person, decidedBy })];
}
