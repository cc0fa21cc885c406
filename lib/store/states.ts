import type { Status } from "@/lib/contract/decision";
import type { DecisionState } from "@/lib/core/decision/state";
import type { Client } from "./database";
import type { Prisma } from "./generated/sqlite/client";

type TextById = Map<string, string>;

async function readStates(reader: Client, ids: string[]): Promise<TextById> {
  const rows = await reader.decisionState.findMany({ where: { id: { in: ids } } });
  return new Map(rows.map(({ id, state }) => [id, state]));
}

const nextReads = new WeakMap<Client, { ids: Set<string>; texts: Promise<TextById> }>();

/**
 * Calls in one tick share a query. Prisma would do that for `findUnique`, but it matches rows to callers in quadratic
 * time, which is seconds when thousands of waiters wake together.
 */
export async function findDecision(reader: Client, id: string): Promise<DecisionState | null> {
  let read = nextReads.get(reader);
  if (!read) {
    const ids = new Set<string>();
    const texts = new Promise((resolve) => process.nextTick(resolve)).then(() => {
      nextReads.delete(reader);
      return readStates(reader, [...ids]);
    });
    nextReads.set(reader, (read = { ids, texts }));
  }
  read.ids.add(id);
  const text = (await read.texts).get(id);
  return text === undefined ? null : JSON.parse(text);
}

/** The states of these rows, in their order. Given a status, it leaves out those that have left it since. */
export async function statesOf(reader: Client, rows: { id: string }[], status?: Status): Promise<DecisionState[]> {
  if (rows.length === 0) return [];
  const byId = await readStates(
    reader,
    rows.map(({ id }) => id),
  );
  const states = rows.map(({ id }): DecisionState => {
    const state = byId.get(id);
    if (state === undefined) throw new Error(`The decision ${id} has no stored state`);
    return JSON.parse(state);
  });
  return status ? states.filter((state) => state.status === status) : states;
}

/** Oldest first. */
export async function findDecisions(
  reader: Client,
  where: Omit<Prisma.DecisionWhereInput, "status"> & { status?: Status },
): Promise<DecisionState[]> {
  const rows = await reader.decision.findMany({ where, select: { id: true }, orderBy: { seq: "asc" } });
  return statesOf(reader, rows, where.status);
}
