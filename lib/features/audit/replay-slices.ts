import type { RunReplay } from "@/lib/contract/audit";
import type { Person } from "@/lib/core/actor";
import { Refusal } from "@/lib/core/refusal";
import { decisionWhere } from "@/lib/features/decisions/list-decisions";
import { findIds } from "@/lib/features/decisions/queries";
import { ownerWhere, sightOf } from "@/lib/features/decisions/sight";
import type { App } from "@/lib/http/app";
import { PageBudget } from "@/lib/http/page-budget";
import type { Prisma } from "@/lib/record/generated/sqlite/client";
import { Pacer } from "@/lib/record/pacer";
import { findTries } from "./queries";
import { combineReplays, Referred, type Replayed, replayOne, visibleTo } from "./replay-decisions";

interface Slice {
  anchor: string;
  /** Otherwise the anchor is in the middle. */
  startsAtAnchor?: boolean;
  limit?: number;
}

/** There can be any number of decisions in a run, so they are replayed a slice at a time. */
async function replaySlice(
  app: App,
  person: Person,
  ids: string[],
  { anchor, startsAtAnchor, limit = 100 }: Slice,
  abandoned: AbortSignal,
): Promise<RunReplay> {
  const anchorAt = ids.indexOf(anchor);
  const centred = Math.max(0, Math.min(anchorAt - Math.floor(limit / 2), ids.length - limit));
  const first = startsAtAnchor ? anchorAt : centred;

  // Nearest first, so that a slice which is cut short still holds its anchor and has no gap.
  const nearestFirst = [...ids.entries()]
    .slice(first, first + limit)
    .sort(([a], [b]) => Math.abs(a - anchorAt) - Math.abs(b - anchorAt));

  const pacer = new Pacer(app.store.feed, abandoned);
  const budget = new PageBudget();
  const referred = new Referred();
  const parts = new Map<number, Replayed>();
  for (const [at, id] of nearestFirst) {
    const part = await replayOne(app, person, id, referred);
    if (!budget.admits(part)) break;
    parts.set(at, part);
    await pacer.pause();
  }
  const inOrder = [...parts].sort(([a], [b]) => a - b).map(([, part]) => part);
  const start = Math.min(...parts.keys());
  const replay = await combineReplays(app, person, inOrder, referred);
  const end = start + parts.size;
  return {
    ...replay,
    ids: ids.slice(start, end),
    earlierCount: start,
    earlierId: ids[start - 1] ?? null,
    laterId: ids[end] ?? null,
  };
}

async function idsInOrder({ store }: App, ...conditions: Prisma.DecisionWhereInput[]): Promise<string[]> {
  return (await findIds(store.reader, { AND: conditions }, { orderBy: { seq: "asc" } })).map(({ id }) => id);
}

interface RunQuery {
  agent?: string;
  owner?: string;
  project?: string;
  startAt?: string;
  around?: string;
  limit?: number;
}

export async function replayRun(
  app: App,
  person: Person,
  runId: string,
  { agent, owner, project, startAt, around, limit }: RunQuery,
  abandoned: AbortSignal,
): Promise<RunReplay> {
  const where = decisionWhere(app.store, { runId, agent, project, scope: await sightOf(app.store, person) });
  const ids = await idsInOrder(app, where, await ownerWhere(app.store, owner));
  const anchor = startAt ?? around ?? ids[0];
  if (anchor === undefined) throw new Refusal("not_found", `There is no run ${runId}.`);
  if (!ids.includes(anchor)) throw new Refusal("not_found", `The run ${runId} has no decision ${anchor}.`);
  return replaySlice(app, person, ids, { anchor, startsAtAnchor: startAt !== undefined, limit }, abandoned);
}

export async function replayTries(app: App, person: Person, id: string, abandoned: AbortSignal): Promise<RunReplay> {
  const tries = await findTries(app.store.reader, id);
  const ids = await idsInOrder(app, await visibleTo(app, person), { id: { in: tries } });
  if (!ids.includes(id)) throw new Refusal("not_found", `There is no decision ${id}.`);
  return replaySlice(app, person, ids, { anchor: id }, abandoned);
}
