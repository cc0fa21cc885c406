import type { AuditEvent, Replay } from "@/lib/contract/audit";
import { type Person, showOwner } from "@/lib/core/actor";
import { hashEvent } from "@/lib/core/record/chain";
import { referencesOf } from "@/lib/core/record/definitions";
import { replayEvent } from "@/lib/core/record/replay";
import { BEFORE_FIRST_EVENT, checkEvent, erasedBy, type Fault, faultAt, lacksData } from "@/lib/core/record/verify";
import { rulesWithin } from "@/lib/core/record/within-projects";
import { channelOfLine } from "@/lib/core/decision/channel";
import type { DecisionState } from "@/lib/core/decision/state";
import { oversees, threadForGuest } from "@/lib/core/decision/visibility";
import { Refusal } from "@/lib/core/refusal";
import { hasDecision } from "@/lib/features/decisions/queries";
import type { App } from "@/lib/http/app";
import { sightOf } from "@/lib/features/decisions/sight";
import { readEvents, readEventsOfDecisions, readInTurn } from "@/lib/record/events";
import { decisionWhere } from "@/lib/features/decisions/list-decisions";
import type { Prisma } from "@/lib/record/generated/sqlite/client";
import { findOwners } from "@/lib/record/owners";
import { faultOf } from "@/lib/record/projections/differences";
import { Inspector } from "@/lib/record/projections/inspector";
import { findHead, findRetries } from "./queries";

/** Checks each event, and its links to the events on either side of it, whichever decision those belong to. */
async function checkNeighbours({ store }: App, events: AuditEvent[]): Promise<Fault[]> {
  const head = await findHead(store.reader);
  const around = events.flatMap(({ seq }) => [seq - 1, seq + 1]);
  const neighbours = await readEvents(store.reader, around, { withData: false });
  const bySeq = new Map(neighbours.map((neighbour) => [neighbour.seq, neighbour]));
  return events.flatMap((event) => {
    const previous = event.seq === 1 ? BEFORE_FIRST_EVENT : bySeq.get(event.seq - 1);
    if (!previous) return faultAt(event.seq - 1, "is missing");
    const fault = checkEvent(previous, event);
    if (fault) return fault;
    if (event.seq === head.seq) return event.hash === head.hash ? [] : faultAt(event.seq, "is not the chain's head");
    const next = bySeq.get(event.seq + 1);
    const isLinked = next !== undefined && hashEvent(next) === next.hash;
    return isLinked ? [] : faultAt(event.seq + 1, "is missing, or does not link to the event before it");
  });
}

export interface Replayed extends Pick<Replay, "steps" | "policies" | "organisationPolicies"> {
  faults: Fault[];
  differences: Replay["recomputed"]["differences"];
}

/** What the decisions of one replay refer to. Many share it, so each is checked once and sent once. */
export class Referred {
  readonly definingSeqs = new Set<number>();
  /** Those that an erasure may have left without their data. */
  readonly erasableSeqs = new Set<number>();
  private readonly policies = new Set<string>();

  /** The organisation's has no project. */
  isNewPolicy(project: string | null, version: number): boolean {
    return this.policies.size < this.policies.add(JSON.stringify([project, version])).size;
  }
}

/** What the judge and the planner took from other calls of the run, the plan and the owner, beyond what the card shows. */
const FROM_OTHER_CALLS = ["reading", "questionContext", "denials", "notTakenBack", "thread"];

function asShownToGuest(event: AuditEvent): AuditEvent {
  const kept = Object.entries(event.data ?? {}).filter(([key]) => !FROM_OTHER_CALLS.includes(key));
  return { ...event, data: Object.fromEntries(kept) };
}

