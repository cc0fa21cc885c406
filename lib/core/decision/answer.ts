import type { Answer } from "@/lib/contract/commands";
import type { Stage } from "@/lib/contract/decision";
import type { JsonObject } from "@/lib/contract/json";
import { MASK } from "@/lib/contract/mask";
import type { Question } from "@/lib/contract/question";
import { maskSecrets } from "@/lib/core/secrets";
import type { JudgeContext } from "@/lib/core/policy/types";
import { checkAnswers, parseReply } from "@/lib/core/questions";
import { Refusal } from "@/lib/core/refusal";
import type { AnswerCommand } from "./answer-command";
import { agendaFor } from "./assess";
import { changeOfCarried } from "./change-value";
import { correctInput, correctionsOf, describeCorrections } from "./corrections";
import { completeAction, editAction } from "./edit-action";
import type { DecisionEvent, EventOf } from "./events";
import { asDecider, evolve, evolveAll } from "./evolve";
import { answerGate } from "./gate";
import { describeStatus, requireCurrentStage } from "./guards";
import { thenAssess } from "./reassess";
import { requireNoSecretTyped } from "./secret-values";
import { cleanNote } from "./notes";
import { followPolicy } from "./policy-in-force";
import { settlingEvent } from "./settle";
import type { DecisionState, WaitingDecision } from "./state";
import { requireNothingRemembered } from "./remember";

const MAX_RECORDED_REPLY = 1000;

export interface Decided {
  events: DecisionEvent[];
  /** Given to the caller after the events are committed. */
  refusal?: Refusal;
}

export function readAnswers(
  { reply, answers = {} }: Pick<Answer, "reply" | "answers">,
  questions: Question[],
): JsonObject {
  requireNoSecretTyped(answers, questions);
  const read = reply === undefined ? checkAnswers(answers, questions) : parseReply(reply, questions);
  // Text may have been read as JSON, whose names can mark a secret.
  requireNoSecretTyped(read, questions);
  return read;
}

function answerQuestions(state: WaitingDecision, command: AnswerCommand, at: string): DecisionEvent[] {
  const { version, reply, note, shareWith } = command.answer;
  const answers = readAnswers(command.answer, state.assessment.stage.questions);
  const data = { version, answers, reply, note, shareWith };
  return applyAnswers(state, { type: "stage.answered", at, by: command.by, data }, command);
}

/** Takes answers that have been read. An action that has another value is edited, or else denied. */
export function applyAnswers(
  state: DecisionState,
  step: EventOf<"stage.answered">,
  command: AnswerCommand,
): DecisionEvent[] {
  const { at } = step;
  const stepped = evolve(state, step);
  if (state.request.completeInput) return [step, ...completeAction(stepped, step.data.answers, command, at)];
  const corrections = correctionsOf(stepped);
  const { action, editable } = state.request;
  if (!action || corrections.length === 0) return thenAssess(state, step, command.judgeContext);

  // Planning refuses an answer that breaks the schema, which must not get as far as an edit or a denial.
  agendaFor(stepped, command.judgeContext);
  if (editable && !state.seal?.masked)
    return [step, ...editAction(stepped, correctInput(action.input, corrections), command, at)];
  const denial = { at, by: command.by, decidedBy: [asDecider(command.by)], note: describeCorrections(corrections) };
  return [step, settlingEvent(stepped, { status: "denied", ...denial })];
}

function refuseReply(stage: Stage, { answer, by }: AnswerCommand, refusal: Refusal, at: string): Decided {
  const mayHoldSecret = stage.questions.some(({ omitsSecrets }) => omitsSecrets);
  const reply = maskSecrets(answer.reply ?? (mayHoldSecret ? MASK : JSON.stringify(answer.answers)))
    .slice(0, MAX_RECORDED_REPLY)
    .toWellFormed();
  const cause = maskSecrets(refusal.message).toWellFormed();
  return {
    events: [{ type: "reply.refused", at, by, data: { version: answer.version, reply, cause } }],
    refusal: new Refusal("invalid_reply", cause, { ...refusal.hints, menu: stage.text }),
  };
}

function takeAnswer(state: WaitingDecision, command: AnswerCommand, at: string): DecisionEvent[] {
  const { stage } = state.assessment;
  const { version, input, change, note } = command.answer;
  if (input || change || stage.kind === "questions") requireNothingRemembered(command.answer);
  if (input) return editAction(state, input, command, at);
  if (change) {
    const data = { version, answers: changeOfCarried(state, change, command.by), note };
    return thenAssess(state, { type: "stage.answered", at, by: command.by, data }, command.judgeContext);
  }
  if (stage.kind === "questions") return answerQuestions(state, command, at);
  if (command.inBulk && stage.requireExplicitYes) {
    throw new Refusal("invalid_reply", "This one needs the typed word, so it must be answered by itself.");
  }
  return answerGate(state, stage, command.answer, command.by, at, command.passkeyId);
}

/** A yes or an edit was given to the gate as it was shown, and does not count once the policy asks more. */
function refuseUnderNewPolicy(state: WaitingDecision, judgeContext: JudgeContext, at: string): Decided | undefined {
  const events = followPolicy(state, judgeContext, at);
  if (events.length === 0) return undefined;
  const now = evolveAll(state, events);
  const refusal =
    now.status === "pending"
      ? new Refusal("stale_version", "The rules have changed, and now ask more of this. Look at it again.")
      : new Refusal("already_settled", `The rules have changed, and this is now ${describeStatus(now)}.`);
  return { events, refusal };
}

export function answer(state: WaitingDecision, given: AnswerCommand, at: string): Decided {
  const command = { ...given, answer: { ...given.answer, note: cleanNote(given.answer.note) } };
  const { stage } = state.assessment;
  requireCurrentStage(state, command.answer.version);
  try {
    const events = takeAnswer(state, command, at);
    const goesAhead = stage.kind === "gate" && events[0]?.type !== "decision.denied";
    return (goesAhead && refuseUnderNewPolicy(state, command.judgeContext, at)) || { events };
  } catch (error) {
    const isBadReply = error instanceof Refusal && error.code === "invalid_reply" && !command.answer.input;
    if (isBadReply) return refuseReply(stage, command, error, at);
    throw error;
  }
}
