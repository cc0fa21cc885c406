import type { ErasurePreview, ErasureSelection } from "@/lib/contract/erasure";
import { LIMITS } from "@/lib/contract/limits";
import type { DecisionFilter } from "@/lib/contract/listing";
import { listDecisions } from "@/lib/features/decisions/list-decisions";
import type { App } from "@/lib/http/app";
import { ErasurePlan, type Planned } from "./erasure-plan";

const EXAMPLES = 4;

/** The newest that match and still have their content: one more than can be erased at once, if there are that many. */
async function findUnerased({ store }: App, filter: DecisionFilter, abandoned: AbortSignal): Promise<string[]> {
  const query = { ...filter, scope: {}, hasContent: true } as const;
  const { rows } = await listDecisions(store, query, LIMITS.erasedAtOnce + 1, undefined, abandoned);
  return rows.map(({ id }) => id);
}

function tally(planned: Map<string, Planned>): ErasurePreview["chosen"] {
  return { count: planned.size, examples: [...planned.values()].slice(0, EXAMPLES) };
}

export async function previewErasure(
  app: App,
  { ids, filter = {} }: ErasureSelection,
  abandoned: AbortSignal,
): Promise<ErasurePreview> {
  const matches = ids ? [...new Set(ids)] : await findUnerased(app, filter, abandoned);
  const plan = new ErasurePlan(app, "", abandoned);
  await plan.choose(matches.slice(0, LIMITS.erasedAtOnce));
  const copies = await plan.addCopies();
  const inForce = { decisionId: { in: plan.granting }, expiresAt: { gt: new Date().toISOString() } };
  return {
    ids: [...plan.chosen.keys()],
    hasMore: matches.length > LIMITS.erasedAtOnce,
    chosen: tally(plan.chosen),
    copies: tally(plan.copies),
    withdrawn: copies.filter(({ status }) => status === "pending").length,
    skipped: tally(plan.skipped),
    grants: (await app.store.reader.grant.findMany({ where: inForce, select: { id: true } })).length,
  };
}
