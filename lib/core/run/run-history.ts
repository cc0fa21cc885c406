// A run's history is the fold of its steps, in the order of their events.
import type { FileFact, FileKinds } from "@/lib/contract/events/runs";
import { LIMITS } from "@/lib/contract/limits";
import { afterChange, type Change, filesNamedBy, keyOf, type Reach, reachOf } from "@/lib/core/actions/file-changes";
import type { Knowledge } from "@/lib/core/actions/knowledge";
import type { DecisionState } from "@/lib/core/decision/state";
import { RunBranches } from "./run-branches";
import { afterCall, lengthOf, RunFiles } from "./run-files";
import { RunLoopback } from "./run-loopback";
import { ScopeWatch } from "./scope-watch";
import { filesJudgedBy, type RunStep } from "./steps";
import { UnreportedCalls } from "./unreported-calls";

/** A call that is under way, or may be. */
interface Flight {
  since: number;
  changes: Change[];
  /** What will be known if it succeeds, of the files that nothing else has come near meanwhile. */
  ifSucceeded: Map<string, FileFact>;
}

/** After this long a call with no outcome is taken to be over, until it reports one. */
const LONGEST_FLIGHT_MS = 10 * 60_000;
const NO_CALL = "";
const MOST_FLIGHTS = 32;
const MOST_WATCHED_FACTS = LIMITS.runFiles;
const MOST_FOUND = 5 * LIMITS.runFiles;
const BYTES_OF_AN_ENTRY = 300;

function dropOldest(items: Set<string>, most: number): void {
  for (const key of items.keys()) {
    if (items.size <= most) return;
    items.delete(key);
  }
}

function isOnlyMade({ from, made }: FileFact): boolean {
  return made !== undefined && from === undefined;
}

/** Whether a verdict that rests on this fact may not hold after the change. */
function isSpoiled(fact: FileFact, change: Change, reach: Reach | undefined): boolean {
  if (!reach) return false;
  const next = afterChange(fact, change, reach, false);
  return isOnlyMade(fact) ? !next.made : reach === "named" || next.text !== fact.text;
}

export class RunHistory {
  readonly scopes = new ScopeWatch();
  readonly unreported = new UnreportedCalls();
  private workspace: string | null | undefined;
  private workspaceFrom: string | undefined;
  private hasLinks = false;
  private hasErased = false;
  private readonly forgotten = new Set<FileKinds[number]>();
  private readonly files = new RunFiles();
  private readonly branches = new RunBranches();
  private readonly loopback = new RunLoopback(LONGEST_FLIGHT_MS);
  /** The keys of files that were there before the run wrote them. */
  private readonly found = new Set<string>();
  private readonly flights = new Map<string, Flight>();
  /** The facts of each decision whose verdict rests on some, for as long as they hold. */
  private readonly watched = new Map<string, { key: string; fact: FileFact }[]>();

  /** For a run whose earlier calls cannot be read. */
  static forgetful(): RunHistory {
    const history = new RunHistory();
    history.apply({ type: "erased", changed: ["code", "tasks", "links"], isByAge: true });
    return history;
  }

  /** It changes with the history, so it is for use at once. */
  get knowledge(): Knowledge {
    const { workspace, workspaceFrom, files } = this;
    if (files.hasLostTasks) this.forgotten.add("tasks");
    return {
      workspace,
      workspaceFrom,
      files: files.byKey,
      taskFiles: files.taskFiles,
      found: this.hasErased ? "any" : this.found,
      underWay: Array.from(this.flights.values(), ({ changes }) => changes),
      forgotten: [...this.forgotten],
      hasLinks: this.hasLinks || undefined,
      ports: this.loopback.ports,
      pages: this.loopback.pages,
      emptyBranches: this.branches.empty,
    };
  }

  /** Roughly, in bytes. */
  get weight(): number {
    let entries = 10 + this.files.byKey.size + this.found.size + this.loopback.size + this.scopes.size;
    entries += 2 * this.unreported.size;
    let texts = this.files.textLength;
    const changes = [...this.flights.values()].flatMap((flight) => flight.changes);
    const facts = [...this.watched.values()].flatMap((all) => all.map(({ fact }) => fact));
    for (const held of [...changes, ...facts]) {
      entries++;
      texts += lengthOf(held);
    }
    return entries * BYTES_OF_AN_ENTRY + texts;
  }

  /** Whether the run may have changed a file that a decision was judged by. */
  hasOutdated(state: DecisionState): boolean {
    return filesJudgedBy(state).length > 0 && !this.watched.has(state.id);
  }

  apply(step: RunStep): void {
    this.scopes.apply(step, this.hasLinks);
    this.unreported.apply(step);
    this.branches.apply(step);
    if (step.type === "asked") return this.ask(step);
    if (step.type === "erased") return this.forget(step);
    const at = Date.parse(step.at);
    for (const [id, { since }] of this.flights) if (at - since > LONGEST_FLIGHT_MS) this.flights.delete(id);
    const flight = this.flights.get(step.id);
    if (step.changes.length > 0 && !flight) this.start(step.id, step.changes, at, step.type === "approved");
    if (flight && step.type === "claimed") flight.since = at;
    if (step.type === "ended") this.end(step);
    else if (step.loopback) this.loopback.begin(step.id, at, step.loopback);
    this.files.trim();
  }

