import type { Decision } from "@/lib/contract/decision";
import { splitContext } from "@/lib/core/decision/run-context";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import { Prisma } from "@/lib/record/generated/sqlite/client";

/** A webhook's body that is still to be sent holds its decision's context. It is sent without one that was erased. */
export async function stripContexts(_app: App, { tx }: Commit, runIds: string[], seqs: number[]): Promise<void> {
  const rows = await tx.$queryRaw<{ id: string; contextSeq: number | null }[]>`
    SELECT v."id", d."contextSeq" FROM "Decision" d CROSS JOIN "Delivery" v
    WHERE d."runId" IN (${Prisma.join(runIds)}) AND v."decisionId" = d."id" AND v."payload" IS NOT NULL`;
  const erased = new Set(seqs);
  for (const { id } of rows.filter(({ contextSeq }) => erased.has(Number(contextSeq)))) {
    const { payload } = await tx.delivery.findUniqueOrThrow({ where: { id }, select: { payload: true } });
    const body: { data: Decision } = JSON.parse(payload ?? "");
    body.data.run = splitContext(body.data.run ?? {}).own ?? null;
    await tx.delivery.update({ where: { id }, data: { payload: JSON.stringify(body) } });
  }
}
