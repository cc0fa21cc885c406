import type { ListedStatus } from "@/lib/contract/decision";
import type { EventType } from "@/lib/contract/events/catalogue";
import { isJsonObject } from "@/lib/contract/json";
import type { Owner } from "@/lib/contract/owner";
import { withContext } from "@/lib/core/decision/run-context";
import { type DecisionState, listedStatusOf } from "@/lib/core/decision/state";
import { historyOf } from "@/lib/core/record/history";
import { Refusal } from "@/lib/core/refusal";
import { unpackContent } from "./content";
import type { Client, Transaction } from "./database";
import { type Event as EventRow, Prisma } from "./generated/sqlite/client";
import { findOwners } from "./owners";

export const IDS_IN_A_QUERY = 500;

type StoredEvent = Pick<EventRow, "seq" | "at" | "actor"> & {
  type: EventType;
  decisionId: string;
  n: number;
  body: Uint8Array | null;
  /** With a decision's first event: the data of the context that it refers to. */
  context: Uint8Array | null;
  /** With its first event too, whose actor is the agent. */
  owner?: Owner;
};

/** A column of that context, for an event called `e`. It comes by way of the decision's row, which spares a second query. */
export function ofContext(column: "body" | "size"): Prisma.Sql {
  return Prisma.raw(`(SELECT c."${column}" FROM "Content" c
    WHERE e."n" = 0 AND c."seq" = (SELECT d."contextSeq" FROM "Decision" d WHERE d."seq" = e."seq"))`);
}

async function readHistories(client: Transaction, ids: readonly string[]): Promise<Map<string, StoredEvent[]>> {
  const histories = new Map<string, StoredEvent[]>();
  for (let at = 0; at < ids.length; at += IDS_IN_A_QUERY) {
    const rows = await client.$queryRaw<StoredEvent[]>`
      SELECT "seq", "decisionId", "n", "at", "type", "actor", (SELECT "body" FROM "Content" c WHERE c."seq" = e."seq") AS "body",
        ${ofContext("body")} AS "context"
      FROM "Event" e WHERE "decisionId" IN (${Prisma.join(ids.slice(at, at + IDS_IN_A_QUERY))})
      ORDER BY "decisionId" NULLS FIRST, "n"`;
    for (const row of rows) {
      const history = histories.get(row.decisionId);
      if (history) history.push(row);
      else histories.set(row.decisionId, [row]);
    }
    const firsts = rows.filter(({ n }) => Number(n) === 0);
    const owners = await findOwners(
      client,
      firsts.map(({ actor }) => actor),
    );
    for (const first of firsts) first.owner = owners.get(first.actor);
  }
  return histories;
}

/** Null if an event is missing, out of place or cannot be read. */
function fold(id: string, stored: StoredEvent[]): DecisionState | null {
  if (stored.some(({ n }, at) => Number(n) !== at)) return null;
  const lines = stored.map(({ seq, at, type, actor, body }) => ({
    seq,
    at,
    type,
    actor,
    data: body && unpackContent(body),
  }));
  const state = historyOf(id, lines)?.state ?? null;
  const { context: packed, owner } = stored[0] ?? {};
  if (state && owner) state.owner = owner;
  if (!state || !packed) return state;
  const { runId, context } = unpackContent(packed);
  return runId === state.request.runId && isJsonObject(context) ? withContext(state, context) : state;
}

/** Nothing can be shown or decided on half a history. */
export class DamagedDecision extends Refusal {
  constructor(id: string) {
    super("conflict", `The record of ${id} is damaged: an event is missing or cannot be read. Its replay names it.`);
  }
}

/** As an open transaction sees it. Null if it is absent or damaged. */
export async function findDecisionIn(tx: Transaction, id: string): Promise<DecisionState | null> {
  return fold(id, (await readHistories(tx, [id])).get(id) ?? []);
}

/** For each id: its state, the error that says it is damaged, or null if there is no such decision. */
export async function readStates(reader: Client, ids: readonly string[]): Promise<(DecisionState | Error | null)[]> {
  const histories = await readHistories(reader, ids);
  return ids.map((id) => {
    const history = histories.get(id);
    return history ? (fold(id, history) ?? new DamagedDecision(id)) : null;
  });
}

/**
 * The states of these rows, in their order. Given a status, it leaves out those that have left it since. It leaves out
 * damaged ones too, so that one of them does not stop every list; verification names them.
 */
export async function statesOf(
  reader: Client,
  rows: { id: string }[],
  status?: ListedStatus,
): Promise<DecisionState[]> {
  const histories = await readHistories(
    reader,
    rows.map(({ id }) => id),
  );
  const states = rows.flatMap(({ id }) => fold(id, histories.get(id) ?? []) ?? []);
  return status ? states.filter((state) => listedStatusOf(state) === status) : states;
}
