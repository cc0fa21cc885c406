// No rules in here: an old chain must rebuild the same way after the rules change.
import { keepQuestionContext } from "./consulted";
import type { Decider } from "@/lib/contract/decision";
import type { Author } from "@/lib/core/actor";
import { erasedState } from "./erased";
import { fieldsAdded } from "./corrections";
import type { DecisionEvent, EventOf } from "./events";
import { withNote } from "./notes";
import {
  type AnsweredStage,
  awaitsSteps,
  type DecisionState,
  isObserved,
  type PendingDecision,
  type SettledDecision,
} from "./state";
import { readdress } from "./readdress";
import { withStep } from "./steps";
import { withGuests } from "./visibility";

type Ending = EventOf<`decision.${SettledDecision["status"] | "asked_back"}`>;

/** No command gives such an event, so the record that holds it was altered. */
export class MisplacedEvent extends Error {
  constructor({ status }: DecisionState, { type }: DecisionEvent) {
    super(`${type} cannot happen to a decision that is ${status}`);
  }
}

export function asDecider({ id, name }: Author): Decider {
  return { kind: "person", id, name };
}

export function initialState(id: string, event: EventOf<"decision.created">): PendingDecision {
  const { data } = event;
  return withGuests<PendingDecision>({
    id,
    title: data.title,
    project: data.project,
    batchId: data.batchId ?? null,
    step: data.step && { ...data.step, waitsFor: data.step.dependsOn },
    expiresAt: data.expiresAt,
    mode: data.mode,
    request: data.request,
    ...(data.thread && { thread: data.thread, alsoAsk: data.alsoAsk }),
    run: data.run ?? null,
    contextSeq: data.contextSeq,
    seal: data.seal,
    fingerprint: data.fingerprint,
    reading: data.reading,
    questionContext: keepQuestionContext(data.questionContext),
    threshold: data.threshold,
    assessment: data.assessment,
    createdAt: event.at,
    agent: { id: event.by.id, name: event.by.name, credential: event.by.credential },
    edited: false,
    status: "pending",
    version: 1,
    stageVersion: 1,
    answered: [],
    notes: [],
    notTakenBack: [],
    seen: [],
    reminded: false,
    escalatedTo: [],
    steps: withStep([], event),
    eventCount: 1,
  });
}

function settle(state: PendingDecision, status: SettledDecision["status"], { at, data }: Ending): SettledDecision {
  const { stageVersion: _stageVersion, seen: _seen, reminded: _reminded, ...lasting } = state;
  const { decidedBy, note, noteType, summary } = data;
  const settlement = { at, decidedBy, note, noteType, summary };
  const version = state.assessment.stage || awaitsSteps(state) ? state.version + 1 : state.version;
  return status === "approved"
    ? { ...lasting, status, version, settlement, claim: null, outcome: null }
    : { ...lasting, status, version, settlement };
}

function cancel(state: PendingDecision, event: EventOf<"decision.cancelled">): SettledDecision {
  const cancelled = settle(state, "cancelled", event);
  const { wouldBe } = event.data;
  return wouldBe ? { ...cancelled, settlement: { ...cancelled.settlement, wouldBe } } : cancelled;
}

function askBack(state: PendingDecision, event: EventOf<"decision.asked_back">): SettledDecision {
  const ended = settle(state, "denied", event);
  return { ...ended, settlement: { ...ended.settlement, question: event.data.question } };
}

function answerStage(state: PendingDecision, { by, at, data }: EventOf<"stage.answered">): PendingDecision {
  const origin = `${data.sharedFrom ?? state.id} ${at}`;
  const adds = fieldsAdded(state.assessment.stage?.questions ?? [], data.answers);
  const stage = { by: asDecider(by), answers: data.answers, origin, ...(adds.length > 0 && { adds }) };
  const answered = [...state.answered, stage];
  return { ...state, answered, notes: withNote(state.notes, by, data.note, answered.length) };
}

function rollBack(state: PendingDecision, { data }: EventOf<"stage.rolled_back">): PendingDecision {
  const answered = state.answered.slice(0, -1);
  return {
    ...state,
    ...state.answered.at(-1)?.before,
    answered,
    notes: state.notes.filter(({ stage }) => stage === null || stage <= answered.length),
    notTakenBack: [...state.notTakenBack, ...(data.notTakenBack ?? [])],
  };
}

function sign(state: PendingDecision, { by: signer, data }: EventOf<"gate.signed">): PendingDecision {
  const { stage } = state.assessment;
  if (stage?.kind !== "gate") return state;
  const by = [...stage.approvals.by, asDecider(signer)];
  const approvals = { ...stage.approvals, by, given: by.length };
  return {
    ...state,
    version: state.version + 1,
    assessment: { ...state.assessment, stage: { ...stage, approvals } },
    notes: withNote(state.notes, signer, data.note, stage.number),
  };
}

