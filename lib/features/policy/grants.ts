import { type Scope, SCOPE_DAYS } from "@/lib/contract/scopes";
import { canAnswerIn, type Member } from "@/lib/contract/team";
import { kindOf } from "@/lib/core/actions/scoping/keys";
import { type Author, type Person, SYSTEM } from "@/lib/core/actor";
import type { EventOf } from "@/lib/core/decision/events";
import type { DecisionState } from "@/lib/core/decision/state";
import { isFragile, lapses } from "@/lib/core/policy/scopes/lapses";
import { mayChangeScript } from "@/lib/core/policy/script-grants";
import { Refusal } from "@/lib/core/refusal";
import { DAY_SECONDS, secondsAfter } from "@/lib/core/time";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import { newId } from "@/lib/record/ids";
import { type GrantRow, isNever, namingOf, NO_END, rowOf } from "./grant-rows";
import { grantsSeenBy } from "./grant-sight";
import { type Holder, holderOfMine, holderOfRun, scopesOf } from "./grants-in-force";

function holderOfScope(scope: Scope, state: DecisionState): Holder {
  const {
    project,
    agent,
    request: { runId },
  } = state;
  const mine = scope === "mine" && holderOfMine(project, state);
  if (mine) return mine;
  if (scope === "project") return { project };
  if (scope === "run" && runId !== undefined) return holderOfRun(project, agent.id, runId);
  throw new Error(`No gate offers the scope ${scope} here`);
}

async function end(commit: Commit, rows: GrantRow[], by: Author, fromDecision?: string): Promise<void> {
  for (const row of rows) {
    await commit.tx.grant.delete({ where: { id: row.id } });
    if (isNever(row)) commit.record({ type: "never.revoked", by, data: namingOf(row) });
    else commit.record({ type: "grant.revoked", by, data: { ...namingOf(row), fromDecision } });
  }
}

/** One for each key and holder, so that revoking it leaves none behind. */
async function endTwins(commit: Commit, row: GrantRow, by: Author): Promise<void> {
  const { project, key, agentId, run, ownerId, repo } = row;
  const twins = await commit.tx.grant.findMany({ where: { project, run, agentId, ownerId, repo, key } });
  const ofItsKind = twins.filter((twin) => isNever(twin) === isNever(row));
  await end(commit, ofItsKind, by);
}

export async function createScopes(
  commit: Commit,
  state: DecisionState,
  { at, by, data: { remembered = [], scope = "project" } }: EventOf<"gate.signed">,
): Promise<void> {
  for (const key of remembered) {
    const expiresAt = secondsAfter(at, SCOPE_DAYS[scope] * DAY_SECONDS);
    const data = {
      grantId: newId("grant"),
      ...holderOfScope(scope, state),
      key,
      scope,
      expiresAt,
      fromDecision: state.id,
    };
    const row = rowOf(data, by.name, at);
    await endTwins(commit, row, by);
    await commit.tx.grant.create({ data: row });
    commit.record({ type: "grant.created", by, at, data });
  }
}

export async function createNevers(
  commit: Commit,
  state: DecisionState,
  { at, by, data: { never } }: EventOf<"decision.denied">,
): Promise<void> {
  if (!never) return;
  const { scope, keys } = never;
  for (const key of keys) {
    const data = { grantId: newId("never"), ...holderOfScope(scope, state), key, scope, fromDecision: state.id };
    const row = rowOf(data, by.name, at);
    await endTwins(commit, row, by);
    await commit.tx.grant.create({ data: row });
    commit.record({ type: "never.created", by, at, data });
  }
}

/** Kept with each list, since a project may have thousands of scopes and hardly any of these. */
const scriptsByPath = new WeakMap<object, Awaited<ReturnType<typeof scopesOf>>>();

/**
 * Ends each scope that an approved action makes lapse. For a run's scopes this only keeps the list and the record true:
 * the judge goes by the run's history, which no race can get ahead of.
 */
export async function endLapsedScopes(app: App, commit: Commit, state: DecisionState): Promise<void> {
  const { project, agent, request, reading } = state;
  if (reading.parts.every(({ findings }) => findings.every(({ effect }) => effect === "read"))) return;
  const ofProject = await scopesOf(app, { project });
  const byPath = scriptsByPath.get(ofProject) ?? ofProject.filter(({ key }) => kindOf(key) === "script");
  scriptsByPath.set(ofProject, byPath);
  const ofRun = request.runId === undefined ? [] : await scopesOf(app, holderOfRun(project, agent.id, request.runId));
  const ids = [
    ...byPath.filter(({ key }) => mayChangeScript(key, request.action, reading)),
    ...ofRun.filter(({ key }) => isFragile(key) && lapses(key, state)),
  ].flatMap(({ id, decisionId }) => (decisionId === state.id ? [] : id));
  if (ids.length > 0)
    await end(commit, await commit.tx.grant.findMany({ where: { id: { in: ids } } }), SYSTEM, state.id);
}

export async function revokeGrant({ store }: App, person: Person, id: string): Promise<GrantRow> {
  const canSee = await grantsSeenBy(store, person);
  return store.write(async (commit) => {
    const row = await commit.tx.grant.findUnique({ where: { id } });
    if (!row || !canSee(row)) throw new Refusal("not_found", `There is no scope or never ${id}.`);
    await end(commit, [row], person);
    return row;
  });
}

/** Those given on these decisions or, with none named, all. A never only restricts, so it stays. */
export async function revokeScopesFrom(commit: Commit, by: Author, decisionIds?: string[]): Promise<void> {
  const where = { decisionId: { in: decisionIds }, expiresAt: { not: NO_END } };
  for (const row of await commit.tx.grant.findMany({ where }))
    commit.record({ type: "grant.revoked", by, data: namingOf(row) });
  await commit.tx.grant.deleteMany({ where });
}

export function revokeAllScopes(_app: App, commit: Commit, by: Author): Promise<void> {
  return revokeScopesFrom(commit, by);
}

/** So that none comes back to life with a new key. */
export async function revokeScopesOfOwner(_app: App, commit: Commit, by: Author, member: Member): Promise<void> {
  const rows = await commit.tx.grant.findMany({ where: { ownerId: member.id, expiresAt: { not: NO_END } } });
  await end(
    commit,
    rows.filter(({ project }) => !canAnswerIn(member, project)),
    by,
  );
}
