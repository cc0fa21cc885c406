import type { Answer } from "@/lib/contract/commands";
import type { KeptAnswer, Stage } from "@/lib/contract/decision";
import type { JsonObject } from "@/lib/contract/json";
import { MASK } from "@/lib/contract/mask";
import type { Question } from "@/lib/contract/question";
import { type Author, type Person, SYSTEM } from "@/lib/core/actor";
import { maskSecrets } from "@/lib/core/secrets";
import type { JudgeContext } from "@/lib/core/policy/types";
import { withAnswers } from "@/lib/core/questions/complete-input";
import { checkAnswers, parseReply } from "@/lib/core/questions";
import { Refusal, refuseField } from "@/lib/core/refusal";
import { assess, agendaFor } from "./assess";
import { changeOfCarried } from "./change-value";
import { wholeQuestionContext } from "./consulted";
import { correctInput, correctionsOf, describeCorrections } from "./corrections";
import type { DecisionEvent, EventOf } from "./events";
import { asDecider, evolve, evolveAll } from "./evolve";
import { answerGate, requireMaySign } from "./gate";
import { describeStatus, requireCurrentStage } from "./guards";
import { type Intake, type IntakeInput, recordedKnowledge, takeIn } from "./intake";
import { CANNOT_HAND_BACK, requireNoSecretTyped } from "./secret-values";
import { cleanNote } from "./notes";
import { followPolicy } from "./policy-in-force";
import { settleUnasked, settlingEvent } from "./settle";
import type { DecisionState, PendingDecision, Seal, WaitingDecision } from "./state";
import { requireNothingRemembered } from "./remember";

const MAX_RECORDED_REPLY = 1000;

export interface AnswerCommand extends IntakeInput {
  type: "answer";
  by: Person;
  answer: Answer;
  /** One of several cards answered together. */
  inBulk?: boolean;
  /** The confirmed passkey that was verified for this very answer. */
  passkeyId?: string;
}

export interface BackCommand {
  type: "back";
  by: Person;
  version: number;
  /** The items of its batch that were approved with the answers that are being taken back. */
  notTakenBack: KeptAnswer[];
  judgeContext: JudgeContext;
}

/** A person went back on another decision of the batch, over answers that this one took too. */
export interface ShareBackCommand {
  type: "share-back";
  by: Author;
  origin: string;
  sharedFrom: string;
  judgeContext: JudgeContext;
}

/** A step's part of the answers that a person gave for its plan. A held step takes them too, and one at its gate takes a changed value. */
export interface StepAnswerCommand extends Omit<AnswerCommand, "type"> {
  type: "answer-step";
  /** The plan, or the step on which they were given. */
  sharedFrom: string;
}

/** Answers that a person gave to the same questions on another decision of the batch. They may be part of a stage. */
export interface ShareCommand {
  type: "share-answers";
  by: Author;
  answers: JsonObject;
  sharedFrom: string;
  judgeContext: JudgeContext;
}

export interface Decided {
  events: DecisionEvent[];
  /** Given to the caller after the events are committed. */
  refusal?: Refusal;
}

