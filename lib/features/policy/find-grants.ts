import type { Grant, GrantFilter, GrantPage, Scope } from "@/lib/contract/scopes";
import { canSeeProject, type Person, showOwner } from "@/lib/core/actor";
import { runDigestOf } from "@/lib/core/decision/erased";
import { isSettled } from "@/lib/core/decision/state";
import { canSee } from "@/lib/core/decision/visibility";
import { reachOfMine } from "@/lib/core/policy/scopes/mine";
import { describeStopped } from "@/lib/core/policy/scopes/nevers";
import { describeAllowed } from "@/lib/core/policy/scopes/wording";
import { Refusal } from "@/lib/core/refusal";
import { findAgents, ownedBy } from "@/lib/features/agents/queries";
import type { App } from "@/lib/http/app";
import type { Prisma } from "@/lib/record/generated/sqlite/client";
import { Pacer } from "@/lib/record/pacer";
import { eachState } from "@/lib/record/state-groups";
import { type GrantRow, isNever, NO_END } from "./grant-rows";
import { grantsSeenBy } from "./grant-sight";

const PAGE = 50;
const ROWS_AT_ONCE = 500;

function coversOf(row: GrantRow): string {
  return (isNever(row) ? describeStopped : describeAllowed)(row.key);
}

type Origin = Pick<Grant, "agent" | "owner"> & { runId?: string; repo?: string; note?: string; isSeen: boolean };

/** A row holds no runId, repository or note, so that they go when its decision is erased. */
async function showGrants({ store }: App, person: Person, rows: GrantRow[]): Promise<Grant[]> {
  const needsOrigin = (row: GrantRow): boolean =>
    (row.run ?? row.repo) !== null || isNever(row) || person.role === "approver";
  const wanted = new Set(rows.filter(needsOrigin).map(({ decisionId }) => decisionId));
  const origins = new Map<string, Origin>();
  const ids = [...wanted].map((id) => ({ id }));
  for await (const state of eachState(store.reader, ids)) {
    const note = isSettled(state) ? state.settlement.note : undefined;
    origins.set(state.id, {
      agent: store.directory.latest.namesOf(state.agent).name,
      owner: showOwner(state.owner),
      runId: state.request.runId,
      repo: reachOfMine(state)?.repo,
      note,
      isSeen: canSee(person, state),
    });
  }
  return rows.map((row) => {
    const { id, key, project, grantedBy, decisionId, createdAt } = row;
    const origin = origins.get(decisionId);
    const ofRun = row.run === null ? undefined : origin;
    const ofOwner = row.repo === null ? undefined : origin;
    return {
      id,
      kind: isNever(row) ? "never" : "allow",
      scope: (row.scope as Scope | null) ?? "project",
      covers: coversOf(row),
      key,
      project,
      agent: ofRun?.agent ?? null,
      owner: (ofRun ?? ofOwner)?.owner ?? null,
      runId: ofRun?.runId ?? null,
      repo: ofOwner?.repo ?? null,
      note: (isNever(row) && origin?.note) || null,
      grantedBy,
      decisionId: origin?.isSeen === false ? null : decisionId,
      createdAt,
      expiresAt: isNever(row) ? null : row.expiresAt,
    };
  });
}

export async function showGrant(app: App, person: Person, row: GrantRow): Promise<Grant> {
  const [grant] = await showGrants(app, person, [row]);
  if (!grant) throw new Error("Each row is shown");
  return grant;
}

function inForce(kind: GrantFilter["kind"]): Prisma.GrantWhereInput {
  return { expiresAt: kind === "never" ? NO_END : { gt: new Date().toISOString(), ...(kind && { not: NO_END }) } };
}

function olderThan(cursor: string | undefined): Prisma.GrantWhereInput {
  if (cursor === undefined) return {};
  const [createdAt = "", id] = cursor.split(/_(.*)/);
  return { createdAt: { lte: createdAt }, OR: [{ createdAt: { lt: createdAt } }, { id: { lt: id } }] };
}

async function ofOwner({ store }: App, owner: string): Promise<Prisma.GrantWhereInput> {
  const ownerIds = (await findAgents(store.reader, { owner: { email: owner } })).flatMap(
    ({ ownerId }) => ownerId ?? [],
  );
  return { OR: [{ agentId: await ownedBy(store, owner) }, { ownerId: { in: ownerIds } }] };
}

function cursorAt({ createdAt, id }: GrantRow): string {
  return `${createdAt}_${id}`;
}

/** Newest first. The words of `q` are sought here, since what a row covers is put into words only when it is shown. */
export async function findGrants(app: App, person: Person, filter: GrantFilter): Promise<GrantPage> {
  const { reader, feed } = app.store;
  const { id, kind, project, agent, owner, runId, q = "", limit = PAGE } = filter;
  const agents = agent === undefined && q === "" ? [] : await findAgents(reader, { name: agent });
  const names = new Map(agents.map((one) => [one.id, one.name]));
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  const isSeen = await grantsSeenBy(app.store, person);
  const matches = (row: GrantRow): boolean => {
    const text = [
      coversOf(row),
      row.key,
      app.store.directory.latest.projectName(row.project),
      row.grantedBy,
      names.get(row.agentId ?? ""),
    ].join(" ");
    return isSeen(row) && words.every((word) => text.toLowerCase().includes(word));
  };
  const where = {
    id,
    project,
    agentId: agent === undefined ? undefined : { in: [...names.keys()] },
    run: runId && runDigestOf(runId),
    ...(owner !== undefined && (await ofOwner(app, owner))),
    ...inForce(kind),
  };

  const found: GrantRow[] = [];
  const pacer = new Pacer(feed, app.closing);
  for (let { cursor } = filter; found.length <= limit; await pacer.pauseIfDue()) {
    const orderBy = [{ createdAt: "desc" as const }, { id: "desc" as const }];
    const rows = await reader.grant.findMany({
      where: { AND: [where, olderThan(cursor)] },
      orderBy,
      take: ROWS_AT_ONCE,
    });
    found.push(...rows.filter(matches));
    const last = rows[ROWS_AT_ONCE - 1];
    if (!last) break;
    cursor = cursorAt(last);
  }
  const last = found.length > limit ? found[limit - 1] : undefined;
  return { items: await showGrants(app, person, found.slice(0, limit)), nextCursor: last ? cursorAt(last) : null };
}

/** All of the project's own, and the newest of those of its runs, which have no bound. */
export async function listScopes(app: App, person: Person, project: string): Promise<Grant[]> {
  if (!canSeeProject(person, project)) throw new Refusal("not_found", `There is no project ${project}.`);
  const { grant } = app.store.reader;
  const [where, orderBy] = [{ project, ...inForce("allow") }, { createdAt: "desc" as const }];
  const rows = [
    ...(await grant.findMany({ where: { ...where, run: null }, orderBy })),
    ...(await grant.findMany({ where: { ...where, run: { not: null } }, orderBy, take: ROWS_AT_ONCE })),
  ];
  const isSeen = await grantsSeenBy(app.store, person);
  return showGrants(
    app,
    person,
    rows.filter(isSeen).sort((a, b) => b.createdAt.localeCompare(a.createdAt)),
  );
}
