import type { DecisionFilter } from "@/lib/contract/listing";
import { JUDGED_EVENTS, referencesOf } from "@/lib/core/record/definitions";
import { findAmong } from "@/lib/features/decisions/list-decisions";
import { readInTurn } from "@/lib/record/events";
import { Pacer } from "@/lib/record/pacer";
import type { Store } from "@/lib/record/store";

/** In events. */
const WINDOW = 500;

export interface Selection {
  /** By the seq of its first event. */
  hasDecision(seq: number): boolean;
  /** The names of the policies and skills that those decisions refer to. */
  references: Set<string>;
}

/**
 * The decisions of a stretch of the chain that are inside a filter now, and what they refer to. A definition comes
 * before the decisions that need it, so an export must know both before it begins.
 */
export async function selectDecisions(
  store: Store,
  { projects: limit, ...filter }: DecisionFilter & { projects?: string[] },
  { after, lastSeq, abandoned }: { after: number; lastSeq: number; abandoned?: AbortSignal },
): Promise<Selection> {
  const { reader, feed } = store;
  const isSelected = new Uint8Array(lastSeq - after + 1);
  const references = new Set<string>();
  const pacer = new Pacer(feed, abandoned);
  for (let start = after; start < lastSeq; start += WINDOW) {
    const window = { seq: { gt: start, lte: Math.min(lastSeq, start + WINDOW) } };
    const found = await findAmong(store, { ...filter, scope: { projects: limit } }, window, pacer);
    const rows = await reader.decision.findMany({
      where: { seq: { in: found.map(({ seq }) => seq) } },
      select: { id: true, seq: true, project: true },
    });
    for (const { seq } of rows) isSelected[seq - after] = 1;
    const projects = new Map<string | null, string>(rows.map(({ id, project }) => [id, project]));
    const where = { decisionId: { in: rows.map(({ id }) => id) }, type: { in: [...JUDGED_EVENTS] } };
    const judged = rows.length > 0 ? await reader.event.findMany({ where, select: { seq: true } }) : [];
    const seqs = judged.map(({ seq }) => seq).filter((seq) => seq <= lastSeq);
    for await (const events of readInTurn(reader, seqs)) {
      for (const event of events)
        for (const { name } of referencesOf(event, projects.get(event.decisionId) ?? "")) references.add(name);
      await pacer.pause();
    }
    await pacer.pause();
  }
  return { hasDecision: (seq) => isSelected[seq - after] === 1, references };
}
