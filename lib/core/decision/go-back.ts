import type { KeptAnswer } from "@/lib/contract/decision";
import type { Author, Person } from "@/lib/core/actor";
import type { JudgeContext } from "@/lib/core/policy/types";
import { Refusal } from "@/lib/core/refusal";
import type { DecisionEvent } from "./events";
import { evolveAll } from "./evolve";
import { requireCurrentStage } from "./guards";
import { thenAssess } from "./reassess";
import type { PendingDecision, WaitingDecision } from "./state";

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
