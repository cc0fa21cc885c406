import type { JsonObject } from "@/lib/contract/json";
import { withAnswers } from "@/lib/core/questions/complete-input";
import { Refusal, refuseField } from "@/lib/core/refusal";
import type { AnswerCommand } from "./answer-command";
import { wholeQuestionContext } from "./consulted";
import { correctionsOf } from "./corrections";
import type { DecisionEvent } from "./events";
import { requireMaySign } from "./gate";
import { type Intake, recordedKnowledge, takeIn } from "./intake";
import { thenAssess } from "./reassess";
import { CANNOT_HAND_BACK } from "./secret-values";
import type { DecisionState, Seal } from "./state";

function takeInChanged(state: DecisionState, input: JsonObject, command: AnswerCommand): Intake & { seal: Seal } {
  const request = { ...state.request, action: state.request.action && { ...state.request.action, input } };
  const questionContext = wholeQuestionContext(state.questionContext, command.judgeContext);
  const { seal, ...intake } = takeIn(request, questionContext, { ...command, knowledge: recordedKnowledge(state) });
  if (!seal) throw new Error("An action always has a seal");
  if (seal.masked) throw refuseField("invalid_request", "input", CANNOT_HAND_BACK);
  return { ...intake, seal };
}

export function completeAction(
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

export function editAction(
  state: DecisionState,
  input: JsonObject,
  command: AnswerCommand,
  at: string,
): DecisionEvent[] {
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
