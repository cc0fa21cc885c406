// Content passes between decisions in a few known ways. Each piece gets a tag, the same for the decision that lends it
// and for one that holds a copy. A value that the holder's own request or skill spells out is no copy.
import type { SkillDefinition } from "@/lib/contract/skill";
import type { DecisionEvent } from "@/lib/core/decision/events";
import { type DecisionState, wasAskedBack } from "@/lib/core/decision/state";
import { leaves } from "@/lib/core/leaves";
import { asList, keyOf } from "@/lib/core/questions/values";
import type { History } from "@/lib/core/record/history";

/** Where the decisions that may hold a copy are. All but a batch's come after the lender. */
export type LoanReach =
  | { batchId: string }
  | { agentId: string; runId: string }
  | { agentId: string }
  | { project: string; skill: string }
  | { project: string };

export interface Loan {
  tag: string;
  reach: LoanReach;
  /** Both took it from elsewhere, so a holder may come before the lender. */
  isMutual?: true;
}

/** Tells whether a value says anything that the known text does not. */
function newsTo(known: unknown): (value: unknown) => boolean {
  let texts: Set<string> | undefined;
  return (value) => leaves(value).some((text) => !(texts ??= new Set(leaves([known, true, false]))).has(text));
}

function answerTags({ id, step }: DecisionState, event: DecisionEvent, counts: (value: unknown) => boolean): string[] {
  if (event.type !== "stage.answered") return [];
  const { answers, note, sharedFrom = id } = event.data;
  // The steps of a plan each have their own name for a parameter, and all take the note.
  if (step) {
    const taken = [...Object.values(answers), ...(note ? [note] : [])];
    return taken.flatMap((value) => (counts(value) ? `answer ${sharedFrom} ${event.at} ${keyOf(value)}` : []));
  }
  return Object.keys(answers).flatMap((key) => (counts(answers[key]) ? `answer ${sharedFrom} ${event.at} ${key}` : []));
}

function valueLoans({ state, events }: History, definition?: SkillDefinition): Loan[] {
  const { id, agent, project, request, assessment, questionContext } = state;
  const { runId, skill } = request;
  const isNews = newsTo(definition);
  const values = assessment.values.filter(({ value }) => isNews(value));
  const chosen = values.filter(({ source }) => source === "person" || source === "carried");
  const loans: Loan[] = [];
  if (runId !== undefined && values.length > 0)
    loans.push({ tag: `values ${id}`, reach: { agentId: agent.id, runId } });
  // A retry can come at any time, and in any run. One that came while this was waiting may hold a value since taken back.
  const onceHeld = [
    ...questionContext.carried.map(({ value }) => value),
    ...events.flatMap(({ type, data }) => (type === "stage.answered" ? Object.values(data.answers) : [])),
  ];
  if (chosen.length > 0 || onceHeld.some(isNews)) loans.push({ tag: `values ${id}`, reach: { agentId: agent.id } });
  if (skill === undefined) return loans;
  const picks = chosen.flatMap(({ value }) => asList(value));
  return [
    ...loans,
    ...picks.map((pick) => ({ tag: `pick ${project} ${skill} ${keyOf(pick)}`, reach: { project, skill } })),
  ];
}

export function grantKeysOf({ events }: History): string[] {
  return events.flatMap(({ type, data }) => (type === "gate.signed" ? (data.remembered ?? []) : []));
}

function saysNever({ type, data }: DecisionEvent): boolean {
  return type === "decision.denied" && data.never !== undefined;
}

/** The denials whose notes an event's verdict quotes. */
function neversQuotedBy({ type, data }: DecisionEvent): string[] {
  const nevers = type === "decision.created" || type === "decision.assessed" ? data.judgeContext.nevers : undefined;
  return (nevers ?? []).flatMap(({ note, decisionId }) => (note ? decisionId : []));
}

/** The earlier calls of its run whose files or folder an event's reading quotes. */
function callsQuotedBy({ type, data }: DecisionEvent): string[] {
  const known = type === "decision.created" || type === "action.edited" ? data.reading.known : undefined;
  if (!known) return [];
  return [
    ...(known.files ?? []).flatMap(({ from = [] }) => from),
    ...[...(known.ports ?? []), ...(known.pages ?? [])].map(({ from }) => from),
    ...(known.workspaceFrom ? [known.workspaceFrom] : []),
  ];
}

/** The `run.noted` events whose note it was denied with. */
export function stopNotesQuotedBy({ events }: History): number[] {
  return events.flatMap(({ type, data }) =>
    type === "decision.created" || type === "decision.assessed" ? (data.judgeContext.steering?.noteSeq ?? []) : [],
  );
}

