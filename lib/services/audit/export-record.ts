import type { AuditEvent } from "@/lib/contract/audit";
import type { DecisionFilter } from "@/lib/contract/listing";
import type { App } from "@/lib/services/app";
import { readChainEnd, scanEvents } from "@/lib/store/events";
import { decisionWhere } from "@/lib/store/list-decisions";

/** Sign-ins and changes to settings belong to no decision, so of the filters only the dates can match them. */
function keepsOtherEvent({ from, to, ...rest }: DecisionFilter, { at }: AuditEvent): boolean {
  return Object.keys(rest).length === 0 && at >= (from ?? at) && at <= (to ?? at);
}

async function withhold({ store }: App, filter: DecisionFilter, events: AuditEvent[]): Promise<AuditEvent[]> {
  if (Object.keys(filter).length === 0) return events;
  const matches = await store.reader.decision.findMany({
    where: {
      ...decisionWhere({ ...filter, scope: {} }),
      id: { in: events.flatMap(({ decisionId }) => decisionId ?? []) },
    },
    select: { id: true },
  });
  const kept = new Set(matches.map(({ id }) => id));
  return events.map((event) =>
    (event.decisionId === null ? keepsOtherEvent(filter, event) : kept.has(event.decisionId))
      ? event
      : { ...event, data: null },
  );
}

/** The whole chain as it stands now, in pieces of JSON Lines. */
export async function* exportJsonLines(app: App, filter: DecisionFilter): AsyncGenerator<string> {
  const { lastSeq } = await readChainEnd(app.store);
  for await (const events of scanEvents(app.store, lastSeq)) {
    yield (await withhold(app, filter, events)).map((event) => `${JSON.stringify(event)}\n`).join("");
  }
}
