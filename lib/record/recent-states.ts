import DataLoader from "dataloader";
import { LRUCache } from "lru-cache";
import type { DecisionState } from "@/lib/core/decision/state";
import { weightOf } from "@/lib/core/weight";
import type { Client } from "./database";
import type { Feed } from "./feed";
import { sizesOf } from "./state-groups";
import { IDS_IN_A_QUERY, readStates } from "./states";

const HEAVIEST_KEPT = 64 * 1024;
const LIMITS = { maxSize: 8 * 1024 ** 2, maxEntrySize: HEAVIEST_KEPT, ttl: 120_000 };
const WEIGHT_WHILE_READING = 256;

/**
 * A decision's state is stored nowhere: it is folded from its events. Those in use are kept here until their next
 * event. One that another server has just outdated is harmless, since only one event can take each place in a decision.
 */
export class RecentStates {
  private readonly kept = new LRUCache<string, { state: Promise<DecisionState | null>; isRead?: true }>(LIMITS);
  private readonly loader: DataLoader<string, DecisionState | null>;
  private readonly sizes: DataLoader<string, number>;

  constructor(reader: Client, feed: Feed) {
    this.loader = new DataLoader((ids) => readStates(reader, ids), { cache: false });
    this.sizes = new DataLoader((ids) => sizesOf(reader, ids).then((sizes) => ids.map((id) => sizes.get(id) ?? 0)), {
      cache: false,
      maxBatchSize: IDS_IN_A_QUERY,
    });
    feed.subscribe(({ type, decisionId }) => {
      if (decisionId !== null) this.kept.delete(decisionId);
      // A decision can lose its context, or its owner be renamed, with no event of its own.
      if (type === "run.erased" || type === "user.updated") this.kept.clear();
    });
  }

  /** Calls in one tick share a query. */
  find(id: string): Promise<DecisionState | null> {
    const known = this.kept.get(id);
    if (known) return known.state;
    const reading = { state: this.loader.load(id) };
    this.kept.set(id, reading, { size: WEIGHT_WHILE_READING });
    const settle = (state: DecisionState | null): void => {
      // An event that came during the read has taken the entry away.
      if (this.kept.peek(id) !== reading) return;
      this.kept.delete(id);
      if (state) this.keep(state);
    };
    reading.state.then(settle, () => settle(null));
    return reading.state;
  }

  /** The bytes that `find` would have to read: none for a state that is kept, or a decision that is not there. */
  async bytesToRead(id: string): Promise<number> {
    return this.kept.get(id)?.isRead ? 0 : this.sizes.load(id);
  }

  /** Only for a state that holds every event which the feed has told of. */
  keep(state: DecisionState): void {
    this.kept.set(state.id, { state: Promise.resolve(state), isRead: true }, { size: weightOf(state, HEAVIEST_KEPT) });
  }
}