/** What others may have taken from a decision. */
export function loansOf(history: History, definition?: SkillDefinition): Loan[] {
  const { state, events } = history;
  const { id, agent, project, batchId, request } = state;
  const loans = valueLoans(history, definition);
  if (batchId !== null) {
    const tags = [`title ${id}`, ...events.flatMap((event) => answerTags(state, event, () => true))];
    if (state.questionContext.shared) tags.push(`given ${id}`);
    loans.push(...tags.map((tag) => ({ tag, reach: { batchId } })));
  }
  if (state.status === "denied" && state.settlement.note && request.runId !== undefined) {
    const reach = { agentId: agent.id, runId: request.runId };
    loans.push({ tag: `denial ${state.fingerprint} ${state.settlement.at}`, reach });
  }
  if (wasAskedBack(state)) loans.push({ tag: `question ${id}`, reach: { agentId: agent.id } });
  if (request.runId !== undefined && request.action)
    loans.push({ tag: `call ${id}`, reach: { agentId: agent.id, runId: request.runId } });
  for (const seq of stopNotesQuotedBy(history))
    loans.push({ tag: `stop ${seq}`, reach: { agentId: agent.id, runId: request.runId ?? "" }, isMutual: true });
  if (state.status === "approved" && state.outcome?.status === "failed" && state.outcome.detail)
    loans.push({ tag: `error ${id}`, reach: { agentId: agent.id } });
  if (state.status === "denied" && state.settlement.note && events.some(saysNever))
    loans.push({ tag: `never ${id}`, reach: { project } });
  // Only a grant of format 1 or 2, which has no scope, is copied into a decision that does not spell its key out.
  if (events.some(({ type, data }) => type === "gate.signed" && data.scope !== undefined)) return loans;
  return [...loans, ...grantKeysOf(history).map((key) => ({ tag: `grant ${project} ${key}`, reach: { project } }))];
}

/** The tags of all that a decision has taken from others. */
export function borrowingsOf(holder: History, definition?: SkillDefinition): string[] {
  const { state, events } = holder;
  if (state.erasure) return [];
  const { project, request, reading, questionContext, notTakenBack } = state;
  const { history, carried, retry, shared = [] } = questionContext;
  const isCopy = newsTo([request, definition, reading.parts.map(({ grantKey }) => grantKey)]);
  const tags = [
    ...carried.flatMap(({ value, decisionId }) => (isCopy(value) ? `values ${decisionId}` : [])),
    ...history.flatMap(({ value }) => (isCopy(value) ? `pick ${project} ${request.skill} ${keyOf(value)}` : [])),
    ...shared.flatMap(({ given = [] }) =>
      given.flatMap(({ value, from }) => (isCopy(value) ? from.map((id) => `given ${id}`) : [])),
    ),
    ...(state.thread ?? []).map(({ decisionId }) => `question ${decisionId}`),
    ...notTakenBack.map((item) => `title ${item.id}`),
    ...stopNotesQuotedBy(holder).map((seq) => `stop ${seq}`),
  ];
  if (retry?.error) tags.push(`error ${retry.decisionId}`);
  if (retry && isCopy(retry.parameters)) tags.push(`values ${retry.decisionId}`);
  for (const event of events) {
    tags.push(...callsQuotedBy(event).map((lender) => `call ${lender}`));
    tags.push(...neversQuotedBy(event).map((lender) => `never ${lender}`));
    if (state.batchId !== null) tags.push(...answerTags(state, event, isCopy));
    // A value that was edited into another step is no answer of that step's.
    if (shared.length > 0 && event.type === "stage.answered" && event.data.sharedFrom)
      if (Object.values(event.data.answers).some(isCopy)) tags.push(`given ${event.data.sharedFrom}`);
    if (event.type !== "decision.created" && event.type !== "decision.assessed") continue;
    for (const { key } of event.data.judgeContext.grants ?? []) if (isCopy(key)) tags.push(`grant ${project} ${key}`);
    if (event.type !== "decision.created") continue;
    for (const { at, note } of event.data.denials ?? []) if (note) tags.push(`denial ${event.data.fingerprint} ${at}`);
  }
  return tags;
}

/** The decisions that a new event quotes. */
export function lendersOf(event: DecisionEvent): string[] {
  if (event.type === "stage.rolled_back") return (event.data.notTakenBack ?? []).map(({ id }) => id);
  if (event.type !== "decision.created") return [...callsQuotedBy(event), ...neversQuotedBy(event)];
  const { questionContext = {}, denials = [], thread = [] } = event.data;
  const { carried = [], retry } = questionContext;
  const isQuoted = retry && (retry.error !== null || Object.keys(retry.parameters).length > 0);
  const quoted = [...carried, ...denials, ...thread, ...(isQuoted ? [retry] : [])].flatMap(
    ({ decisionId }) => decisionId ?? [],
  );
  return [...quoted, ...neversQuotedBy(event), ...new Set(callsQuotedBy(event))];
}
