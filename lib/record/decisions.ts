import { type EventType, SETTLING_EVENTS } from "@/lib/contract/events/catalogue";
import type { DecisionEvent } from "@/lib/core/decision/events";
import { outcomeKindOf } from "@/lib/core/decision/seal";
import {
  type DecisionState,
  isObserved,
  isSettled,
  listedStatusOf,
  wasAskedBack,
  wasSettledByPerson,
} from "@/lib/core/decision/state";
import { cardKindDigestOf } from "@/lib/core/record/card-kind";
import { secondsBetween } from "@/lib/core/time";
import type { Commit, NewEvent } from "./commit";
import type { Decision as DecisionRow } from "./generated/sqlite/client";
import { type Idempotency, keyDigestOf, shortDigest } from "./idempotency";
import { observedKindOf } from "./observed";
import type { DecisionTable } from "./projections/projection";
import type { CountedCall } from "./runs/run-counts";
import { searchColumnsOf } from "./search/text";
import type { Counted } from "./sums/sums";

/** New events of one decision, and the state that they lead to. */
export interface DecisionChange {
  events: DecisionEvent[];
  state: DecisionState;
  /** The state that they were decided in. A new decision has none. */
  before?: DecisionState;
}

type ChangingColumns = Pick<
  DecisionRow,
  | "status"
  | "risk"
  | "decidedBy"
  | "outcome"
  | "outcomeKind"
  | "keyId"
  | "expiresAt"
  | "settledAt"
  | "answerSeconds"
  | "fingerprint"
  | "cardKind"
  | "searchText"
  | "searchSignature"
  | "runId"
  | "erasedAt"
  | "contextSeq"
>;

function cardKindColumnOf(state: DecisionState): string | null {
  if (isObserved(state)) return observedKindOf(state);
  return wasSettledByPerson(state) && !wasAskedBack(state) && !state.erasure ? cardKindDigestOf(state) : null;
}

function countedOf(state: DecisionState): Counted & CountedCall {
  const byPerson = wasSettledByPerson(state);
  const settlement = isSettled(state) ? state.settlement : null;
  return {
    project: state.project,
    createdAt: state.createdAt,
    agentId: state.agent.id,
    agentName: state.agent.name,
    runId: state.request.runId ?? state.erasure?.run ?? null,
    erasedAt: state.erasure?.at ?? null,
    status: listedStatusOf(state),
    risk: state.assessment.verdict.risk.level,
    decidedBy: byPerson ? "person" : (settlement?.decidedBy[0]?.kind ?? null),
    outcome: isSettled(state) ? (state.outcome?.status ?? null) : null,
    answerSeconds: byPerson && settlement ? secondsBetween(state.createdAt, settlement.at) : null,
    fingerprint: state.fingerprint,
    cardKind: cardKindColumnOf(state),
  };
}

function changingColumns(state: DecisionState): ChangingColumns {
  const { status, risk, decidedBy, outcome, answerSeconds, fingerprint, cardKind, runId, erasedAt } = countedOf(state);
  return {
    status,
    risk,
    decidedBy,
    outcome,
    outcomeKind:
      outcome && status === "approved" && !state.erasure ? outcomeKindOf(state.agent.id, state.request) : null,
    keyId: status === "pending" ? state.agent.credential : "",
    expiresAt: status === "pending" ? state.expiresAt : null,
    settledAt: isSettled(state) ? state.settlement.at : null,
    answerSeconds,
    fingerprint,
    cardKind,
    runId,
    erasedAt,
    contextSeq: state.contextSeq ?? null,
    ...searchColumnsOf(state),
  };
}

function recount(commit: Commit, before: Counted & CountedCall, after: Counted & CountedCall): void {
  commit.sums.change(before, after);
  commit.runs.change(before, after);
}

function recordEvents(commit: Commit, { events, state }: DecisionChange): number[] {
  const firstN = state.eventCount - events.length;
  return events.map(({ type, at, by, data }, index) =>
    commit.record({ type, at, by, data, decision: { id: state.id, n: firstN + index } } as NewEvent),
  );
}

