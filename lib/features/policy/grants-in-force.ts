import { LRUCache } from "lru-cache";
import type { Change } from "@/lib/contract/audit";
import { asTyped } from "@/lib/contract/events/catalogue";
import { MIB } from "@/lib/contract/limits";
import type { Scope } from "@/lib/contract/scopes";
import { runDigestOf } from "@/lib/core/decision/erased";
import { isSettled } from "@/lib/core/decision/state";
import { type OwnedWork, reachOfMine } from "@/lib/core/policy/scopes/mine";
import { digest } from "@/lib/core/record/chain";
import type { Grant, JudgeContext, Never } from "@/lib/core/policy/types";
import { weightOf } from "@/lib/core/weight";
import { type App, perApp } from "@/lib/http/app";
import { readEvents } from "@/lib/record/events";
import { eachState } from "@/lib/record/state-groups";
import type { Store } from "@/lib/record/store";
import { type GrantNaming, isNever, NO_END } from "./grant-rows";

const MOST_WEIGHT = 24 * MIB;
const ENTRY_OVERHEAD = 512;
/** Past this, it is less work to start afresh. */
const MOST_UNREAD = 1000;

/** A project, one run in it, or one person's agents in a repository. */
export type Holder = Pick<GrantNaming, "project" | "agentId" | "run" | "ownerId" | "repo">;

export type HeldScope = Grant & { decisionId: string };

/** Picks, from a run's scopes, those that its history has not made lapse. */
export type RunScopes = (scopes: HeldScope[]) => Promise<Grant[]>;

interface Held {
  scopes: HeldScope[];
  nevers: Never[];
  /** When the first of them expires. */
  until: string;
}

function keyOf({ project, agentId = "", run = "", ownerId = "", repo = "" }: Holder): string {
  return `${project} ${agentId} ${run} ${ownerId} ${repo}`;
}

/** What each holder holds, kept until an event changes that very holder. */
class GrantsInForce {
  private readonly held = new LRUCache<string, Promise<Held>>({ maxSize: MOST_WEIGHT });
  /** The seqs of events that change some holder. The feed does not say which. */
  private unread: number[] = [];
  private reading: Promise<void> | undefined;
  /** The holders that quote the note of each denial. */
  private readonly quoting = new Map<string, string>();
  private loads = 0;

  constructor(private readonly store: Store) {
    store.feed.subscribe((change) => this.hear(change));
  }

  async of(holder: Holder): Promise<Held> {
    while (this.reading || this.unread.length > 0) await (this.reading ??= this.readNews());
    const key = keyOf(holder);
    const held = await (this.held.get(key) ?? this.open(key, holder));
    return held.until === NO_END || held.until > new Date().toISOString() ? held : this.open(key, holder);
  }

  private hear({ seq, type, decisionId }: Change): void {
    if (type === "decision.erased") {
      // A load that is under way may have read the note already.
      if (this.loads > 0) return this.forgetAll();
      this.held.delete(this.quoting.get(decisionId ?? "") ?? "");
    }
    if (decisionId !== null) return;
    if (type === "record.rebuilt" || this.unread.length >= MOST_UNREAD) this.forgetAll();
    else if (/^(?:grant|never)\./.test(type)) this.unread.push(seq);
  }

  private forgetAll(): void {
    this.held.clear();
    this.quoting.clear();
    this.unread = [];
  }

  private async readNews(): Promise<void> {
    try {
      for (const line of await readEvents(this.store.reader, this.unread.splice(0))) {
        if (line.data === null) this.held.clear();
        else this.held.delete(keyOf(asTyped<"never.revoked">(line).data));
      }
    } catch (error) {
      this.forgetAll();
      throw error;
    } finally {
      this.reading = undefined;
    }
  }

