import type { Cause } from "@/lib/core/erasure/erase";
import { stopNotesQuotedBy } from "@/lib/core/erasure/copies";
import type { History } from "@/lib/core/record/history";
import { Refusal } from "@/lib/core/refusal";
import type { RunName } from "@/lib/features/runs/queries";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import type { Transaction } from "@/lib/record/database";
import { deleteContent, readInTurn } from "@/lib/record/events";
import { Prisma } from "@/lib/record/generated/sqlite/client";
import { readTexts, type Text, textOf } from "@/lib/record/runs/run-texts";
import { IDS_IN_A_QUERY } from "@/lib/record/states";
import { isIntact } from "./read-histories";

/** Decisions of one run that have just been erased, as they were before. */
interface Loss {
  name: RunName;
  calls: History[];
}

function byRun(histories: History[]): Loss[] {
  const losses = new Map<string, Loss>();
  for (const history of histories) {
    const { agent, request } = history.state;
    if (request.runId === undefined) continue;
    const key = `${agent.id} ${request.runId}`;
    const loss = losses.get(key) ?? { name: { agentId: agent.id, runId: request.runId }, calls: [] };
    losses.set(key, loss);
    loss.calls.push(history);
  }
  return [...losses.values()];
}

/** A plain condition on the agent would draw the query to the index of all of that agent's decisions. */
function keptCallsOf({ agentId, runId }: RunName): Prisma.Sql {
  return Prisma.sql`"Decision" WHERE "runId" = ${runId} AND "agentId" || '' = ${agentId} AND "erasedAt" IS NULL`;
}

/** Its counts have been lowered already. Gives whether any call is left. */
async function updateRun(tx: Transaction, { name, calls }: Loss): Promise<boolean> {
  const run = await tx.run.findFirst({ where: name, select: { calls: true, lastSeq: true } });
  if (run && run.calls > 0 && !calls.some(({ seq }) => seq === run.lastSeq)) return true;
  const [kept] = await tx.$queryRaw<{ seq: number | null }[]>`SELECT MAX("seq" + 0) AS "seq" FROM ${keptCallsOf(name)}`;
  if (kept?.seq) await tx.run.updateMany({ where: name, data: { lastSeq: Number(kept.seq) } });
  else await tx.run.deleteMany({ where: name });
  return Boolean(kept?.seq);
}

async function allTextsOf(tx: Transaction, name: RunName): Promise<number[]> {
  return (await tx.runText.findMany({ where: name, select: { seq: true } })).map(({ seq }) => seq);
}

function contextsOf({ calls }: Loss): number[] {
  return [...new Set(calls.flatMap(({ state }) => state.contextSeq ?? []))];
}

function taskOf(text: Text | undefined): string | undefined {
  return text?.type === "run.described" ? text.data.context.task : undefined;
}

/** Whatever the calls showed or quoted. A prompt is in one context for each branch and folder that it was followed in. */
async function textsShownBy(tx: Transaction, loss: Loss): Promise<number[]> {
  const shown = contextsOf(loss);
  const tasks = new Set([...(await readTexts(tx, shown)).values()].flatMap((text) => taskOf(text) ?? []));
  for await (const lines of readInTurn(tx, tasks.size > 0 ? await allTextsOf(tx, loss.name) : []))
    for (const line of lines) if (tasks.has(taskOf(textOf(line)) ?? "")) shown.push(line.seq);
  return [...shown, ...loss.calls.flatMap(stopNotesQuotedBy)];
}

async function contextsLeftUnused(tx: Transaction, loss: Loss): Promise<number[]> {
  const unused: number[] = [];
  for (const seq of contextsOf(loss)) {
    const users = await tx.$queryRaw<
      unknown[]
    >`SELECT 1 FROM ${keptCallsOf(loss.name)} AND "contextSeq" = ${seq} LIMIT 1`;
    if (users.length === 0) unused.push(seq);
  }
  return unused;
}

/** Those that still have their data. Erasing one that was altered would turn it into a record that verifies. */
async function erasableAmong(tx: Transaction, seqs: number[], isByHand: boolean): Promise<number[]> {
  const erasable: number[] = [];
  for await (const lines of readInTurn(tx, [...new Set(seqs)])) {
    for (const line of lines.filter(({ data }) => data !== null)) {
      if (isIntact(line) && textOf(line)) erasable.push(line.seq);
      else if (isByHand)
        throw new Refusal("conflict", `Event ${line.seq} does not verify, and erasing it would hide that.`);
    }
  }
  return erasable;
}

/**
 * Erases what runs hold of some decisions, in the commit that has erased those. An admin's erasure takes their contexts
 * from every call that shares them. Retention leaves a context for as long as a call refers to it. A run's last call
 * takes all that is left.
 */
export async function eraseRunTexts(app: App, commit: Commit, erased: History[], cause: Cause): Promise<void> {
  const { tx } = commit;
  const isByHand = "reason" in cause;
  const losses = byRun(erased);
  if (losses.length === 0) return;
  // A call that an earlier job of this commit made may refer to a context too.
  await commit.flush();
  const due: number[][] = [];
  for (const loss of losses) {
    if (!(await updateRun(tx, loss))) due.push(await allTextsOf(tx, loss.name));
    else due.push(await (isByHand ? textsShownBy(tx, loss) : contextsLeftUnused(tx, loss)));
  }
  const erases = await erasableAmong(tx, due.flat(), isByHand);
  if (erases.length === 0) return;
  commit.record({ type: "run.erased", by: cause.by, data: { erases } });
  await deleteContent(tx, erases);
  for (let at = 0; at < erases.length; at += IDS_IN_A_QUERY)
    await tx.runText.deleteMany({ where: { seq: { in: erases.slice(at, at + IDS_IN_A_QUERY) } } });
  // Only then can a decision that is kept have shown one of them.
  if (isByHand)
    await app.announce("contexts.erased", commit, [...new Set(losses.map(({ name }) => name.runId))], erases);
}
