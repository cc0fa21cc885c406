// A run's contexts, and the notes that it was stopped with. Each is an event, with a row by which its run finds it.
import type { AuditEvent } from "@/lib/contract/audit";
import { asTyped, type TypedData } from "@/lib/contract/events/catalogue";
import type { Author } from "@/lib/core/actor";
import { leaves } from "@/lib/core/leaves";
import type { Commit } from "@/lib/record/commit";
import type { Transaction } from "@/lib/record/database";
import { readInTurn } from "@/lib/record/events";
import type { RunText } from "@/lib/record/generated/sqlite/client";
import { Pacer, SCAN_WINDOW } from "@/lib/record/pacer";
import { type AnyTable, compareRows, type Difference } from "@/lib/record/projections/differences";
import { type Comparison, summaryOf } from "@/lib/record/projections/summary-of";
import { foldForSearch } from "@/lib/record/search/text";
import type { Store } from "@/lib/record/store";

const TEXT_TYPES = ["run.described", "run.noted"] as const;
const TABLE: AnyTable = { model: "RunText", key: ["seq"] };

export type Text = TypedData<(typeof TEXT_TYPES)[number]>;

function rowOf(seq: number, actor: string, { type, data }: Text): RunText {
  if (type === "run.noted") return { seq, runId: data.runId, agentId: data.agentId, searchText: null };
  const { task, repo, root, branch, host } = data.context;
  const searchText = foldForSearch(leaves([task, repo ?? root, branch, host]).join(" "));
  return { seq, runId: data.runId, agentId: actor, searchText };
}

export function recordText(commit: Commit, by: Author, text: Text): number {
  const seq = commit.record({ ...text, by });
  commit.insertRunText(rowOf(seq, by.id, text));
  return seq;
}

/** Undefined if it was erased or mangled, or is no such event. */
export function textOf(line: AuditEvent): Text | undefined {
  const isText = TEXT_TYPES.some((type) => type === line.type) && typeof line.data?.runId === "string";
  return isText ? asTyped<Text["type"]>(line) : undefined;
}

/** Those that have not been erased, oldest first. */
export async function readTexts(client: Transaction, seqs: number[]): Promise<Map<number, Text>> {
  const texts = new Map<number, Text>();
  for await (const lines of readInTurn(client, seqs)) {
    for (const line of lines) {
      const text = textOf(line);
      if (text) texts.set(line.seq, text);
    }
  }
  return texts;
}

async function compareTexts(client: Transaction, seq: Record<string, number>, lastSeq: number): Promise<Difference[]> {
  const events = await client.event.findMany({ where: { seq, type: { in: [...TEXT_TYPES] } }, select: { seq: true } });
  const expected: RunText[] = [];
  const seqs = events.map((event) => event.seq);
  for await (const lines of readInTurn(client, seqs)) {
    for (const line of lines) {
      const text = textOf(line);
      if (text) expected.push(rowOf(line.seq, line.actor, text));
    }
  }
  return compareRows(TABLE, lastSeq, expected, await client.runText.findMany({ where: { seq } }));
}

async function* comparisons({ feed, provider }: Store, abandoned?: AbortSignal): AsyncGenerator<Comparison> {
  const pacer = new Pacer(feed, abandoned);
  const window = SCAN_WINDOW[provider];
  for (let start = 0, isLast = false; !isLast; start += window) {
    isLast = start + window > feed.seq;
    // The first and the last are open, so that they take in any stray row.
    const seq = { ...(start > 0 && { gte: start }), ...(!isLast && { lt: start + window }) };
    yield (client) => compareTexts(client, seq, feed.seq);
    await pacer.pauseIfDue();
  }
}

export const RUN_TEXT_ROWS = summaryOf(comparisons);
