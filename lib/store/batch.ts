import { randomUUID } from "node:crypto";
import type { Change } from "@/lib/contract/audit";
import type { Author } from "@/lib/core/actor";
import { type ChainPosition, digest, hashEvent } from "@/lib/core/audit/chain";
import type { Transaction } from "./database";
import type { Decision as DecisionRow, Event as EventRow } from "./generated/sqlite/client";
import type { Inserter } from "./inserter";

export interface NewEvent {
  /** `noun.verb`, in the past tense. */
  type: string;
  by: Author;
  /** It must not have the keys `salt`, `actorName` and `credential`. */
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
    private readonly inserter: Inserter,
    private head: ChainPosition,
  ) {}

  /** Appends an event to the hash chain, and returns its seq. */
  record({ type, by, data, at = new Date().toISOString(), decision }: NewEvent): number {
    const seq = this.head.seq + 1;
    const prev = this.head.hash;
    const decisionId = decision?.id ?? null;
    // The salt keeps withheld data from being guessed from its digest.
    const salted = { salt: randomUUID(), actorName: by.name, credential: by.credential, ...data };
    const dataHash = digest(salted);
    const hash = hashEvent({ v: 1, seq, at, type, actor: by.id, decisionId, dataHash, prev });
    const n = decision?.n ?? null;
    this.events.push({
      seq,
      at,
      type,
      actor: by.id,
      decisionId,
      n,
      dataHash,
      prev,
      hash,
      data: JSON.stringify(salted),
    });
    this.head = { seq, hash };
    return seq;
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
    await this.inserter.insert("Event", this.events);
    await this.inserter.insert("Decision", this.decisions);
    await this.tx.$executeRaw`UPDATE "ChainHead" SET "seq" = ${this.head.seq}, "hash" = ${this.head.hash}`;
    return this.events.map(({ seq, type, decisionId }) => ({ seq, type, decisionId }));
  }
}
