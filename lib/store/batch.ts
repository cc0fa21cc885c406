import { randomUUID } from "node:crypto";
import type { Change } from "@/lib/contract/audit";
import type { JsonObject } from "@/lib/contract/json";
import type { Author } from "@/lib/core/actor";
import { type ChainPosition, linkEvent } from "@/lib/core/audit/chain";
import type { Transaction } from "./database";
import type { Decision as DecisionRow, Event as EventRow } from "./generated/sqlite/client";

export interface NewEvent {
  /** `noun.verb`, in the past tense. */
  type: string;
  by: Author;
  data: object;
  at?: string;
  decision?: { id: string; n: number };
}

/** What the jobs of one transaction append. Events and new decisions are inserted together at its end. */
export class Batch {
  private readonly events: EventRow[] = [];
  private readonly decisions: DecisionRow[] = [];
  private readonly storedPending = new Map<string, number>();

  constructor(
    readonly tx: Transaction,
    private head: ChainPosition,
  ) {}

  /** Appends an event to the hash chain, and returns its seq. */
  record({ type, by, data, at = new Date().toISOString(), decision }: NewEvent): number {
    const { v: _v, ...event } = linkEvent(this.head, {
      at,
      type,
      actor: by.id,
      decisionId: decision?.id ?? null,
      // The salt keeps withheld data from being guessed from its digest.
      data: { ...(data as JsonObject), salt: randomUUID(), actorName: by.name, credential: by.credential },
    });
    this.events.push({ ...event, n: decision?.n ?? null, data: JSON.stringify(event.data) });
    this.head = event;
    return event.seq;
  }

  insertDecision(row: DecisionRow): void {
    this.decisions.push(row);
  }

  /** The key's pending decisions, those that this batch is about to insert included. */
  async countPending(keyId: string): Promise<number> {
    const stored =
      this.storedPending.get(keyId) ?? (await this.tx.decision.count({ where: { keyId, status: "pending" } }));
    this.storedPending.set(keyId, stored);
    return stored + this.decisions.filter((row) => row.keyId === keyId && row.status === "pending").length;
  }

  async flush(): Promise<Change[]> {
    if (this.events.length === 0) return [];
    await this.tx.event.createMany({ data: this.events });
    if (this.decisions.length > 0) await this.tx.decision.createMany({ data: this.decisions });
    await this.tx.chainHead.updateMany({ data: { seq: this.head.seq, hash: this.head.hash } });
    return this.events.map(({ seq, type, decisionId }) => ({ seq, type, decisionId }));
  }
}
