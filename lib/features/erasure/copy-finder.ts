import { borrowingsOf, type Loan, loansOf } from "@/lib/core/erasure/copies";
import type { History } from "@/lib/core/record/history";
import { skillDefinitionOf } from "@/lib/features/skills/skill-version";
import type { App } from "@/lib/http/app";
import { Pacer, SCAN_WINDOW } from "@/lib/record/pacer";
import { inPacedGroups, readHistories } from "./read-histories";

/**
 * Finds the decisions that hold a copy of others' content. Nothing indexes that, so it reads those within reach of each
 * loan, once each, and keeps only their tags. Most decisions lend only within their run, which is a short search.
 */
export class CopyFinder {
  private readonly loans: (Loan & { fromSeq: number })[] = [];
  private readonly holdersByTag = new Map<string, Set<string>>();
  /** For each reach, the stretch of the chain that has been read. */
  private readonly read = new Map<string, { from: number; to: number }>();

  constructor(
    private readonly app: App,
    private readonly abandoned = app.closing,
  ) {}

  async addLender(history: History): Promise<void> {
    const definition = await skillDefinitionOf(this.app.store, history.state);
    for (const loan of loansOf(history, definition))
      this.loans.push({ ...loan, fromSeq: "batchId" in loan.reach || loan.isMutual ? 0 : history.seq });
  }

  /** Those that hold a copy from any lender so far. A later call also finds those that have arrived since. */
  async findHolders(): Promise<Set<string>> {
    await this.app.store.feed.catchUp();
    const to = this.app.store.feed.seq + 1;
    const batches = new Set<string>();
    for (const { reach, fromSeq } of this.loans) {
      const key = JSON.stringify(reach);
      if ("batchId" in reach) {
        // A batch's items go on taking answers from each other, so they are read afresh.
        if (!batches.has(key)) await this.readWithin(reach, 0, to);
        batches.add(key);
        continue;
      }
      const known = this.read.get(key) ?? { from: to, to };
      await this.readWithin(reach, fromSeq, known.from);
      await this.readWithin(reach, known.to, to);
      this.read.set(key, { from: Math.min(fromSeq, known.from), to });
    }
    const tags = new Set(this.loans.map(({ tag }) => tag));
    return new Set([...tags].flatMap((tag) => [...(this.holdersByTag.get(tag) ?? [])]));
  }

  private async readWithin(reach: Loan["reach"], from: number, to: number): Promise<void> {
    const { store } = this.app;
    const window = "batchId" in reach || "runId" in reach ? to : SCAN_WINDOW[store.provider];
    const pacer = new Pacer(store.feed, this.abandoned);
    for (let start = from; start < to; start += window) {
      const rows = await store.reader.decision.findMany({
        where: { ...reach, erasedAt: null, seq: { gte: start, lt: Math.min(start + window, to) } },
        select: { id: true },
      });
      const ids = rows.map(({ id }) => id);
      for await (const group of inPacedGroups(this.app, ids, this.abandoned))
        for (const history of (await readHistories(this.app, group)).intact) await this.addBorrower(history);
      await pacer.pause();
    }
  }

  private async addBorrower(history: History): Promise<void> {
    const definition = await skillDefinitionOf(this.app.store, history.state);
    for (const tag of borrowingsOf(history, definition))
      this.holdersByTag.set(tag, (this.holdersByTag.get(tag) ?? new Set<string>()).add(history.state.id));
  }
}