export async function replayOne(app: App, person: Person, id: string, referred: Referred): Promise<Replayed> {
  const { reader } = app.store;
  const events = await readEventsOfDecisions(reader, [id]);
  const replayed: Replayed = {
    steps: [],
    policies: [],
    organisationPolicies: [],
    faults: await checkNeighbours(app, events),
    differences: [],
  };
  const agentId = events[0]?.actor ?? "";
  const agentOwner = (await findOwners(reader, [agentId])).get(agentId);
  const owner = showOwner(agentOwner);
  let state: DecisionState | undefined;
  const atHand = new Map<string, object>();
  const erased = new Set(events.flatMap(erasedBy));
  for (const event of events.filter(({ seq }) => !erased.has(seq))) {
    if (event.data === null) return { ...replayed, faults: [...replayed.faults, lacksData(event.seq)] };
    for (const reference of referencesOf(event, state?.project ?? String(event.data?.project))) {
      if (reference.seq !== undefined) referred.erasableSeqs.add(reference.seq);
      const found = await app.store.definitions.find(reference);
      if (!found) continue;
      atHand.set(reference.name, found.definition);
      if (reference.seq === undefined) referred.definingSeqs.add(found.seq);
    }
    const step = replayEvent(state, event, atHand, app.config.publicUrl);
    if ("firstBad" in step) return { ...replayed, faults: [...replayed.faults, step] };
    if (step.lacks)
      replayed.faults.push(faultAt(event.seq, `refers to ${step.lacks.name}, which is missing or altered`));
    state = step.state;
    const { policy, organisation } = step.under ?? {};
    if (policy && referred.isNewPolicy(state.project, policy.version))
      replayed.policies.push({ ...policy, project: state.project });
    if (organisation && referred.isNewPolicy(null, organisation.version))
      replayed.organisationPolicies.push(organisation);
    const isGuest = !oversees(person, { agent: state.agent, owner: agentOwner });
    const shown = isGuest
      ? { ...step.shown, notTakenBack: [], thread: threadForGuest(person, state.thread) }
      : step.shown;
    replayed.steps.push({
      event: isGuest ? asShownToGuest(event) : event,
      summary: step.summary,
      channel: channelOfLine(event),
      state: { ...shown, owner, requester: owner?.email ?? shown.requester },
    });
    replayed.differences.push(...step.differences);
  }
  if (events.length === 0) replayed.faults.push({ firstBad: 1, reason: `The row of ${id} follows from no event.` });
  const rows = await new Inspector(app.store, app.projections, "verify").decisions(events);
  // A fault of the chain explains one of the rows, so it is the one to name.
  if (replayed.faults.length === 0) replayed.faults.push(...rows.map(faultOf));
  return replayed;
}

/** A verdict is proved only if what it was recomputed from is in the chain too, so those events are checked as well. */
async function checkDefinitions(app: App, { definingSeqs, erasableSeqs }: Referred): Promise<Fault[]> {
  const faults: Fault[] = [];
  const lost = new Set(definingSeqs);
  for await (const events of readInTurn(app.store.reader, [...definingSeqs, ...erasableSeqs])) {
    faults.push(...(await checkNeighbours(app, events)));
    for (const { seq, data } of events) if (data !== null) lost.delete(seq);
  }
  return [...faults, ...[...lost].map((seq) => faultAt(seq, "is missing, or has lost its data"))];
}

export async function visibleTo({ store }: App, person: Person): Promise<Prisma.DecisionWhereInput> {
  return decisionWhere(store, { scope: await sightOf(store, person) });
}

export async function combineReplays(app: App, person: Person, parts: Replayed[], referred: Referred): Promise<Replay> {
  const { projects } = person;
  const ids = parts.flatMap(({ steps }) => steps[0]?.state.id ?? []);
  const faults = [...parts.flatMap((part) => part.faults), ...(await checkDefinitions(app, referred))];
  const [fault] = faults.sort((a, b) => a.firstBad - b.firstBad);
  const differences = parts.flatMap((part) => part.differences);
  return {
    steps: parts.flatMap(({ steps }) => steps).sort((a, b) => a.event.seq - b.event.seq),
    policies: parts.flatMap(({ policies }) => policies),
    organisationPolicies: parts
      .flatMap(({ organisationPolicies }) => organisationPolicies)
      .map(({ version, rules }) => ({ version, rules: rulesWithin(rules, projects, app.store.directory.latest) })),
    retries: await findRetries(app.store.reader, ids, await visibleTo(app, person)),
    verified: fault === undefined,
    ...fault,
    recomputed: { same: differences.length === 0, differences },
  };
}

export async function replayDecision(app: App, person: Person, id: string): Promise<Replay> {
  const where = { ...(await visibleTo(app, person)), id };
  if (!(await hasDecision(app.store.reader, where))) throw new Refusal("not_found", `There is no decision ${id}.`);
  const referred = new Referred();
  return combineReplays(app, person, [await replayOne(app, person, id, referred)], referred);
}