  private ask({ id, workspace, facts }: Extract<RunStep, { type: "asked" }>): void {
    // A call that was judged with no workspace says null, so its own folder never becomes one.
    if (this.workspace === undefined || this.workspace === null) {
      if (workspace !== undefined) this.workspace = workspace;
      if (workspace) this.workspaceFrom = id;
    }
    // Another call may have been approved between this one's verdict and its commit.
    const holds = (fact: FileFact): boolean => {
      // Nothing was known of a script that is run unread.
      if (!fact.from && !fact.made) return true;
      const now = this.files.byKey.get(keyOf(fact.path));
      const hasText = fact.text === undefined || now?.text === fact.text;
      return isOnlyMade(fact) ? now?.made === fact.made : hasText && now?.from?.at(-1) === fact.from?.at(-1);
    };
    if (facts.length === 0 || !facts.every(holds)) return;
    this.watched.set(
      id,
      facts.map((fact) => ({ key: keyOf(fact.path), fact })),
    );
    let count = [...this.watched.values()].reduce((total, { length }) => total + length, 0);
    for (const [oldest, { length }] of this.watched) {
      if (count <= MOST_WATCHED_FACTS) return;
      this.watched.delete(oldest);
      count -= length;
    }
  }

  private forget({ changed, isByAge }: Extract<RunStep, { type: "erased" }>): void {
    this.hasErased = true;
    this.loopback.forget();
    this.hasLinks ||= changed.includes("links");
    for (const kind of changed) if (kind !== "links") this.forgotten.add(kind);
    if (this.workspace === undefined && !isByAge) this.workspace = null;
    this.suspect({ does: "anything" }, NO_CALL);
    // It may have written the very script that a card did not know.
    if (changed.length > 0) this.watched.clear();
  }

  private start(id: string, changes: Change[], since: number, isOnTime: boolean): void {
    this.hasLinks ||= changes.some(({ does }) => does === "link");
    const ifSucceeded = isOnTime ? this.foresee(id, changes) : new Map<string, FileFact>();
    for (const change of [...this.flights.values()].flatMap((flight) => flight.changes))
      this.spoil(ifSucceeded, change);
    for (const change of changes) this.suspect(change, id);
    // With too many under way, the oldest stands for any change at all.
    const oldest =
      this.flights.size < MOST_FLIGHTS ? undefined : [...this.flights.keys()].find((key) => key !== NO_CALL);
    if (oldest !== undefined) {
      this.flights.delete(oldest);
      this.flights.set(NO_CALL, { since, changes: [{ does: "anything" }], ifSucceeded: new Map() });
    }
    this.flights.set(id, { since, changes, ifSucceeded });
  }

  private foresee(id: string, changes: Change[]): Map<string, FileFact> {
    const facts = new Map<string, FileFact>();
    for (const path of changes.flatMap((change) => (change.sure ? filesNamedBy(change) : [])))
      facts.set(keyOf(path), this.files.byKey.get(keyOf(path)) ?? { path });
    for (const change of facts.size > 0 ? changes : []) {
      const reach = reachOf(change, this.hasLinks);
      for (const [key, fact] of facts) {
        const how = reach(key);
        if (how) facts.set(key, afterCall(fact, change, how, id, change.sure === true));
      }
    }
    return facts;
  }

  private spoil(facts: Map<string, FileFact>, change: Change): void {
    if (facts.size === 0) return;
    const reach = reachOf(change, this.hasLinks);
    for (const key of facts.keys()) if (reach(key)) facts.delete(key);
  }

  private suspect(change: Change, id: string): void {
    this.files.suspect(change, id, this.hasLinks);
    if ((change.does === "edit" || change.does === "arrive") && change.path !== undefined) this.find(change.path);
    for (const { ifSucceeded } of this.flights.values()) this.spoil(ifSucceeded, change);
    const reach = reachOf(change, this.hasLinks);
    for (const [other, facts] of this.watched)
      if (other !== id && facts.some(({ key, fact }) => isSpoiled(fact, change, reach(key))))
        this.watched.delete(other);
  }

  private find(path: string): void {
    if (!this.files.byKey.get(keyOf(path))?.made) this.found.add(keyOf(path));
    dropOldest(this.found, MOST_FOUND);
  }

  private end({ id, changes, hasSucceeded, goesOn, found, loopback }: Extract<RunStep, { type: "ended" }>): void {
    if (loopback) this.loopback.end(id, loopback, hasSucceeded, goesOn);
    for (const path of found) this.find(path);
    for (const [key, fact] of (hasSucceeded && this.flights.get(id)?.ifSucceeded) || []) {
      // A file that the run read and then wrote anew may still hold someone's work, and an erased call may have read it.
      const { made, ...rest } = fact;
      this.files.set(key, made === "file" && (this.hasErased || this.found.has(key)) ? rest : fact);
    }
    if (!goesOn && !changes.some(({ lingers }) => lingers)) this.flights.delete(id);
    this.watched.delete(id);
  }
}
