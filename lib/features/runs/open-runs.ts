import { LRUCache } from "lru-cache";
import type { Change } from "@/lib/contract/audit";
import type { EventType } from "@/lib/contract/events/catalogue";
import { MIB } from "@/lib/contract/limits";
import { runDigestOf } from "@/lib/core/decision/erased";
import type { DecisionState } from "@/lib/core/decision/state";
import type { RunHistory } from "@/lib/core/run/run-history";
import { RUN_EVENTS, type RunStep, stepOf } from "@/lib/core/run/steps";
import { type App, perApp } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import type { DecisionChange } from "@/lib/record/decisions";
import { eachState } from "@/lib/record/state-groups";
import { IDS_IN_A_QUERY } from "@/lib/record/states";
import type { Store } from "@/lib/record/store";
import { DAMAGED, loadRun } from "./load-run";
import { findRunsOf, type RunName } from "./queries";

const MOST_WEIGHT = 64 * MIB;
const WEIGHT_WHILE_LOADING = 1024;
/** Far more than a commit holds. Only those of commits that failed are ever this old. */
const MOST_FORETOLD = 10_000;

interface OpenRun extends RunName {
  /** The seq up to which it was read from the record. */
  through: number;
  ready: Promise<RunHistory>;
  history?: RunHistory;
  /** Those that came while it was being read. */
  missed: RunStep[];
  /** What its erased decisions have for a `runId`. */
  digest?: string;
}

/** An event, and what it means to which run. Until that is known, `meaning` is absent. */
interface News {
  seq: number;
  type: EventType;
  decisionId: string;
  meaning?: { key?: string; step?: RunStep };
}

function keyOf({ agentId, runId }: RunName): string {
  return `${agentId} ${runId}`;
}

function meaningOf(type: EventType, state: DecisionState): News["meaning"] {
  const { runId } = state.request;
  return runId === undefined ? {} : { key: keyOf({ agentId: state.agent.id, runId }), step: stepOf(type, state) };
}

/**
 * The histories of the runs in use. A history is stored nowhere: it is folded from the run's events once, and then
 * follows the feed. This process's own events cost no query, and those of others share a few.
 */
class OpenRuns {
  private readonly runs = new LRUCache<string, OpenRun>({ maxSize: MOST_WEIGHT });
  /** By seq: events of this process that may be about to commit. */
  private readonly foretold = new Map<number, News>();
  /** In order, from the first event whose meaning has to be read. */
  private queue: News[] = [];
  private reading: Promise<void> | undefined;

  constructor(private readonly store: Store) {
    store.feed.subscribe((change) => this.hear(change));
  }

  foretell(commit: Commit, { events, state }: DecisionChange): void {
    for (const { type } of events) {
      if (!RUN_EVENTS.has(type)) continue;
      const seq = commit.seqOf(state.id, type);
      this.foretold.set(seq, { seq, type, decisionId: state.id, meaning: meaningOf(type, state) });
    }
    if (this.foretold.size > MOST_FORETOLD) this.foretold.clear();
  }

  /** With every event that the feed has told of. */
  async find(name: RunName): Promise<RunHistory> {
    const heard = this.store.feed.seq;
    while ((this.queue[0]?.seq ?? Infinity) <= heard) await this.readQueue();
    return (this.runs.get(keyOf(name)) ?? this.open(name)).ready;
  }

  private open(name: RunName): OpenRun {
    const [key, through] = [keyOf(name), this.store.feed.seq];
    const ready = loadRun(this.store.reader, name, through).then((history) => {
      for (const step of run.missed.splice(0)) history.apply(step);
      run.history = history;
      this.weigh(key, run);
      return history;
    });
    const run: OpenRun = { ...name, through, ready, missed: [] };
    this.runs.set(key, run, { size: WEIGHT_WHILE_LOADING });
    ready.catch(() => this.runs.delete(key));
    return run;
  }

  private weigh(key: string, run: OpenRun): void {
    if (this.runs.peek(key) !== run || !run.history) return;
    // The same value would keep its old size.
    this.runs.delete(key);
    this.runs.set(key, run, { size: Math.min(run.history.weight, MOST_WEIGHT) });
  }

  private hear({ seq, type, decisionId }: Change): void {
    const foretold = this.foretold.get(seq);
    this.foretold.delete(seq);
    if (decisionId === null || !RUN_EVENTS.has(type) || this.runs.size === 0) return;
    const news = foretold?.decisionId === decisionId && foretold.type === type ? foretold : { seq, type, decisionId };
    if (this.queue.length === 0 && news.meaning) return this.apply(news);
    this.queue.push(news);
    // What was erased leaves memory too, without waiting for the next call.
    if (type === "decision.erased" || this.queue.length >= IDS_IN_A_QUERY) this.readQueue().catch(() => undefined);
  }

  private apply({ seq, meaning: { key = "", step } = {} }: News): void {
    const run = this.runs.peek(key);
    if (!run || !step || seq <= run.through) return;
    if (!run.history) return void run.missed.push(step);
    run.history.apply(step);
    const held = step.type === "asked" ? step.facts : step.type === "erased" ? [] : step.changes;
    const hasGrown = step.type === "approved" || (step.type === "ended" && step.found.length > 0);
    if (held.length > 0 || hasGrown) this.weigh(key, run);
  }

  private readQueue(): Promise<void> {
    return (this.reading ??= this.readSome()
      .catch((error: unknown) => {
        // Each run is then read afresh, and none goes on without an event.
        this.runs.clear();
        this.queue = [];
        throw error;
      })
      .finally(() => (this.reading = undefined)));
  }

  private async readSome(): Promise<void> {
    // The feed tells of a whole commit in one turn.
    await Promise.resolve();
    const some = this.queue.slice(0, IDS_IN_A_QUERY);
    const unread = some.filter(({ meaning }) => !meaning);
    const names = await findRunsOf(this.store.reader, [...new Set(unread.map(({ decisionId }) => decisionId))]);
    this.closeErased([...names.values()]);
    for (const news of unread) {
      const name = names.get(news.decisionId);
      news.meaning = name && { key: keyOf(name), step: DAMAGED };
    }
    const wanted = [...names].flatMap(([id, name]) => (this.runs.has(keyOf(name)) ? [{ id }] : []));
    for await (const state of eachState(this.store.reader, wanted)) {
      for (const news of unread)
        if (news.decisionId === state.id && news.meaning) news.meaning.step = stepOf(news.type, state);
    }
    this.queue.splice(0, some.length);
    for (const news of some) this.apply(news);
  }

  /** What a history has taken in cannot be taken out, so it is folded again from what is left. */
  private closeErased(names: RunName[]): void {
    const erased = new Set(names.filter(({ runId }) => runId.startsWith("erased:")).map(keyOf));
    if (erased.size === 0) return;
    for (const [key, run] of [...this.runs.entries()])
      if (erased.has(keyOf({ agentId: run.agentId, runId: (run.digest ??= runDigestOf(run.runId)) })))
        this.runs.delete(key);
  }
}

const openRunsOf = perApp(({ store }) => new OpenRuns(store));

export function historyOfRun(app: App, name: RunName): Promise<RunHistory> {
  return openRunsOf(app).find(name);
}

/** Spares the query that would find out what these events mean, once they have committed. */
export async function foretellRunSteps(app: App, commit: Commit, change: DecisionChange): Promise<void> {
  openRunsOf(app).foretell(commit, change);
}