function reassign(state: PendingDecision, event: EventOf<"gate.reassigned">): PendingDecision {
  const { stage } = state.assessment;
  if (stage?.kind !== "gate") throw new MisplacedEvent(state, event);
  const { approvers = stage.approvals.approvers, voids = [] } = event.data;
  const by = stage.approvals.by.filter(({ id }) => !voids.includes(id));
  const approvals = { ...stage.approvals, approvers, by, given: by.length };
  return { ...state, version: state.version + 1, assessment: { ...state.assessment, stage: { ...stage, approvals } } };
}

function answeredAfterEdit(state: PendingDecision, { data }: EventOf<"action.edited">): AnsweredStage[] {
  // Going back must not undo an edit by hand.
  if (!data.completes) return data.keepsAnswers ? state.answered.map(({ before: _before, ...stage }) => stage) : [];
  const { request, edited, title, reading, seal, fingerprint, answered } = state;
  const before = { request, edited, title, reading, seal, fingerprint };
  return answered.map((stage) => (stage === answered.at(-1) ? { ...stage, before } : stage));
}

function edit(state: PendingDecision, event: EventOf<"action.edited">): PendingDecision {
  const { by, data } = event;
  const { input, title, reading, seal, fingerprint, keepsAnswers } = data;
  const request = { ...state.request, action: state.request.action && { ...state.request.action, input } };
  const answered = answeredAfterEdit(state, event);
  // Nobody took back the notes of stages that the edit has swept away, so they stand for good.
  const earlier = keepsAnswers ? state.notes : state.notes.map((note) => ({ ...note, stage: null }));
  const notes = withNote(earlier, by, data.note, null);
  const edited = { ...state, request, edited: true, title, reading, seal, fingerprint, answered, notes };
  if (data.completes) return edited;
  const { by: editors = [], original = state.request.action?.input ?? {} } = state.handEdit ?? {};
  return { ...edited, handEdit: { by: [...new Set([...editors, by.name])], original } };
}

function stopWaitingFor(state: PendingDecision, event: EventOf<"dependencies.approved">): PendingDecision {
  if (!state.step) throw new MisplacedEvent(state, event);
  const waitsFor = state.step.waitsFor.filter(({ id }) => !event.data.dependencies.some((done) => done.id === id));
  return { ...state, step: { ...state.step, waitsFor }, version: state.version + 1 };
}

function evolvePending(state: PendingDecision, event: DecisionEvent): DecisionState {
  switch (event.type) {
    case "reply.refused":
      return state;
    case "dependencies.approved":
      return stopWaitingFor(state, event);
    case "decision.seen":
      return { ...state, seen: [...state.seen, { personId: event.by.id, at: event.at }] };
    case "stage.answered":
      return answerStage(state, event);
    case "stage.rolled_back":
      return rollBack(state, event);
    case "action.edited":
      return edit(state, event);
    case "decision.assessed": {
      const version = state.version + 1;
      return { ...state, assessment: event.data.assessment, version, stageVersion: version, seen: [] };
    }
    case "gate.signed":
      return sign(state, event);
    case "gate.reassigned":
      return reassign(state, event);
    case "decision.readdressed":
      return readdress(state, event.data);
    case "decision.reminded":
      return { ...state, reminded: true };
    case "decision.escalated":
      return { ...state, escalatedTo: event.data.to };
    case "decision.approved":
      return settle(state, "approved", event);
    case "decision.denied":
      return settle(state, "denied", event);
    case "decision.asked_back":
      return askBack(state, event);
    case "decision.expired":
      return settle(state, "expired", event);
    case "decision.cancelled":
      return cancel(state, event);
    case "decision.created":
    case "decision.claimed":
    case "decision.suspended":
    case "outcome.reported":
    case "decision.erased":
      throw new MisplacedEvent(state, event);
  }
}

function evolveSettled(state: SettledDecision, event: DecisionEvent): SettledDecision {
  if (event.type === "decision.readdressed" && !state.erasure) return readdress(state, event.data);
  if (state.status === "approved" && !state.erasure) {
    const { type, at, data } = event;
    if (type === "decision.claimed") return { ...state, claim: { at, keyDigest: data.keyDigest } };
    if (type === "decision.suspended" && state.claim) return { ...state, claim: { ...state.claim, isSuspended: true } };
    if (type === "outcome.reported") return { ...state, outcome: { ...data, at } };
  }
  if (event.type === "outcome.reported" && isObserved(state) && !state.erasure)
    return { ...state, outcome: { ...event.data, at: event.at } };
  throw new MisplacedEvent(state, event);
}

export function evolve(state: DecisionState, event: DecisionEvent): DecisionState {
  if (event.type === "decision.erased" && state.status !== "pending") return erasedState(state.id, event);
  const next = state.status === "pending" ? withGuests(evolvePending(state, event)) : evolveSettled(state, event);
  return { ...next, steps: withStep(state.steps, event), eventCount: state.eventCount + 1 };
}

/** The state after an event that needs none before it: a decision's first, or its erasure. */
export function stateFrom(id: string, event: DecisionEvent): DecisionState | undefined {
  if (event.type === "decision.created") return initialState(id, event);
  return event.type === "decision.erased" ? erasedState(id, event) : undefined;
}

export function evolveAll(state: DecisionState, events: DecisionEvent[]): DecisionState {
  return events.reduce(evolve, state);
}
