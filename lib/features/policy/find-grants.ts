import type { Grant, GrantFilter, GrantPage } from "@/lib/contract/scopes";
import { canSeeProject, type Person } from "@/lib/core/actor";
import { runDigestOf } from "@/lib/core/decision/erased";
import { Refusal } from "@/lib/core/refusal";
import { findAgents, ownedBy } from "@/lib/features/agents/queries";
import type { App } from "@/lib/http/app";
import type { Prisma } from "@/lib/record/generated/sqlite/client";
import { Pacer } from "@/lib/record/pacer";
import { type GrantRow, NO_END } from "./grant-rows";
import { grantsSeenBy } from "./grant-sight";
import { coversOf, showGrants } from "./show-grants";

const PAGE = 50;
const ROWS_AT_ONCE = 500;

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
  const directory = await app.store.directory.read();
  const called = agent === undefined ? {} : { OR: [{ name: agent }, { id: { in: directory.agentIdsCalled(agent) } }] };
  const agents = agent === undefined && q === "" ? [] : await findAgents(reader, called);
  const names = new Map(agents.map((one) => [one.id, one.name]));
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  const isSeen = await grantsSeenBy(app.store, person);
  const matches = (row: GrantRow): boolean => {
    const text = [
      coversOf(row),
      row.key,
      directory.projectName(row.project),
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
