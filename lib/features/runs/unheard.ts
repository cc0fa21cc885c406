import type { EventType } from "@/lib/contract/events/catalogue";
import { HOUSEKEEPING_TYPES } from "@/lib/contract/events/housekeeping";
import { STEERING_TYPES } from "@/lib/contract/events/run-events";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";

const WATCHED = [...STEERING_TYPES, ...HOUSEKEEPING_TYPES, "run.erased"] as const satisfies EventType[];

type Watched = (typeof WATCHED)[number];

const missedBy = new WeakMap<Commit, Promise<{ type: string }[]>>();

/**
 * Whether the chain, as a commit has it, holds such an event that the feed has not told of. If it does not, what the
 * feed keeps current holds inside the commit too. Only if another process has just written does this cost a query, one
 * for the whole commit.
 */
export async function hasUnheard({ store }: App, commit: Commit, types: readonly Watched[]): Promise<boolean> {
  if (types.some((type) => commit.recordedTypes.has(type))) return true;
  const heard = store.feed.seq;
  if (heard >= commit.startSeq) return false;
  const where = { seq: { gt: heard, lte: commit.startSeq }, type: { in: [...WATCHED] } };
  const missed = missedBy.get(commit) ?? Promise.resolve(commit.tx.event.findMany({ where, select: { type: true } }));
  missedBy.set(commit, missed);
  return (await missed).some(({ type }) => types.some((wanted) => wanted === type));
}
