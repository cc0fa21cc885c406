import type { Transaction } from "@/lib/record/database";
import { Prisma } from "@/lib/record/generated/sqlite/client";
import { BLOCK, type Counted, type CountedAnswer, Sums } from "./sums";

export interface Span {
  /** Both ends are included. */
  from: string;
  to: string;
  /** Without it, every project. */
  projects?: string[];
}

/** No project has an empty name, and SQL takes no empty list. */
export function inProjects(projects: string[] | undefined): Prisma.Sql {
  return projects ? Prisma.sql`"project" IN (${Prisma.join(["", ...projects])})` : Prisma.sql`TRUE`;
}

export function spanOfDay(day: string): Span {
  return { from: `${day}T00:00:00.000Z`, to: `${day}T23:59:59.999Z` };
}

/** Counts from their rows the decisions of one block that were asked within a span. */
export async function countBlock(client: Transaction, block: number, { from, to, projects }: Span): Promise<Sums> {
  const first = block * BLOCK;
  const decisions = await client.$queryRaw<(Counted & { seq: number })[]>`
    SELECT "seq", "project", "createdAt", "agentId", "agentName", "status", "risk", "decidedBy", "outcome", "answerSeconds",
      "fingerprint", "cardKind"
    FROM "Decision"
    WHERE "seq" >= ${first} AND "seq" < ${first + BLOCK} AND "createdAt" BETWEEN ${from} AND ${to} AND ${inProjects(projects)}`;
  // SQLite takes a cross join in the order written: the block first, and not every answer for each block.
  const answers = await client.$queryRaw<(CountedAnswer & { seq: number })[]>`
    SELECT "seq", "personId", "said", "readSeconds", "flag", "confidence", "suggestion"
    FROM "Decision" CROSS JOIN "Answer"
    WHERE "seq" >= ${first} AND "seq" < ${first + BLOCK} AND "createdAt" BETWEEN ${from} AND ${to} AND "decisionId" = "id"`;
  const answersBySeq = new Map<number, CountedAnswer[]>();
  for (const answer of answers)
    if (!answersBySeq.get(Number(answer.seq))?.push(answer)) answersBySeq.set(Number(answer.seq), [answer]);

  const sums = new Sums();
  for (const decision of decisions) {
    decision.seq = Number(decision.seq);
    sums.addNew(decision);
    const own = answersBySeq.get(decision.seq);
    if (own) sums.addAnswers(decision, own);
  }
  return sums;
}