/** A person's step, then the judge's fresh look at the result, and the end if nothing is left to ask. */
export function thenAssess(state: DecisionState, step: DecisionEvent, judgeContext: JudgeContext): DecisionEvent[] {
  const stepped = evolve(state, step);
  const { assessment, consulted } = assess(stepped, judgeContext);
  const assessed: DecisionEvent = {
    type: "decision.assessed",
    at: step.at,
    by: SYSTEM,
    data: { judgeContext: consulted, assessment },
  };
  return [step, assessed, ...settleUnasked(evolve(stepped, assessed), step.at, step.by)];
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

function takeInChanged(state: DecisionState, input: JsonObject, command: AnswerCommand): Intake & { seal: Seal } {
  const request = { ...state.request, action: state.request.action && { ...state.request.action, input } };
  const questionContext = wholeQuestionContext(state.questionContext, command.judgeContext);
  const { seal, ...intake } = takeIn(request, questionContext, { ...command, knowledge: recordedKnowledge(state) });
  if (!seal) throw new Error("An action always has a seal");
  if (seal.masked) throw refuseField("invalid_request", "input", CANNOT_HAND_BACK);
  return { ...intake, seal };
}

function completeAction(
  state: DecisionState,
  answers: JsonObject,
  command: AnswerCommand,
  at: string,
): DecisionEvent[] {
  const { action, schema = {} } = state.request;
  const input = withAnswers(action?.input ?? {}, schema, answers);
  const { title, fingerprint, ...fresh } = takeInChanged(state, input, command);
  // What was found with the secrets in sight cannot be found again without them, so it stands.
  const { reading, seal } = state.seal?.masked
    ? { seal: state.seal, reading: { ...state.reading, parts: [...state.reading.parts, ...fresh.reading.parts] } }
    : fresh;
  const { version } = command.answer;
  const data = { version, input, title, reading, seal, fingerprint, keepsAnswers: true, completes: true as const };
  return thenAssess(state, { type: "action.edited", at, by: command.by, data }, command.judgeContext);
}

function editAction(state: DecisionState, input: JsonObject, command: AnswerCommand, at: string): DecisionEvent[] {
  const { action, editable } = state.request;
  if (!action || !editable) throw refuseField("invalid_request", "input", "The agent did not offer to honour an edit.");
  if (state.seal?.masked)
    throw refuseField("invalid_request", "input", "An action with a masked secret cannot be edited.");
  requireMaySign(state, command.by);
  const { request, title, reading, seal, fingerprint } = takeInChanged(state, input, command);
  const { version, note } = command.answer;
  const edit = (keepsAnswers: boolean): DecisionEvent[] => {
    const data = { version, input, title, reading, seal, fingerprint, keepsAnswers, note };
    return thenAssess(state, { type: "action.edited", at, by: command.by, data }, command.judgeContext);
  };
  try {
    return edit(correctionsOf({ request, answered: state.answered }).length === 0);
  } catch (error) {
    if (error instanceof Refusal && state.answered.length > 0) return edit(false);
    throw error;
  }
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

export function takeSharedAnswers(state: WaitingDecision, command: ShareCommand, at: string): DecisionEvent[] {
  if (state.assessment.stage.kind !== "questions") throw new Refusal("conflict", "A gate is answered only by itself.");
  const { by, answers, sharedFrom, judgeContext } = command;
  const step: DecisionEvent = { type: "stage.answered", at, by, data: { version: state.version, answers, sharedFrom } };
  if (correctionsOf(evolve(state, step)).length > 0) throw new Refusal("conflict", "This action has another value.");
  return thenAssess(state, step, judgeContext);
}

export function takeStepAnswers(state: PendingDecision, command: StepAnswerCommand, at: string): DecisionEvent[] {
  const { by, answer, sharedFrom } = command;
  // Like an edit, another value at a gate voids its signatures.
  if (state.assessment.stage?.kind === "gate") requireMaySign(state, by);
  const data = { version: state.version, answers: answer.answers ?? {}, note: cleanNote(answer.note), sharedFrom };
  return applyAnswers(state, { type: "stage.answered", at, by, data }, { ...command, type: "answer" });
}

export function goBack(state: WaitingDecision, command: BackCommand, at: string): DecisionEvent[] {
  const { by, version, notTakenBack, judgeContext } = command;
  requireCurrentStage(state, version);
  if (state.answered.length === 0)
    throw new Refusal("conflict", "No stage has been answered, so there is nothing to go back to.");
  const data = { version, ...(notTakenBack.length > 0 && { notTakenBack }) };
  return thenAssess(state, { type: "stage.rolled_back", at, by, data }, judgeContext);
}

/** Takes back the shared stage, and every later one, since those were answered in its light. */
export function takeBackSharedAnswers(state: PendingDecision, command: ShareBackCommand, at: string): DecisionEvent[] {
  const { by, origin, sharedFrom, judgeContext } = command;
  const shared = state.answered.findIndex((stage) => stage.origin === origin);
  if (shared < 0) return [];
  const step: DecisionEvent = { type: "stage.rolled_back", at, by, data: { version: state.version, sharedFrom } };
  const later = state.answered.slice(shared + 1).map(() => step);
  return [...later, ...thenAssess(evolveAll(state, later), step, judgeContext)];
}
