import type { FileChange } from "@/lib/contract/events/runs";
import type { Fact, FactAbout, Need } from "@/lib/contract/facts";
import { LIMITS } from "@/lib/contract/limits";
import { isDeclined, topicOf } from "@/lib/contract/needs";
import { isAtOrUnder, keyOf, reachOf } from "@/lib/core/actions/file-changes";
import { READ_LIMITS } from "@/lib/core/actions/limits";

/** The facts that a client has given for one action. It notes those that are used, and those that are lacking. */
export class FactSheet {
  /** A text from the disk is being read, so the call is past its first request already. */
  hasGivenText = false;
  /** The action runs in the background, while the run goes on to change things. */
  isInBackground = false;
  private readonly given = new Map<string, Fact>();
  private readonly links: (Fact & { leadsTo: string })[] = [];
  private readonly used = new Set<Fact>();
  private readonly lacking = new Map<string, Need>();
  private wasAsked = false;

  constructor(
    facts: Fact[],
    private readonly underWay: FileChange[][] = [],
  ) {
    for (const fact of facts) this.given.set(topicOf(fact), fact);
    for (const fact of this.given.values())
      if (fact.about === "path" && fact.leadsTo !== undefined) this.links.push(fact as Fact & { leadsTo: string });
  }

  get needs(): Need[] {
    return [...this.lacking.values()];
  }

  /** What was given for a need, if anything. Where that bears on the reading, `use` has to follow. */
  peek<Asked extends Need>(need: Asked): FactAbout<Asked["about"]> | undefined {
    const fact = this.given.size > 0 ? this.given.get(topicOf(need)) : undefined;
    return fact && !isDeclined(fact) ? (fact as FactAbout<Asked["about"]>) : undefined;
  }

  /** For a reading that may depend on facts being on offer, though it has asked for none. */
  noteOffer(): void {
    this.wasAsked = true;
  }

  use(fact: Fact): void {
    this.wasAsked = true;
    this.used.add(fact);
  }

  /** Has the client asked for it, now that it will be asked anyway. */
  want(need: Need): void {
    this.wasAsked = true;
    const topic = topicOf(need);
    const hasRoom = this.given.size + this.lacking.size < LIMITS.facts && need.path.length <= READ_LIMITS.path;
    if (hasRoom && !this.given.has(topic)) this.lacking.set(topic, need);
  }

  /** Undefined until it is given, and if it is declined or not believed. */
  ask<Asked extends Need>(
    need: Asked,
    believes: (fact: FactAbout<Asked["about"]>) => boolean = () => true,
  ): FactAbout<Asked["about"]> | undefined {
    this.want(need);
    const fact = this.peek(need);
    if (!fact || !believes(fact)) return undefined;
    this.use(fact);
    return fact;
  }

  /** Where the links that the client has told of take a path. */
  throughLinks(path: string): { fact: Fact; real: string } | undefined {
    const [fact, outer] = this.links
      .filter((link) => isAtOrUnder(path, link.path))
      .sort((a, b) => b.path.length - a.path.length);
    // Without it, a replay could go by the outer one.
    if (fact && outer) this.use(fact);
    return fact && { fact, real: fact.leadsTo + path.slice(fact.path.length) };
  }

  /** Whether another call of the run may be about to put something there, which the disk would not show yet. */
  isChanging(path: string): boolean {
    const key = keyOf(path);
    const fills = (change: FileChange): boolean =>
      change.path !== undefined && change.does !== "delete" && change.does !== "mkdir" && !!reachOf(change)(key);
    return this.underWay.some((changes) => changes.some(fills));
  }

  /** An empty list still says that the client was asked, so that its silence counts in a replay too. */
  record(): Fact[] | undefined {
    return this.wasAsked ? [...this.used] : undefined;
  }
}
