import type { ProjectRetention, Retention, RetentionPreview, RetentionRequest } from "@/lib/contract/erasure";
import type { Author } from "@/lib/core/actor";
import { DAY_SECONDS, secondsAfter } from "@/lib/core/time";
import { ensureProject, projectNames, requireProject } from "@/lib/features/agents/projects";
import type { App } from "@/lib/http/app";
import type { Prisma } from "@/lib/record/generated/sqlite/client";
import { Pacer, SCAN_WINDOW } from "@/lib/record/pacer";

export type Kind = keyof RetentionPreview;

interface Setting {
  project: string;
  kind: string;
  days: number;
}

const KINDS: Record<Kind, Prisma.DecisionWhereInput> = {
  routine: { decidedBy: "rule" },
  answered: { OR: [{ decidedBy: "person" }, { decidedBy: null }] },
};

export function daysAgo(days: number): string {
  return secondsAfter(new Date().toISOString(), -days * DAY_SECONDS);
}

/** The decisions of one kind that were settled before a time, and still have their content. */
export function dueWhere(project: string, kind: Kind, before: string): Prisma.DecisionWhereInput {
  return { ...KINDS[kind], project, erasedAt: null, settledAt: { lt: before } };
}

export function rowsOfRetention({ project, routineDays, answeredDays }: ProjectRetention): Setting[] {
  const daysByKind: Record<Kind, number | null> = { routine: routineDays, answered: answeredDays };
  return Object.entries(daysByKind).flatMap(([kind, days]) => (days === null ? [] : { project, kind, days }));
}

function retentionIn(rows: Setting[], project: string): Retention {
  const daysOf = (kind: Kind): number | null =>
    rows.find((row) => row.project === project && row.kind === kind)?.days ?? null;
  return { routineDays: daysOf("routine"), answeredDays: daysOf("answered") };
}

export async function listRetention({ store }: App): Promise<ProjectRetention[]> {
  const rows = await store.reader.retention.findMany();
  return (await projectNames(store.reader)).map((project) => ({ project, ...retentionIn(rows, project) }));
}

export async function readRetention({ store }: App, project: string): Promise<Retention> {
  await requireProject(store.reader, project);
  return retentionIn(await store.reader.retention.findMany({ where: { project } }), project);
}

export async function setRetention(
  { store }: App,
  by: Author,
  project: string,
  { routineDays, answeredDays }: RetentionRequest,
): Promise<Retention> {
  await requireProject(store.reader, project);
  const retention = { routineDays: routineDays ?? null, answeredDays: answeredDays ?? null };
  const rows = rowsOfRetention({ project, ...retention }).map((setting) => ({ ...setting, sweptSeq: 0 }));
  await store.write(async (commit) => {
    await ensureProject(commit, project, by);
    await commit.tx.retention.deleteMany({ where: { project } });
    await commit.tx.retention.createMany({ data: rows });
    commit.record({ type: "retention.updated", by, data: { project, ...retention } });
  });
  return retention;
}

/** How many decisions a retention would erase now. */
export async function previewRetention(
  { store }: App,
  project: string,
  { routineDays, answeredDays }: RetentionRequest,
  abandoned: AbortSignal,
): Promise<RetentionPreview> {
  await requireProject(store.reader, project);
  const window = SCAN_WINDOW[store.provider];
  const pacer = new Pacer(store.feed, abandoned);

  async function countDue(kind: Kind, days: number | undefined): Promise<number> {
    if (days === undefined) return 0;
    const where = dueWhere(project, kind, daysAgo(days));
    let count = 0;
    for (let after = 0; after < store.feed.seq; after += window) {
      count += await store.reader.decision.count({ where: { ...where, seq: { gt: after, lte: after + window } } });
      await pacer.pause();
    }
    return count;
  }
  return { routine: await countDue("routine", routineDays), answered: await countDue("answered", answeredDays) };
}
