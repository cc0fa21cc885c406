import type { AuditEvent } from "@/lib/contract/audit";
import { asTyped } from "@/lib/contract/events/catalogue";
import { type ChainPosition, digest, GENESIS_HASH, hashEvent } from "./chain";
import { SeqSet } from "./seq-set";

export const BEFORE_FIRST_EVENT: ChainPosition = { seq: 0, hash: GENESIS_HASH };

/** The first place at which a chain does not hold. */
export interface Fault {
  firstBad: number;
  reason: string;
}

export function faultAt(seq: number, what: string): Fault {
  return { firstBad: seq, reason: `Event ${seq} ${what}.` };
}

export function holdsItsData({ data, dataHash }: AuditEvent): boolean {
  try {
    return data === null || digest(data) === dataHash;
  } catch {
    // What has no canonical form, such as a number that overflows, was never recorded.
    return false;
  }
}

/** Checks that an event is intact, and that it is the one to follow `previous`. */
export function checkEvent(previous: ChainPosition, event: AuditEvent): Fault | null {
  const seq = previous.seq + 1;
  if (event.seq !== seq) return faultAt(seq, `is missing or out of order: event ${event.seq} stands in its place`);
  if (hashEvent(event) !== event.hash) return faultAt(seq, "was altered: it does not match its hash");
  if (event.prev !== previous.hash) return faultAt(seq, "does not link to the event before it");
  return holdsItsData(event) ? null : faultAt(seq, "was altered: its data does not match its digest");
}

export function lacksData(seq: number): Fault {
  return faultAt(seq, "has no data, and no erasure accounts for that");
}

/** The seqs of the events whose data this one says that it erased. */
export function erasedBy(event: AuditEvent): number[] {
  if (event.type === "run.erased" && event.data !== null) return asTyped<"run.erased">(event).data.erases;
  if (event.type !== "decision.erased" || event.data === null) return [];
  const { erases, erasesGrants = [] } = asTyped<"decision.erased">(event).data;
  return [erases, erasesGrants].flat();
}

/** A position that the chain is known to have passed through. */
export interface Landmark extends ChainPosition {
  /** Who says so, to end a sentence: "the checkpoint of 1 March". */
  source: string;
}

/** Takes a chain one event at a time, in flat memory. Landmarks reveal what links cannot: truncation and rewriting. */
export class ChainVerifier {
  start = BEFORE_FIRST_EVENT;
  head = BEFORE_FIRST_EVENT;
  /** How many events have no data because an erasure says so. */
  erased = 0;
  private readonly withoutData = new SeqSet();
  /** Those not yet passed, the nearest last. */
  private readonly ahead: Landmark[];

  /** With `after`, it takes only the later part of a chain, and starts from the `prev` of the first event of that. */
  constructor(
    landmarks: Landmark[] = [],
    readonly after = 0,
  ) {
    this.ahead = landmarks.filter(({ seq }) => seq >= Math.max(1, after)).sort((a, b) => b.seq - a.seq);
    if (after > 0) this.head = { seq: after, hash: "" };
  }

  /** How many events have no data, and no erasure so far to account for that. */
  get withheld(): number {
    return this.withoutData.size;
  }

  /** For a record that must be whole. Call it after the last event. */
  findWithheld(): Fault | null {
    const seq = this.withoutData.first();
    return seq === undefined ? null : lacksData(seq);
  }

  add(event: AuditEvent): Fault | null {
    const isFirstOfPart = this.after > 0 && this.head.seq === this.after;
    const previous = isFirstOfPart ? (this.start = { seq: this.after, hash: event.prev }) : this.head;
    const fault = checkEvent(previous, event) ?? this.pass(previous) ?? this.pass(event);
    if (fault) return fault;
    this.head = { seq: event.seq, hash: event.hash };
    if (event.data === null) this.withoutData.add(event.seq);
    for (const seq of erasedBy(event)) if (this.withoutData.delete(seq)) this.erased++;
    return null;
  }

  private pass({ seq, hash }: ChainPosition): Fault | null {
    while (this.ahead.at(-1)?.seq === seq) {
      const landmark = this.ahead.pop();
      if (landmark?.hash !== hash)
        return faultAt(seq, `does not match ${landmark?.source}: the record was rewritten at or before it`);
    }
    return null;
  }

  /** Call it after the last event. */
  finish(): Fault | null {
    const [furthest] = this.ahead;
    if (!furthest || furthest.seq <= this.head.seq) return null;
    return faultAt(
      this.head.seq + 1,
      `is missing: the record stops short of ${furthest.source}, at event ${furthest.seq}`,
    );
  }
}
