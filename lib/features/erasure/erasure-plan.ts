import type { ErasurePreview } from "@/lib/contract/erasure";
import { grantKeysOf } from "@/lib/core/erasure/copies";
import { quotedIn } from "@/lib/core/erasure/reason";
import type { History } from "@/lib/core/record/history";
import { Refusal } from "@/lib/core/refusal";
import type { App } from "@/lib/http/app";
import { readTexts } from "@/lib/record/runs/run-texts";
import { CopyFinder } from "./copy-finder";
import { isErasable } from "./erase-group";
import { inPacedGroups, readHistories } from "./read-histories";

export type Planned = ErasurePreview["chosen"]["examples"][number];

/** What erasing some decisions comes to. It keeps a line about each, and none of their content. */
export class ErasurePlan {
  readonly chosen = new Map<string, Planned>();
  readonly copies = new Map<string, Planned>();
  /** Chosen, still waiting, and holding no copy. */
  readonly skipped = new Map<string, Planned>();
  /** The ids of those on which someone gave a scope. */
  readonly granting: string[] = [];
  /** The words of the reason that their content holds. */
  readonly quoted = new Set<string>();
  private readonly contextsSeen = new Set<number>();
  private readonly finder: CopyFinder;

  constructor(
    private readonly app: App,
    private readonly reason = "",
    private readonly abandoned = app.closing,
  ) {
    this.finder = new CopyFinder(app, abandoned);
  }

  async choose(ids: string[]): Promise<void> {
    const unknown = new Set(ids);
    for await (const history of this.read(ids)) {
      unknown.delete(history.state.id);
      if (isErasable(history)) await this.take(this.chosen, history);
      else if (history.state.status === "pending") this.skipped.set(history.state.id, lineOf(history));
    }
    // A mistyped id must not pass for a leak that has been dealt with.
    const [mistyped] = unknown;
    if (mistyped !== undefined) throw new Refusal("not_found", `There is no decision ${mistyped}. Nothing was erased.`);
  }

  /** Adds those that hold a copy, and those that hold a copy of theirs. Gives the ones that are new to the plan. */
  async addCopies(): Promise<Planned[]> {
    const [known, seen] = [this.copies.size, new Set([...this.chosen.keys(), ...this.copies.keys()])];
    for (;;) {
      const ids = [...(await this.finder.findHolders())].filter((id) => !seen.has(id));
      if (ids.length === 0) return [...this.copies.values()].slice(known);
      for (const id of ids) seen.add(id);
      for await (const history of this.read(ids)) await this.take(this.copies, history);
    }
  }

  private async take(into: Map<string, Planned>, history: History): Promise<void> {
    const { id } = history.state;
    into.set(id, lineOf(history));
    this.skipped.delete(id);
    await this.finder.addLender(history);
    if (grantKeysOf(history).length > 0) this.granting.push(id);
    for (const word of quotedIn(this.reason, history, await this.unseenContextOf(history))) this.quoted.add(word);
  }

  private async unseenContextOf({ state: { contextSeq } }: History): Promise<object | undefined> {
    if (contextSeq === undefined || this.contextsSeen.has(contextSeq)) return undefined;
    this.contextsSeen.add(contextSeq);
    return (await readTexts(this.app.store.reader, [contextSeq])).get(contextSeq)?.data;
  }

  private async *read(ids: string[]): AsyncGenerator<History> {
    for await (const group of inPacedGroups(this.app, ids, this.abandoned)) {
      const { intact, damaged } = await readHistories(this.app, group);
      if (damaged[0])
        throw new Refusal("conflict", `The record of ${damaged[0]} does not verify, and erasing it would hide that.`);
      yield* intact;
    }
  }
}

function lineOf({ state: { id, title, status, createdAt } }: History): Planned {
  return { id, title, status, createdAt };
}
