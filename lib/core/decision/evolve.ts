// No rules in here: an old chain must rebuild the same way after the rules change.
import type { Decider, Status } from "@/lib/contract/decision";
import type { Author } from "@/lib/core/actor";
import { describeEvent } from "./describe-event";
import type { DecisionEvent, EventOf } from "./events";
import type { DecisionState, Settlement } from "./state";

/** Anyone can cause any number of these, and none is a step towards the result. */
const LEFT_OUT_OF_HAND_OFF = ["decision.seen", "reply.refused"];

export function asDecider({ id, name }: Author): Decider {
  return { kind: "person", id, name };
}

function chainEntry(event: DecisionEvent): DecisionState["chain"][number] {
  return { at: event.at, type: event.type, by: event.by.name, summary: describeEvent(event) };
}

export function initialState(id: string, event: EventOf<"decision.created">): DecisionState {
  const { data } = event;
  return {
    id,
    title: data.title,
    project: data.project,
    batchId: data.batchId,
    expiresAt: data.expiresAt,
    mode: data.mode,
    request: data.request,
    seal: data.seal,
    fingerprint: data.fingerprint,
    reading: data.reading,
    questionContext: data.questionContext,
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
    seen: [],
    reminded: false,
    escalatedTo: [],
    settlement: null,
    claim: null,
    outcome: null,
    chain: [chainEntry(event)],
    eventCount: 1,
  };
}

function settle(
  state: DecisionState,
  status: Status,
  at: string,
  data: Omit<Settlement, "at">,
): Partial<DecisionState> {
  const { decidedBy, note, noteType, summary } = data;
  const version = state.assessment.stage ? state.version + 1 : state.version;
  return { status, version, settlement: { at, decidedBy, note, noteType, summary } };
}

function sign(state: DecisionState, signer: Author): Partial<DecisionState> {
  const { stage } = state.assessment;
  if (stage?.kind !== "gate") return {};
  const by = [...stage.approvals.by, asDecider(signer)];
  const approvals = { ...stage.approvals, by, given: by.length };
  return { version: state.version + 1, assessment: { ...state.assessment, stage: { ...stage, approvals } } };
}

function edit(state: DecisionState, data: EventOf<"action.edited">["data"]): Partial<DecisionState> {
  const { input, title, reading, seal, fingerprint, keepsAnswers } = data;
  const action = state.request.action && { ...state.request.action, input };
  const answered = keepsAnswers ? state.answered : [];
  return { request: { ...state.request, action }, edited: true, title, reading, seal, fingerprint, answered };
}

function changesOf(state: DecisionState, event: DecisionEvent): Partial<DecisionState> {
  switch (event.type) {
    case "decision.created":
    case "reply.refused":
      return {};
    case "decision.seen":
      return { seen: [...state.seen, { personId: event.by.id, at: event.at }] };
    case "stage.answered":
      return { answered: [...state.answered, { by: asDecider(event.by), answers: event.data.answers }] };
    case "stage.rolled_back":
      return { answered: state.answered.slice(0, -1) };
    case "action.edited":
      return edit(state, event.data);
    case "decision.assessed":
      return {
        assessment: event.data.assessment,
        version: state.version + 1,
        stageVersion: state.version + 1,
        seen: [],
      };
    case "gate.signed":
      return sign(state, event.by);
    case "decision.reminded":
      return { reminded: true };
    case "decision.escalated":
      return { escalatedTo: event.data.to };
    case "decision.approved":
      return settle(state, "approved", event.at, event.data);
    case "decision.denied":
      return settle(state, "denied", event.at, event.data);
    case "decision.expired":
      return settle(state, "expired", event.at, event.data);
    case "decision.cancelled":
      return settle(state, "cancelled", event.at, event.data);
    case "decision.claimed":
      return { claim: { at: event.at, keyDigest: event.data.keyDigest } };
    case "outcome.reported":
      return { outcome: { ...event.data, at: event.at } };
  }
}

export function evolve(state: DecisionState, event: DecisionEvent): DecisionState {
  const note = "note" in event.data ? event.data.note : undefined;
  return {
    ...state,
    ...changesOf(state, event),
    notes: note && !state.notes.includes(note) ? [...state.notes, note] : state.notes,
    chain: LEFT_OUT_OF_HAND_OFF.includes(event.type) ? state.chain : [...state.chain, chainEntry(event)],
    eventCount: state.eventCount + 1,
  };
}

export function evolveAll(state: DecisionState, events: DecisionEvent[]): DecisionState {
  return events.reduce(evolve, state);
}
