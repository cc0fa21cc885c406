import { EARLIER_CALLS, type SummaryPage } from "@/lib/contract/summary";
import type { Person } from "@/lib/core/actor";
import { runDigestOf } from "@/lib/core/decision/erased";
import { Refusal } from "@/lib/core/refusal";
import type { App } from "@/lib/http/app";
import type { Turn } from "@/lib/http/turn";
import type { Client } from "@/lib/record/database";
import type { Decision } from "@/lib/record/generated/sqlite/client";
import { browseDecisions } from "./browse-decisions";
import { decisionWhere } from "./list-decisions";
import { sightOf } from "./sight";

/** A run's last calls are nearly always among this many of its agent's, and then the run's length costs nothing. */
const NEARBY_CALLS = 200;

async function findEarlier(
  reader: Client,
  { seq, agentId }: Pick<Decision, "seq" | "agentId">,
  runId: string,
): Promise<{ id: string }[]> {
  const erased = runDigestOf(runId);
  const nearby = await reader.$queryRaw<{ id: string }[]>`
    SELECT "id" FROM (
      SELECT "id", "seq", "runId" FROM "Decision" WHERE "agentId" = ${agentId} AND "seq" < ${seq}
      ORDER BY "seq" DESC LIMIT ${NEARBY_CALLS}
    ) AS "nearby" WHERE "runId" IN (${runId}, ${erased}) ORDER BY "seq" DESC LIMIT ${EARLIER_CALLS}`;
  if (nearby.length === EARLIER_CALLS) return nearby;
  // A plain order or condition would draw the query to an index of far more than this run.
  return reader.$queryRaw<{ id: string }[]>`
    SELECT "id" FROM "Decision" WHERE "runId" IN (${runId}, ${erased}) AND "agentId" || '' = ${agentId} AND "seq" + 0 < ${seq}
    ORDER BY "seq" + 0 DESC LIMIT ${EARLIER_CALLS}`;
}

/** What the same agent asked in the same run just before a decision, oldest first. */
export async function listEarlierCalls(
  app: App,
  person: Person,
  id: string,
  turn: Turn,
): Promise<Pick<SummaryPage, "items">> {
  const { reader } = app.store;
  const row = await reader.decision.findFirst({
    where: decisionWhere(app.store, { ids: [id], scope: await sightOf(app.store, person) }),
    select: { seq: true, agentId: true, runId: true, erasedAt: true },
  });
  if (!row) throw new Refusal("not_found", `There is no decision ${id}.`);
  const earlier = row.runId === null || row.erasedAt !== null ? [] : await findEarlier(reader, row, row.runId);
  if (earlier.length === 0) return { items: [] };
  const ids = earlier.map((call) => call.id).join();
  const { items } = await browseDecisions(app, person, { ids, view: "summary" }, turn);
  return { items: (items as SummaryPage["items"]).toReversed() };
}
