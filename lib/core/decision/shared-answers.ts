// Answers that a person gave elsewhere in a batch or a plan, and that this decision takes too.
import type { JsonObject } from "@/lib/contract/json";
import type { Author } from "@/lib/core/actor";
import type { JudgeContext } from "@/lib/core/policy/types";
import { Refusal } from "@/lib/core/refusal";
import { applyAnswers } from "./answer";
import type { AnswerCommand } from "./answer-command";
import { correctionsOf } from "./corrections";
import type { DecisionEvent } from "./events";
import { evolve } from "./evolve";
import { requireMaySign } from "./gate";
import { cleanNote } from "./notes";
import { thenAssess } from "./reassess";
import type { PendingDecision, WaitingDecision } from "./state";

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
