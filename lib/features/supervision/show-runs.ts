import { NO_OWNER, type Owner } from "@/lib/contract/owner";
import type { RunContext } from "@/lib/contract/run-context";
import { runPagePath } from "@/lib/contract/run-page";
import { type Run, type RunListQuery, type RunPage, WAITING_SHOWN } from "@/lib/contract/runs";
import type { DecisionSummary } from "@/lib/contract/summary";
import { type Actor, showOwner } from "@/lib/core/actor";
import { splitContext } from "@/lib/core/decision/run-context";
import { Refusal } from "@/lib/core/refusal";
import { asHandedTo } from "@/lib/features/decisions/as-handed-to";
import { sightOf } from "@/lib/features/decisions/sight";
import { summarizeAndKeep } from "@/lib/features/decisions/pending-summaries";
import { holdOf, noteOf } from "@/lib/features/runs/standing";
import type { App } from "@/lib/http/app";
import { MOST_BYTES_READ, PageBudget } from "@/lib/http/page-budget";
import type { Turn } from "@/lib/http/turn";
import { findOwners } from "@/lib/record/owners";
import { inGroups } from "@/lib/record/state-groups";
import { statesOf } from "@/lib/record/states";
import { findLastContexts, findRuns, findWaiting, listRuns, type RunRow } from "./queries";

const RUNS_AT_ONCE = 25;
const NAMESAKES_LISTED = 10;

export interface WhichRun {
  runId: string;
  agent?: string;
  owner?: string;
  project?: string;
}

/** Reads what is shown of runs for one viewer, and counts what that took. */
class RunReader {
  bytesRead = 0;

  constructor(
    private readonly app: App,
    private readonly viewer: Actor,
    private readonly turn: Turn,
  ) {}

  async read(rows: RunRow[]): Promise<Run[]> {
    const { reader } = this.app.store;
    const waiting = await Promise.all(
      rows.map((row) => (row.waiting > 0 ? findWaiting(reader, row, WAITING_SHOWN) : [])),
    );
    const ids = new Set([...rows.map(({ lastId }) => lastId), ...waiting.flat().map(({ id }) => id)]);
    const calls = await this.readCalls([...ids]);
    // A call through the MCP endpoint has none, and nor has one whose context was erased.
    const lacking = rows.filter(({ lastId }) => !calls.get(lastId)?.context);
    const stored = await findLastContexts(reader, lacking);
    const owners = await findOwners(
      reader,
      rows.map(({ agentId }) => agentId),
    );
    const runs: Run[] = [];
    for (const [at, row] of rows.entries()) {
      const latest = calls.get(row.lastId);
      const shown = (waiting[at] ?? []).flatMap(({ id }) => calls.get(id)?.summary ?? []);
      runs.push({
        ...(await this.describe(row, owners.get(row.agentId))),
        context: latest?.context ?? stored.get(row) ?? null,
        latest: latest?.summary ?? null,
        waiting: shown.filter(({ status }) => status === "pending"),
      });
    }
    return runs;
  }

  private async readCalls(ids: string[]): Promise<Map<string, { summary: DecisionSummary; context?: RunContext }>> {
    const { app } = this;
    const calls = new Map<string, { summary: DecisionSummary; context?: RunContext }>();
    const rows = ids.map((id) => ({ id }));
    for await (const group of inGroups(app.store.reader, rows)) {
      await this.turn.take((this.bytesRead += group.bytes));
      for (const state of await statesOf(app.store.reader, group.rows)) {
        const summary = summarizeAndKeep(app, await asHandedTo(app, this.viewer, state));
        calls.set(state.id, { summary, context: splitContext(state.run ?? {}).shared });
      }
    }
    return calls;
  }

  private async describe(row: RunRow, owner: Owner | undefined): Promise<Omit<Run, "context" | "latest" | "waiting">> {
    const { store, config } = this.app;
    const { runId, agentName: agent, state } = row;
    const project = store.directory.latest.projectName(row.project);
    const hold = state === "paused" || state === "stopped" ? await holdOf(store, row.agentId, runId) : undefined;
    return {
      runId,
      url: config.publicUrl + runPagePath({ runId, agent, owner: showOwner(owner), project }),
      agent,
      owner: showOwner(owner),
      project,
      state,
      steered: hold ? { by: hold.by, at: hold.at, note: (await noteOf(store, hold)) ?? null } : null,
      counts: {
        calls: Number(row.calls),
        asked: Number(row.asked),
        waiting: Number(row.waiting),
        denied: Number(row.denied),
        failed: Number(row.failed),
      },
      lastActiveAt: row.lastAt,
    };
  }
}

export async function browseRuns(
  app: App,
  actor: Actor,
  { limit = 50, cursor, ...filter }: RunListQuery,
  turn: Turn,
  abandoned?: AbortSignal,
): Promise<RunPage> {
  const page = { most: limit + 1, below: cursor === undefined ? undefined : Number(cursor) };
  const rows = await listRuns(app.store, { ...filter, scope: await sightOf(app.store, actor) }, page, abandoned);
  const [reader, budget] = [new RunReader(app, actor, turn), new PageBudget()];
  const items: Run[] = [];
  const ended = (): RunPage => ({
    items,
    nextCursor: items.length < rows.length ? String(rows[items.length - 1]?.lastSeq) : null,
  });
  for (let at = 0; at < Math.min(limit, rows.length) && reader.bytesRead < MOST_BYTES_READ; at += RUNS_AT_ONCE) {
    for (const run of await reader.read(rows.slice(at, Math.min(limit, at + RUNS_AT_ONCE)))) {
      if (!budget.admits(run)) return ended();
      items.push(run);
    }
  }
  return ended();
}

/** A run that the viewer may not see is as good as absent. A name that fits two is refused, since a guess could stop the wrong one. */
export async function requireRun({ store }: App, actor: Actor, which: WhichRun): Promise<RunRow> {
  const rows = await findRuns(store, { ...which, scope: await sightOf(store, actor) }, NAMESAKES_LISTED);
  const [row, namesake] = rows;
  if (!row) throw new Refusal("not_found", `There is no run ${which.runId}.`);
  if (!namesake) return row;
  const owners = await findOwners(
    store.reader,
    rows.map(({ agentId }) => agentId),
  );
  const whose = (id: string): string =>
    owners.size === 0 ? "" : `&owner=${encodeURIComponent(owners.get(id)?.email ?? NO_OWNER)}`;
  const names = owners.size === 0 ? "agent and project" : "agent, project and owner";
  throw new Refusal("conflict", `More than one agent has a run ${which.runId}. Say which, with ${names}.`, {
    availableOptions: rows.map(
      ({ agentId, agentName, project }) => `agent=${agentName}&project=${project}${whose(agentId)}`,
    ),
  });
}

export async function showRun(app: App, actor: Actor, which: WhichRun, turn: Turn): Promise<Run> {
  const [run] = await new RunReader(app, actor, turn).read([await requireRun(app, actor, which)]);
  if (!run) throw new Error("A run's row always gives a run");
  return run;
}
