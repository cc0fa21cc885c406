import { setTimeout as sleep } from "node:timers/promises";
import type { Change } from "@/lib/contract/audit";
import type { EventType } from "@/lib/contract/events/catalogue";
import { STEERING_TYPES } from "@/lib/contract/events/run-events";
import type { Person } from "@/lib/core/actor";
import { grantsSeenBy, type Reach } from "@/lib/features/policy/grant-sight";
import type { App } from "@/lib/http/app";
import { readEvents } from "@/lib/record/events";
import { IDS_IN_A_QUERY } from "@/lib/record/states";
import { findIds } from "./queries";
import { sightOf, visibleWhere } from "./sight";

const HEARTBEAT_MS = 15_000;
/** Under load this gathers many commits into one query and one write. */
const PAUSE_MS = 50;

/** These belong to no decision, and name their project. */
const OF_A_PROJECT = new Set<EventType>([
  ...STEERING_TYPES,
  "grant.created",
  "grant.revoked",
  "never.created",
  "never.revoked",
]);

async function visibleTo({ store }: App, person: Person, changes: Change[]): Promise<Change[]> {
  if (person.role !== "approver" && person.projects === null) return changes;
  const ids = [...new Set(changes.flatMap(({ decisionId }) => decisionId ?? []))];
  const where = visibleWhere(await sightOf(store, person));
  const decisions = new Set<string | null>();
  for (let at = 0; at < ids.length; at += IDS_IN_A_QUERY)
    for (const { id } of await findIds(store.reader, { ...where, id: { in: ids.slice(at, at + IDS_IN_A_QUERY) } }))
      decisions.add(id);
  const others = await readEvents(
    store.reader,
    changes.flatMap(({ seq, type }) => (OF_A_PROJECT.has(type) || type === "user.updated" ? seq : [])),
  );
  const isSeen = await grantsSeenBy(store, person);
  const isTheirs = ({ type, data }: (typeof others)[number]): boolean =>
    type === "user.updated" ? data?.userId === person.id : data !== null && isSeen(data as unknown as Reach);
  const seqs = new Set(others.filter(isTheirs).map(({ seq }) => seq));
  // An erasure of contexts names no project and tells nothing, but a page must hear of it to drop what it shows.
  return changes.filter(
    ({ seq, type, decisionId }) => decisions.has(decisionId) || seqs.has(seq) || type === "run.erased",
  );
}

function nextChange({ store }: App, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(finish, HEARTBEAT_MS);
    const unsubscribe = store.feed.subscribe(finish);
    signal.addEventListener("abort", finish);
    function finish(): void {
      clearTimeout(timer);
      unsubscribe();
      signal.removeEventListener("abort", finish);
      resolve();
    }
  });
}

interface Following {
  /** The last seq that the follower has. */
  after: number;
  /** Asked before each delivery, so that the stream ends with the person's access. */
  currentPerson: () => Promise<Person | null>;
  signal: AbortSignal;
}

/** Yields the changes that a person may see, and an empty list now and then while there are none. */
export async function* followChanges(app: App, { after, currentPerson, signal }: Following): AsyncGenerator<Change[]> {
  let cursor = after;
  while (!signal.aborted) {
    const changes = await app.store.feed.changesAfter(cursor);
    const person = await currentPerson();
    if (person === null) return;
    cursor = changes.at(-1)?.seq ?? cursor;
    yield await visibleTo(app, person, changes);
    await sleep(PAUSE_MS);
    if (cursor >= app.store.feed.seq && !signal.aborted) await nextChange(app, signal);
  }
}
