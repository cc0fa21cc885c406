import type { Change } from "@/lib/contract/audit";
import { type EventType, isRunText, type TypedData } from "@/lib/contract/events/catalogue";
import type { Author } from "@/lib/core/actor";
import type { DecisionState } from "@/lib/core/decision/state";
import { type ChainPosition, digest, hashEvent } from "@/lib/core/record/chain";
import { packContent } from "./content";
import type { Database, NewRows, Transaction } from "./database";
import type { ApiKey } from "./generated/sqlite/client";
import { newSalt } from "./ids";
import { RunCounts } from "./runs/run-counts";
import { Sums } from "./sums/sums";

export type NewEvent = TypedData & { by: Author; at?: string; decision?: { id: string; n: number } };

function noRows(): Pick<NewRows, "Event" | "Content" | "Decision" | "RunText"> {
  return { Event: [], Content: [], Decision: [], RunText: [] };
}

/** What the jobs of one transaction append. Events and new decisions are inserted together at its end. */
export class Commit {
  /** The length of the JSON recorded so far. */
  bytes = 0;
  /** Whether its success shows that the disk takes writes. One that changes nothing succeeds on any disk. */
  provesDisk = false;
  /** New states that are worth keeping in memory. Any further event of a decision takes its state out. */
  readonly changed = new Map<string, DecisionState>();
  /** What is still to be added to the stored sums. */
  sums = new Sums();
  runs = new RunCounts();
  /** The last event before it. */
  readonly startSeq: number;
  readonly recordedTypes = new Set<EventType>();
  /** What to do once it is on disk, before the feed tells of it. */
  readonly sequels: (() => void)[] = [];
  private rows = noRows();
  private readonly storedPending = new Map<string, number>();
  private readonly keys = new Map<string, ApiKey>();
  private readonly flushed: Change[] = [];

  constructor(
    private readonly database: Database,
    readonly tx: Transaction,
    private head: ChainPosition,
  ) {
    this.startSeq = head.seq;
  }

  /** Appends an event to the hash chain, and returns its seq. */
  record({ type, by, data, at = new Date().toISOString(), decision }: NewEvent): number {
    const seq = this.head.seq + 1;
    const prev = this.head.hash;
    const decisionId = decision?.id ?? null;
    // The salt keeps withheld data from being guessed from its digest.
    const salted = { salt: newSalt(), actorName: by.name, credential: by.credential, ...data };
    const dataHash = digest(salted);
    const hash = hashEvent({ v: 1, seq, at, type, actor: by.id, decisionId, dataHash, prev });
    // Events with no decision and no `n` are looked up together, as the settings, and a run's texts would swamp them.
    const n = decision?.n ?? (isRunText(type) ? 0 : null);
    const { size, body } = packContent(JSON.stringify(salted));
    this.rows.Event.push({ seq, at, type, actor: by.id, decisionId, n, dataHash, hash });
    this.rows.Content.push({ seq, size, body: body.toString("hex") });
    this.bytes += size;
    this.provesDisk = true;
    this.recordedTypes.add(type);
    this.head = { seq, hash };
    if (decisionId !== null) this.changed.delete(decisionId);
    if (type === "key.revoked") this.keys.clear();
    return seq;
  }

  /** The seq that an event of this commit was given. */
  seqOf(decisionId: string, type: EventType): number {
    const event = this.rows.Event.findLast((row) => row.decisionId === decisionId && row.type === type);
    if (!event) throw new Error(`This commit holds no ${type} of ${decisionId}`);
    return event.seq;
  }

  insertDecision(row: NewRows["Decision"][number]): void {
    this.rows.Decision.push(row);
    this.sums.addNew(row);
    this.runs.addNew(row);
  }

  insertRunText(row: NewRows["RunText"][number]): void {
    this.rows.RunText.push(row);
  }

  /** A job may run twice or come to nothing, so this is how it changes anything in memory. */
  afterwards(sequel: () => void): void {
    this.sequels.push(sequel);
  }

  /** The key's pending decisions, those that this commit is about to insert included. */
  async countPending(keyId: string): Promise<number> {
    const stored =
      this.storedPending.get(keyId) ?? (await this.tx.decision.count({ where: { keyId, status: "pending" } }));
    this.storedPending.set(keyId, stored);
    return stored + this.rows.Decision.filter((row) => row.keyId === keyId && row.status === "pending").length;
  }

  /** Whether an earlier job of this commit made a pending decision for the agent, which no query can see yet. */
  isAboutToInsertPending(agentId: string): boolean {
    return this.rows.Decision.some((row) => row.agentId === agentId && row.status === "pending");
  }

  async findKey(id: string): Promise<ApiKey | null> {
    const key = this.keys.get(id) ?? (await this.tx.apiKey.findUnique({ where: { id } }));
    if (key) this.keys.set(id, key);
    return key;
  }

  /** Inserts what has gathered, so that queries see it. Returns every change of the commit so far. */
  async flush(): Promise<Change[]> {
    const rows = { ...this.rows, ...this.sums.rows(), Run: this.runs.rows() };
    if (Object.values(rows).every(({ length }) => length === 0)) return this.flushed;
    this.rows = noRows();
    this.sums = new Sums();
    this.runs = new RunCounts();
    this.storedPending.clear();
    await this.database.append(this.tx, rows, this.head);
    // A fingerprint, or the digest of a kind, goes with the last decision that had it.
    const lessened = new Set(rows.DailyRepeat.flatMap(({ day, total }) => (total < 0 ? day : [])));
    if (lessened.size > 0) await this.tx.dailyRepeat.deleteMany({ where: { day: { in: [...lessened] }, total: 0 } });
    const fewer = new Set(rows.DailySum.flatMap(({ kind, day, count }) => (kind === "kind" && count < 0 ? day : [])));
    if (fewer.size > 0)
      await this.tx.dailySum.deleteMany({ where: { kind: "kind", day: { in: [...fewer] }, count: 0 } });
    for (const { seq, type, decisionId } of rows.Event) this.flushed.push({ seq, type: type as EventType, decisionId });
    return this.flushed;
  }
}
