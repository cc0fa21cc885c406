import { LRUCache } from "lru-cache";
import { MIB } from "@/lib/contract/limits";
import type { DecisionRequest } from "@/lib/contract/request";
import type { RunContext } from "@/lib/contract/run-context";
import type { AgentActor } from "@/lib/core/actor";
import { type GivenContext, splitContext } from "@/lib/core/decision/run-context";
import { sha256 } from "@/lib/core/record/chain";
import { maskJson } from "@/lib/core/secrets";
import { weightOf } from "@/lib/core/weight";
import { type App, perApp } from "@/lib/http/app";
import { runTask } from "@/lib/http/run-task";
import type { Commit } from "@/lib/record/commit";
import type { DecisionChange } from "@/lib/record/decisions";
import { recordText } from "@/lib/record/runs/run-texts";
import type { Store } from "@/lib/record/store";
import { findLatestContexts, type RunName } from "./queries";
import { requireTextUnerased } from "./require-text";

/** That a server reads on taking up a run. Subagents in worktrees of their own each have one in use. */
const CONTEXTS_READ = 8;
const ENTRY_WEIGHT = 256;

interface Stored {
  shared: RunContext;
  contextSeq: number;
}

interface OpenRun {
  /** Where the feed stood when it was read. */
  readAt: number;
  ready: Promise<void>;
  latest?: Stored;
}

function keyOf({ agentId, runId }: RunName, context?: RunContext): string {
  return context ? sha256(JSON.stringify([agentId, runId, context])) : `${agentId} ${runId}`;
}

/** The contexts of the runs in use, so that a call whose context is unchanged needs no query and no masking. */
class KnownContexts {
  private readonly runs = new LRUCache<string, OpenRun>({ maxSize: 8 * MIB });
  /** By a digest of the run and the context, both as it was sent and as it is stored. */
  private readonly stored = new LRUCache<string, Stored>({
    maxSize: 8 * MIB,
    sizeCalculation: ({ shared }) => ENTRY_WEIGHT + weightOf(shared),
  });
  /** This process's own contexts, between their commit and the feed's word of it. */
  private readonly own = new Set<number>();
  /** The last event by which another process may have given a run a context. */
  private outdatedAt = 0;

  constructor(private readonly store: Store) {
    store.feed.subscribe(({ seq, type }) => {
      if (type === "run.described" && !this.own.delete(seq)) this.outdatedAt = seq;
      if (type !== "run.erased" && type !== "record.rebuilt") return;
      this.runs.clear();
      this.stored.clear();
    });
  }

  find(name: RunName, context: RunContext, sentAs?: RunContext): Stored | undefined {
    const stored = this.stored.get(keyOf(name, context));
    if (stored && sentAs) this.stored.set(keyOf(name, sentAs), stored);
    return stored;
  }

  /** Reads what the run has stored, unless all of that is known. Gives the latest. */
  async open(name: RunName): Promise<Stored | undefined> {
    const known = this.runs.get(keyOf(name));
    const run = known && known.readAt >= this.outdatedAt ? known : this.read(name);
    await run.ready;
    return run.latest;
  }

  /** For a context that a call has just committed with. */
  use(name: RunName, stored: Stored, isNew: boolean): void {
    if (isNew && stored.contextSeq > this.store.feed.seq) this.own.add(stored.contextSeq);
    if (isNew) this.stored.set(keyOf(name, stored.shared), stored);
    const run = this.runs.peek(keyOf(name));
    if (run && run.latest?.contextSeq !== stored.contextSeq) this.keep(name, Object.assign(run, { latest: stored }));
  }

  private read(name: RunName): OpenRun {
    const ready = findLatestContexts(this.store.reader, name, CONTEXTS_READ).then((contexts) => {
      const found = [...contexts].map(([contextSeq, shared]) => ({ shared, contextSeq }));
      run.latest ??= found.at(-1);
      // An erasure during the read has taken the run away.
      if (this.runs.peek(keyOf(name)) !== run) return;
      for (const stored of found) this.stored.set(keyOf(name, stored.shared), stored);
      this.keep(name, run);
    });
    const run: OpenRun = { readAt: this.store.feed.seq, ready };
    this.keep(name, run);
    ready.catch(() => this.runs.delete(keyOf(name)));
    return run;
  }

  private keep(name: RunName, run: OpenRun): void {
    // The same value would keep its old size.
    this.runs.delete(keyOf(name));
    this.runs.set(keyOf(name), run, { size: 2 * ENTRY_WEIGHT + weightOf(run.latest) });
  }
}

const contextsOf = perApp(({ store }) => new KnownContexts(store));

/** A context is masked apart from its request, so that nothing in it bears on how the action is masked or judged. */
function mask(app: App, actor: AgentActor, context: RunContext): Promise<RunContext> {
  return runTask(app, { actor, about: context }, "maskContext", context);
}

/** A request's context. One that gives only a `runId` has its run's latest. */
export async function consultContext(
  app: App,
  agent: AgentActor,
  { runId, run = {} }: DecisionRequest,
): Promise<GivenContext> {
  const { shared: sent, own: subagent } = splitContext(run);
  if (runId === undefined) return (sent ?? subagent) ? { own: await mask(app, agent, run) } : {};
  const [contexts, name] = [contextsOf(app), { agentId: agent.id, runId }];
  const own = subagent && maskJson(subagent);
  const known = sent && contexts.find(name, sent);
  if (known) return { shared: known.shared, contextSeq: known.contextSeq, own };
  const latest = await contexts.open(name);
  if (!sent) return { shared: latest?.shared, contextSeq: latest?.contextSeq, own };
  const shared = await mask(app, agent, sent);
  return { shared, contextSeq: contexts.find(name, shared, sent)?.contextSeq, own };
}

/** The contexts that each commit has recorded so far. */
const recordedBy = new WeakMap<Commit, Map<string, number>>();

async function storeContext(
  app: App,
  commit: Commit,
  { state }: DecisionChange,
  name: RunName,
  shared: RunContext,
): Promise<number> {
  // Calls that were judged side by side all found it missing.
  const recorded = recordedBy.get(commit) ?? new Map<string, number>();
  const key = keyOf(name, shared);
  const earlier = contextsOf(app).find(name, shared)?.contextSeq;
  if (earlier !== undefined) return requireTextUnerased(app, commit, earlier).then(() => earlier);
  const data = { runId: name.runId, context: shared };
  const contextSeq = recorded.get(key) ?? recordText(commit, state.agent, { type: "run.described", data });
  recordedBy.set(commit, recorded.set(key, contextSeq));
  return contextSeq;
}

/** A change as it is to be recorded. A new decision refers to its context, which is recorded first if it is new too. */
export async function withStoredContext(app: App, commit: Commit, change: DecisionChange): Promise<DecisionChange> {
  const { events, state } = change;
  const [first] = events;
  const { runId } = state.request;
  const shared = state.run && runId !== undefined ? splitContext(state.run).shared : undefined;
  if (!shared || runId === undefined) return change;
  if (state.contextSeq !== undefined) await requireTextUnerased(app, commit, state.contextSeq);
  if (first?.type !== "decision.created") return change;

  const name = { agentId: state.agent.id, runId };
  const contextSeq = state.contextSeq ?? (await storeContext(app, commit, change, name, shared));
  commit.afterwards(() => contextsOf(app).use(name, { shared, contextSeq }, contextSeq > commit.startSeq));
  if (contextSeq === state.contextSeq) return change;
  const created = { ...first, data: { ...first.data, contextSeq } };
  return { events: [created, ...events.slice(1)], state: { ...state, contextSeq } };
}
