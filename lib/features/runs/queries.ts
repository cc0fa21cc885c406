import { LIMITS } from "@/lib/contract/limits";
import type { RunContext } from "@/lib/contract/run-context";
import { runDigestOf } from "@/lib/core/decision/erased";
import type { History } from "@/lib/core/record/history";
import { historyOf } from "@/lib/core/record/history";
import type { Client } from "@/lib/record/database";
import { readEventsOfDecisions } from "@/lib/record/events";
import { readTexts } from "@/lib/record/runs/run-texts";

export interface RunName {
  agentId: string;
  runId: string;
}

export interface Call {
  id: string;
  seq: number;
}

/** Oldest first, with the erased ones. Undefined if there are too many to read. */
export async function findCalls(reader: Client, { agentId, runId }: RunName): Promise<Call[] | undefined> {
  // An order, or a plain condition on the agent, would draw the query to the index of all of that agent's decisions.
  const calls = await reader.$queryRaw<Call[]>`
    SELECT "id", "seq" FROM "Decision" WHERE "runId" IN (${runId}, ${runDigestOf(runId)}) AND "agentId" || '' = ${agentId}
    LIMIT ${LIMITS.runCalls + 1}`;
  return calls.length > LIMITS.runCalls ? undefined : calls.sort((a, b) => Number(a.seq) - Number(b.seq));
}

/** An erased decision has a digest in the place of its `runId`. */
export async function findRunsOf(reader: Client, ids: string[]): Promise<Map<string, RunName>> {
  const rows = await reader.decision.findMany({
    where: { id: { in: ids } },
    select: { id: true, agentId: true, runId: true },
  });
  return new Map(rows.flatMap(({ id, agentId, runId }) => (runId === null ? [] : [[id, { agentId, runId }]])));
}

/** In the order of `ids`, with null for one that is damaged. */
export async function readCalls(reader: Client, ids: string[]): Promise<(History | null)[]> {
  const lines = new Map(ids.map((id) => [id, [] as Parameters<typeof historyOf>[1]]));
  for (const line of await readEventsOfDecisions(reader, ids)) lines.get(line.decisionId ?? "")?.push(line);
  return [...lines].map(([id, own]) => historyOf(id, own));
}

/** By the seq of its event, oldest first. */
export async function findLatestContexts(
  reader: Client,
  { agentId, runId }: RunName,
  most: number,
): Promise<Map<number, RunContext>> {
  // The sum keeps the database from walking back through every run's contexts by their seq.
  const rows = await reader.$queryRaw<{ seq: number }[]>`
    SELECT "seq" FROM "RunText" WHERE "runId" = ${runId} AND "agentId" = ${agentId} AND "searchText" IS NOT NULL
    ORDER BY "seq" + 0 DESC LIMIT ${most}`;
  const seqs = rows.map(({ seq }) => Number(seq));
  const texts = [...(await readTexts(reader, seqs))];
  return new Map(texts.flatMap(([seq, { type, data }]) => (type === "run.described" ? [[seq, data.context]] : [])));
}
