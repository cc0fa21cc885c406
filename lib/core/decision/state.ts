import type { Round } from "@/lib/contract/ask-back";
import type { Decider, KeptAnswer, ListedStatus, Mode, Note, Outcome, Stage } from "@/lib/contract/decision";
import type { EventData } from "@/lib/contract/events/catalogue";
import type { FileKinds } from "@/lib/contract/events/runs";
import type { JsonObject } from "@/lib/contract/json";
import type { WouldBe } from "@/lib/contract/observed";
import type { Owner } from "@/lib/contract/owner";
import type { SettledValue } from "@/lib/contract/question";
import type { DecisionRequest } from "@/lib/contract/request";
import type { RunContext } from "@/lib/contract/run-context";
import type { Verdict } from "@/lib/contract/verdict";
import type { Author } from "@/lib/core/actor";
import type { Reading } from "@/lib/core/actions/types";
import type { KeptQuestionContext } from "./consulted";
import type { Step } from "./steps";

/** What the judge and the planner made of a decision at one moment, with the menu exactly as it was shown. */
export interface Assessment {
  verdict: Verdict;
  /** Null when nothing is left to ask. */
  stage: Stage | null;
  values: SettledValue[];
  parameters: JsonObject;
  /** The rules and grants behind a verdict that needs no person. */
  rules: Decider[];
  /** The fields that a person has yet to settle. Only where a parameter is shared with other steps. */
  awaited?: string[];
}

export type PlaceInPlan = NonNullable<EventData<"decision.created">["step"]>;

/** A salted digest of the action before masking. A claim must match it. */
export interface Seal {
  salt: string;
  digest: string;
  masked: boolean;
  /** The digest also covers a key of the server's. */
  keyed?: true;
}

export interface Settlement {
  at: string;
  decidedBy: Decider[];
  note?: string;
  noteType?: string;
  summary: string;
  /** Only if it was asked back. Null once erased. */
  question?: string | null;
  /** Only for an observed call, until it is erased. */
  wouldBe?: WouldBe;
}

export interface AnsweredStage {
  by: Decider;
  answers: JsonObject;
  /** The optional fields that these answers fill in, which an action must then have too. */
  adds?: string[];
  /** The decision on which the person answered, and when. It is the same in every item that took these answers. */
  origin: string;
  /** Present if these answers were written into the action. Going back returns to it. */
  before?: Uncompleted;
}

export type Uncompleted = Pick<DecisionBase, "request" | "edited" | "title" | "reading" | "seal" | "fingerprint">;

/** `stage` is the number of the stage that it was written on. Going back to that stage takes the note back too. */
export type StandingNote = Note & { stage: number | null };

/** Who erased a decision's content, and why. The state's other keys are then blank, but for what the event keeps. */
export interface Erasure {
  at: string;
  by: string;
  reason?: string;
  afterDays?: number;
  /** Stands for its runId. */
  run?: string;
  /** The approval came with values or an edit. */
  hadTerms?: true;
  /** The kinds of file that it changed in its run. */
  changed?: FileKinds;
}

/** What a decision has whatever its status. */
interface DecisionBase {
  id: string;
  createdAt: string;
  expiresAt: string | null;
  agent: Author;
  /** No event holds it: it is looked up by the agent when the state is read. */
  owner?: Owner;
  /** Only for an owned agent: the emails of all whom it has been put to besides its owner, or `EVERYONE`. */
  guests?: string[];
  project: string;
  batchId: string | null;
  /** `waitsFor` is what it depends on that is not yet approved. */
  step?: PlaceInPlan & { waitsFor: PlaceInPlan["dependsOn"] };
  title: string;
  mode: Mode;
  /** Secrets are masked, and any edit is applied. */
  request: DecisionRequest;
  /** The questions that people asked about its earlier tries. */
  thread?: Round[];
  alsoAsk?: string;
  /** Only to be shown. Its events hold no more than its own part: `withContext` adds what `contextSeq` refers to. */
  run: RunContext | null;
  contextSeq: number | undefined;
  edited: boolean;
  /** The names of those who edited the action by hand, and its input before the first of them. */
  handEdit?: { by: string[]; original: JsonObject };
  seal: Seal | null;
  fingerprint: string;
  reading: Reading;
  questionContext: KeptQuestionContext;
  threshold: number;

  version: number;
  assessment: Assessment;
  answered: AnsweredStage[];
  notes: StandingNote[];
  notTakenBack: KeptAnswer[];
  escalatedTo: string[];
  steps: Step[];
  eventCount: number;
  /** Only a settled decision can have one. */
  erasure?: Erasure;
}

export interface PendingDecision extends DecisionBase {
  status: "pending";
  /** The version at which the current stage was shown. Signatures raise `version` without outdating an answer. */
  stageVersion: number;
  /** When each person first opened the current stage. */
  seen: { personId: string; at: string }[];
  reminded: boolean;
}

/** One that a person can answer. Any other pending decision is a held step, or is about to end in the same commit. */
export interface WaitingDecision extends PendingDecision {
  assessment: Assessment & { stage: Stage };
}

export interface ApprovedDecision extends DecisionBase {
  status: "approved";
  settlement: Settlement;
  claim: { at: string; keyDigest: string | null; isSuspended?: true } | null;
  outcome: Outcome | null;
}

export interface UnapprovedDecision extends DecisionBase {
  status: "denied" | "expired" | "cancelled";
  settlement: Settlement;
  /** Only an observed call can have one. */
  outcome?: Outcome;
}

export type ObservedDecision = UnapprovedDecision & { status: "cancelled" };

export type SettledDecision = ApprovedDecision | UnapprovedDecision;

/** The fold of a decision's events. */
export type DecisionState = PendingDecision | SettledDecision;

/** Whether it is a step of a plan that is held for others. */
export function awaitsSteps({ status, step }: DecisionState): boolean {
  return status === "pending" && step !== undefined && step.waitsFor.length > 0;
}

export function isWaiting(state: DecisionState): state is WaitingDecision {
  return state.status === "pending" && state.assessment.stage !== null && !awaitsSteps(state);
}

export function isSettled(state: DecisionState): state is SettledDecision {
  return state.status !== "pending";
}

/** What settles every observed call. No policy's rule can be taken for it, since none cancels. */
export const OBSERVING: Decider = { kind: "rule", id: "observing", name: "Observing" };

export function endsObserved(status: string, { decidedBy }: Pick<Settlement, "decidedBy">): boolean {
  return status === "cancelled" && decidedBy[0]?.id === OBSERVING.id;
}

export function isObserved(state: DecisionState): state is ObservedDecision {
  return state.status !== "pending" && endsObserved(state.status, state.settlement);
}

/** An observed call runs whatever Sayso makes of it. */
export function mayHaveRun(state: DecisionState): state is ApprovedDecision | ObservedDecision {
  return state.status === "approved" || isObserved(state);
}

export function wasAskedBack(state: DecisionState): boolean {
  return isSettled(state) && state.settlement.question !== undefined;
}

export function listedStatusOf(state: DecisionState): ListedStatus {
  return wasAskedBack(state) ? "asked_back" : state.status;
}

export function isOverdue(state: DecisionState, now: string): boolean {
  return state.status === "pending" && state.expiresAt !== null && now >= state.expiresAt;
}

export function wasSettledByPerson(state: DecisionState): boolean {
  return isSettled(state) && state.settlement.decidedBy.some(({ kind }) => kind === "person");
}
