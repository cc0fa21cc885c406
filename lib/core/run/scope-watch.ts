// Whether what a card offered to remember is still what it was. Watching starts with the card, and not with its answer.
import { kindOf } from "@/lib/core/actions/scoping/keys";
import { runScopeKeysOf } from "@/lib/core/decision/observe";
import { isObserved } from "@/lib/core/decision/state";
import { allKeysOf, type Asked } from "@/lib/core/policy/scopes/coverage";
import { type Deed, disturbs, isFragile, lapses } from "@/lib/core/policy/scopes/lapses";
import type { Grant } from "@/lib/core/policy/types";
import type { RunStep } from "./steps";

const MOST_KEYS = 100;
const MOST_CARDS = 50;

export class ScopeWatch {
  /** By key, the longest unused first: the cards since which nothing has happened to it. */
  private readonly cards = new Map<string, Set<string>>();
  /** By key, the latest observed call whose card would have offered it for the run. */
  private readonly offered = new Map<string, string>();

  /** The keys that would be in force, had every observed card been allowed for the run. */
  get observedKeys(): string[] {
    return [...this.offered].flatMap(([key, id]) => (!isFragile(key) || this.holds(key, id) ? key : []));
  }

  get size(): number {
    return this.cards.size + this.offered.size;
  }

  apply(step: RunStep, hasLinks: boolean): void {
    // An erased call may have done anything.
    if (step.type === "erased") this.cards.clear();
    else if (step.type === "asked") this.ask(step.id, step.call, step.call.assessment.stage !== null);
    else if (step.type !== "ended") this.happen(step.id, step.call, hasLinks);
    if (step.type === "approved" && isObserved(step.call)) this.offer(step.id, runScopeKeysOf(step.call.assessment));
  }

  private offer(id: string, keys: string[]): void {
    for (const key of keys) if (this.offered.has(key) || this.offered.size < MOST_KEYS) this.offered.set(key, id);
  }

  private ask(id: string, call: Asked, raisedCard: boolean): void {
    for (const key of allKeysOf(call)) {
      const watched = key.replace(/^presumed /, "");
      const cards = this.cards.get(watched) ?? new Set<string>();
      if (raisedCard && watched === key && (isFragile(key) || kindOf(key) === "digest")) cards.add(id);
      // The first may have a scope, and the last is about to.
      if (cards.size > MOST_CARDS) cards.delete([...cards][MOST_CARDS / 2] ?? "");
      this.cards.delete(watched);
      if (cards.size > 0) this.cards.set(watched, cards);
    }
    for (const key of this.cards.keys()) {
      if (this.cards.size <= MOST_KEYS) return;
      this.cards.delete(key);
    }
  }

  private happen(id: string, deed: Deed, hasLinks: boolean): void {
    for (const [key, cards] of this.cards) {
      const isDigest = kindOf(key) === "digest";
      if (!(isDigest ? disturbs : lapses)(key, deed, hasLinks)) continue;
      // A card that writes a script and then runs it took its digest of what it wrote.
      if (isDigest && cards.has(id)) this.cards.set(key, new Set([id]));
      else this.cards.delete(key);
    }
  }

  holds(key: string, decisionId: string): boolean {
    return this.cards.get(key)?.has(decisionId) ?? false;
  }

  /**
   * Those of a run's scopes that have not lapsed. Running a script that Sayso cannot follow makes every text uncertain, its
   * own included, so a digest that nothing else has come near also covers the text that the script is presumed to have.
   */
  standing(grants: (Grant & { decisionId: string })[]): Grant[] {
    return grants.flatMap((grant) => {
      const holds = this.holds(grant.key, grant.decisionId);
      if (isFragile(grant.key)) return holds ? [grant] : [];
      return holds ? [grant, { ...grant, key: `presumed ${grant.key}` }] : [grant];
    });
  }
}
