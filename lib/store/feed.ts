import { setImmediate as nextTurn } from "node:timers/promises";
import type { Change } from "@/lib/contract/audit";
import type { Client } from "./database";

const PAGE = 1000;

export function readChanges(reader: Client, after: number): Promise<Change[]> {
  return reader.event.findMany({
    where: { seq: { gt: after } },
    select: { seq: true, type: true, decisionId: true },
    orderBy: { seq: "asc" },
    take: PAGE,
  });
}

/** Tells listeners of every committed event, once and in order, whichever process wrote it. */
export class Feed {
  private readonly listeners = new Set<(change: Change) => void>();
  private nextRead: Promise<void> | null = null;

  constructor(
    private readonly reader: Client,
    private lastSeq: number,
  ) {}

  get seq(): number {
    return this.lastSeq;
  }

  subscribe(listener: (change: Change) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Changes after a gap are dropped here: another process wrote in between, and `catchUp` delivers them all. */
  publish(changes: Change[]): void {
    for (const change of changes) {
      if (change.seq !== this.lastSeq + 1) continue;
      this.lastSeq = change.seq;
      for (const listener of this.listeners) listener(change);
    }
  }

  /** Resolves once all that was committed before the call is published. Calls in one turn share a query. */
  catchUp(): Promise<void> {
    return (this.nextRead ??= this.read());
  }

  private async read(): Promise<void> {
    await nextTurn();
    this.nextRead = null;
    let changes: Change[];
    do {
      changes = await readChanges(this.reader, this.lastSeq);
      this.publish(changes);
    } while (changes.length === PAGE);
  }
}