/** The seqs that a row keeps of some of a decision's events, where those are among them. */
function landmarksOf(
  state: DecisionState,
  events: { type: EventType }[],
  seqs: number[],
): { outcomeSeq?: number; settledSeq?: number } {
  const hasWaited = isSettled(state) && !state.erasure && state.settlement.at !== state.createdAt;
  return {
    outcomeSeq: seqs[events.findIndex(({ type }) => type === "outcome.reported")],
    settledSeq: hasWaited ? seqs[events.findIndex(({ type }) => SETTLING_EVENTS.includes(type))] : undefined,
  };
}

function rowOf(
  state: DecisionState,
  seq: number,
  { outcomeSeq, settledSeq }: ReturnType<typeof landmarksOf>,
): Omit<DecisionRow, "keyDigest" | "requestDigest"> {
  return {
    seq,
    id: state.id,
    agentId: state.agent.id,
    agentName: state.agent.name,
    project: state.project,
    batchId: state.batchId,
    retryOf: state.request.retryOf ?? null,
    skill: state.request.skill ?? null,
    createdAt: state.createdAt,
    outcomeSeq: outcomeSeq ?? null,
    settledSeq: settledSeq ?? null,
    ...changingColumns(state),
  };
}

export function insertDecision(commit: Commit, change: DecisionChange, idempotency?: Idempotency): void {
  const { state, events } = change;
  const seqs = recordEvents(commit, change);
  commit.insertDecision(
    Object.assign(rowOf(state, seqs[0] ?? 0, landmarksOf(state, events, seqs)), {
      keyDigest: idempotency ? keyDigestOf(state.agent.id, idempotency.key) : null,
      requestDigest: idempotency ? shortDigest(idempotency.requestHash) : null,
    }),
  );
}

export async function updateDecision(commit: Commit, change: DecisionChange): Promise<void> {
  const { state, events, before } = change;
  if (!before) throw new Error(`A change of ${state.id} must say what it changes`);
  recount(commit, countedOf(before), countedOf(state));
  const landmarks = landmarksOf(state, events, recordEvents(commit, change));
  commit.changed.set(state.id, state);
  await commit.tx.decision.updateMany({ where: { id: state.id }, data: { ...changingColumns(state), ...landmarks } });
}

/** Of what no event holds, only the digest of the idempotency key stays. */
export async function eraseDecision(commit: Commit, change: Required<DecisionChange>): Promise<void> {
  const { state, before } = change;
  const { id, batchId } = state;
  recordEvents(commit, change);
  recount(commit, countedOf(before), countedOf(state));
  const data = { ...changingColumns(state), outcomeSeq: null, settledSeq: null, requestDigest: null };
  await commit.tx.decision.updateMany({ where: { id }, data });
  if (before.guests) await commit.tx.guest.deleteMany({ where: { decisionId: id } });
  // The first item of a batch holds the digest of them all.
  if (batchId !== null)
    await commit.tx.decision.updateMany({
      where: { batchId, requestDigest: { not: null } },
      data: { requestDigest: null },
    });
}

/** For a pending decision that is damaged, and so can take no event. */
export async function cancelRow(commit: Commit, id: string): Promise<void> {
  const row = await commit.tx.decision.update({ where: { id }, data: { status: "cancelled" } });
  recount(commit, { ...row, status: "pending" }, row);
}

export const DECISION_ROWS: DecisionTable<"Decision"> = {
  model: "Decision",
  key: ["id"],
  link: "id",
  rowsOf: ({ seq, events, state }) => [
    rowOf(
      state,
      seq,
      landmarksOf(
        state,
        events,
        events.map((event) => event.seq),
      ),
    ),
  ],
  async release(tx, { id: decisionId = "" }) {
    await tx.answer.deleteMany({ where: { decisionId } });
    await tx.guest.deleteMany({ where: { decisionId } });
  },
};
