import { LRUCache } from "lru-cache";
import { type DefiningType, definedBy, type Definition, type Reference } from "@/lib/core/record/definitions";
import { holdsItsData } from "@/lib/core/record/verify";
import type { Client } from "./database";
import { readEvents, readInTurn } from "./events";

/** Of their JSON, in characters. */
const CACHED_SIZE = 32_000_000;

interface Defined<Type extends DefiningType = DefiningType> {
  /** The event that defines it. */
  seq: number;
  definition: Definition<Type>;
}

/**
 * Finds any version of a policy or a skill in the chain itself. No table is trusted for it: a table can
 * be changed without a trace, and keeps only what is in force.
 */
export class Definitions {
  private readonly seqs = new Map<string, number>();
  /** For each type, the last of its events that `seqs` knows of. */
  private readonly readThrough = new Map<DefiningType, number>();
  private searching: Promise<unknown> = Promise.resolve();
  /** A version never changes, so nothing outdates these. */
  private readonly cached = new LRUCache<string, Defined, Reference>({
    maxSize: CACHED_SIZE,
    sizeCalculation: ({ definition }) => JSON.stringify(definition).length,
    ignoreFetchAbort: true,
    fetchMethod: (_name, _stale, { context }) => this.read(context),
  });

  constructor(private readonly reader: Client) {}

  /** Undefined if its event is gone, or does not match its digest. */
  find<Type extends DefiningType>(reference: Reference<Type>): Promise<Defined<Type> | undefined> {
    // What is referred to by its seq can be erased, so it is not kept.
    const found =
      reference.seq === undefined ? this.cached.fetch(reference.name, { context: reference }) : this.read(reference);
    return found as Promise<Defined<Type> | undefined>;
  }

  private async read(reference: Reference): Promise<Defined | undefined> {
    const seq = reference.seq ?? this.seqs.get(reference.name) ?? (await this.searchInTurn(reference));
    const [event] = seq === undefined ? [] : await readEvents(this.reader, [seq]);
    if (!event || definedBy(event)?.name !== reference.name || !holdsItsData(event)) return undefined;
    return { seq: event.seq, definition: event.data as object as Definition };
  }

  private searchInTurn(reference: Reference): Promise<number | undefined> {
    const search = this.searching.then(() => this.search(reference));
    this.searching = search.catch(() => undefined);
    return search;
  }

  /** Reads on from where the last search stopped, so a process reads each defining event for this once at most. */
  private async search({ type, name }: Reference): Promise<number | undefined> {
    if (this.seqs.has(name)) return this.seqs.get(name);
    // A condition on `seq` would draw the query away from the index of the events that have no decision.
    const rows = await this.reader.event.findMany({
      where: { decisionId: null, n: null, type },
      select: { seq: true },
    });
    const unread = rows.map(({ seq }) => seq).filter((seq) => seq > (this.readThrough.get(type) ?? 0));
    for await (const events of readInTurn(this.reader, unread)) {
      for (const event of events) {
        const defined = definedBy(event)?.name;
        if (defined !== undefined && !this.seqs.has(defined)) this.seqs.set(defined, event.seq);
        this.readThrough.set(type, event.seq);
      }
      if (this.seqs.has(name)) break;
    }
    return this.seqs.get(name);
  }
}
