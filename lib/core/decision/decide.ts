import { type Author, type Person, SYSTEM } from "@/lib/core/actor";
import type { JudgeContext } from "@/lib/core/policy/types";
import { Refusal } from "@/lib/core/refusal";
import { answer, type Decided } from "./answer";
import type { AnswerCommand } from "./answer-command";
import { requireButton } from "./buttons";
import { askBack, type AskBackCommand } from "./ask-back";
import type { DecisionEvent } from "./events";
import { asDecider, evolveAll } from "./evolve";
import { followTeam } from "./gate";
import { type BackCommand, goBack, type ShareBackCommand, takeBackSharedAnswers } from "./go-back";
import { requireApproved, requireCurrentStage, requirePending, requireWaiting } from "./guards";
import { cleanNote } from "./notes";
import { followPolicy, followPolicyWhileHeld } from "./policy-in-force";
import { thenAssess } from "./reassess";
import { settlingEvent } from "./settle";
import { type ShareCommand, type StepAnswerCommand, takeSharedAnswers, takeStepAnswers } from "./shared-answers";
import {
  awaitsSteps,
  type DecisionState,
  isObserved,
  isOverdue,
  isWaiting,
  type PendingDecision,
  type WaitingDecision,
} from "./state";
import {
  claim,
  type ClaimCommand,
  type OutcomeCommand,
  reportOutcome,
  suspend,
  type SuspendCommand,
} from "./use-approval";
import { requireAsked } from "./visibility";
import { neverOf } from "./remember";
import type { Scope } from "@/lib/contract/scopes";

interface DenyCommand {
  type: "deny";
  by: Person;
  note?: string;
  never?: Scope;
  version?: number;
}

export type Command =
  | AnswerCommand
  | BackCommand
  | ShareCommand
  | StepAnswerCommand
  | ShareBackCommand
  | ClaimCommand
  | SuspendCommand
  | OutcomeCommand
  | DenyCommand
  | AskBackCommand
  | { type: "cancel"; by: Author; note?: string }
  | { type: "see"; by: Person; version: number }
  | { type: "remind" }
  | { type: "escalate"; to: string[] }
  | { type: "follow-policy"; judgeContext: JudgeContext }
  /** The last of what a step was held for is approved. */
  | { type: "release"; judgeContext: JudgeContext }
  | { type: "check-deadline" };

function deny(state: PendingDecision, { by, note, never, version }: DenyCommand, at: string): DecisionEvent[] {
  // A no holds whatever the card has become, but a never is for what the person saw.
  if (never && version !== undefined) requireCurrentStage(requireWaiting(state), version);
  const denial = {
    at,
    by,
    decidedBy: [asDecider(by)],
    note: cleanNote(note),
    never: never && neverOf(requireWaiting(state), never, by),
  };
  return [settlingEvent(state, { status: "denied", ...denial })];
}

function cancel(state: PendingDecision, by: Author, note: string | undefined, at: string): DecisionEvent[] {
  return [settlingEvent(state, { status: "cancelled", at, by, note: cleanNote(note) })];
}

function see({ stageVersion, seen }: WaitingDecision, by: Person, version: number, at: string): DecisionEvent[] {
  const isNews = version >= stageVersion && !seen.some(({ personId }) => personId === by.id);
  return isNews ? [{ type: "decision.seen", at, by, data: { version } }] : [];
}

function remind({ reminded }: WaitingDecision, at: string): DecisionEvent[] {
  return reminded ? [] : [{ type: "decision.reminded", at, by: SYSTEM, data: {} }];
}

function escalate({ escalatedTo }: WaitingDecision, to: string[], at: string): DecisionEvent[] {
  return escalatedTo.length > 0 ? [] : [{ type: "decision.escalated", at, by: SYSTEM, data: { to } }];
}

function apply(state: DecisionState, command: Exclude<Command, AnswerCommand>, at: string): DecisionEvent[] {
  switch (command.type) {
    case "back":
      return goBack(requireWaiting(state), command, at);
    case "share-answers":
      return takeSharedAnswers(requireWaiting(state), command, at);
    case "share-back":
      return takeBackSharedAnswers(requirePending(state), command, at);
    case "answer-step":
      return takeStepAnswers(requirePending(state), command, at);
    case "release":
      return thenAssess(
        requirePending(state),
        { type: "dependencies.approved", at, by: SYSTEM, data: { dependencies: state.step?.waitsFor ?? [] } },
        command.judgeContext,
      );
    case "claim":
      return claim(requireApproved(state), command, at);
    case "suspend":
      return suspend(requireApproved(state), command, at);
    case "report-outcome":
      return reportOutcome(isObserved(state) ? state : requireApproved(state), command, at);
    case "deny":
      return deny(requirePending(state), command, at);
    case "ask-back":
      return askBack(requirePending(state), command, at);
    case "cancel":
      return cancel(requirePending(state), command.by, command.note, at);
    // Nobody waits to hear how these went, so one that comes too late is not refused.
    case "see":
      return isWaiting(state) ? see(state, command.by, command.version, at) : [];
    case "remind":
      return isWaiting(state) ? remind(state, at) : [];
    case "escalate":
      return isWaiting(state) ? escalate(state, command.to, at) : [];
    case "follow-policy":
      if (awaitsSteps(state)) return followPolicyWhileHeld(state, command.judgeContext, at);
      return isWaiting(state) ? followPolicy(state, command.judgeContext, at) : [];
    case "check-deadline":
      return [];
  }
}

/** State and a command give events. The deadline is checked first, whether or not a sweep has run. */
export function decide(state: DecisionState, command: Command, now: string): Decided {
  const expiry = isOverdue(state, now) ? [settlingEvent(state, { status: "expired", at: now, by: SYSTEM })] : [];
  const followsTeam = expiry.length === 0 && (command.type === "answer" || command.type === "follow-policy");
  const first = followsTeam ? followTeam(state, command.judgeContext, now) : expiry;
  const current = evolveAll(state, first);
  try {
    if (command.type === "answer" || command.type === "deny" || command.type === "ask-back" || command.type === "back")
      requireAsked(command.by, current);
    if (command.type === "answer") requireButton(current, command.by, command.answer, false);
    if (command.type === "deny" || command.type === "ask-back")
      requireButton(current, command.by, { version: command.version }, true);
    const { events, refusal }: Decided =
      command.type === "answer"
        ? answer(requireWaiting(current), command, now)
        : { events: apply(current, command, now) };
    return { events: [...first, ...events], refusal };
  } catch (error) {
    if (error instanceof Refusal) return { events: first, refusal: error };
    throw error;
  }
}