  private open(key: string, holder: Holder): Promise<Held> {
    const loading = this.load(key, holder);
    this.held.set(key, loading, { size: ENTRY_OVERHEAD });
    loading.then(
      (held) => {
        // The same value would keep its old size.
        const size = Math.min(ENTRY_OVERHEAD + weightOf(held), MOST_WEIGHT / 2);
        if (this.held.peek(key) === loading) this.held.set(key, Promise.resolve(held), { size });
      },
      () => this.held.delete(key),
    );
    return loading;
  }

  private async load(key: string, { project, agentId, run, ownerId, repo }: Holder): Promise<Held> {
    const where = { project, run: run ?? null, agentId: agentId ?? null, ownerId: ownerId ?? null, repo: repo ?? null };
    const now = new Date().toISOString();
    const rows = (await this.store.reader.grant.findMany({ where }))
      .filter(({ expiresAt }) => expiresAt > now)
      .sort((a, b) => b.createdAt.localeCompare(a.createdAt) || a.id.localeCompare(b.id));
    const notes = await this.notesOf(key, [...new Set(rows.filter(isNever).map(({ decisionId }) => decisionId))]);
    const held: Held = { scopes: [], nevers: [], until: NO_END };
    for (const { id, key: covered, grantedBy: by, decisionId, scope, expiresAt } of rows) {
      if (isNever({ id })) held.nevers.push({ id, key: covered, by, decisionId, note: notes.get(decisionId) });
      else held.scopes.push({ id, key: covered, by, decisionId, scope: (scope as Scope | null) ?? undefined });
      if (expiresAt < held.until) held.until = expiresAt;
    }
    return held;
  }

  private async notesOf(key: string, decisionIds: string[]): Promise<Map<string, string | undefined>> {
    const notes = new Map<string, string | undefined>();
    if (decisionIds.length === 0) return notes;
    this.loads++;
    try {
      const rows = decisionIds.map((id) => ({ id }));
      for await (const state of eachState(this.store.reader, rows)) {
        notes.set(state.id, isSettled(state) ? state.settlement.note : undefined);
        this.quoting.set(state.id, key);
      }
    } finally {
      this.loads--;
    }
    return notes;
  }
}

const grantsOf = perApp(({ store }) => new GrantsInForce(store));

export function holderOfRun(project: string, agentId: string, runId: string): Holder {
  return { project, agentId, run: runDigestOf(runId) };
}

/** A never outlives the erasure of its card, so only a digest names the repository. */
export function holderOfMine(project: string, work: OwnedWork): Holder | undefined {
  const mine = reachOfMine(work);
  return mine && { project, ownerId: mine.owner.id, repo: digest({ repo: mine.repo }).slice(0, 24) };
}

export async function scopesOf(app: App, holder: Holder): Promise<HeldScope[]> {
  return (await grantsOf(app).of(holder)).scopes;
}

/** A project may hold thousands, which are not copied for nothing. */
function joined<Item>(narrower: (Item[] | undefined)[], ofProject: Item[]): Item[] {
  const first = narrower.flatMap((items) => items ?? []);
  return first.length > 0 ? [...first, ...ofProject] : ofProject;
}

/** Those of a project, of one run and of its owner there. What others hold is never looked at. */
export async function grantsInForce(
  app: App,
  { id, project }: { id: string; project: string },
  runId: string | undefined,
  standing: RunScopes,
  work: OwnedWork,
): Promise<Pick<JudgeContext, "grants" | "nevers">> {
  const ofProject = await grantsOf(app).of({ project });
  const ofRun = runId === undefined ? undefined : await grantsOf(app).of(holderOfRun(project, id, runId));
  const mine = holderOfMine(project, work);
  const ofOwner = mine && (await grantsOf(app).of(mine));
  return {
    grants: joined([ofRun?.scopes.length ? await standing(ofRun.scopes) : [], ofOwner?.scopes], ofProject.scopes),
    nevers: joined([ofRun?.nevers, ofOwner?.nevers], ofProject.nevers),
  };
}
