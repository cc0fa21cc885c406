import type { Transaction } from "@/lib/record/database";
import type { Store } from "@/lib/record/store";
import { type Difference, faultOf, repair } from "./differences";
import type { Summary } from "./projection";

/** Holds one part of a table against what it follows from. It is exact only inside a commit. */
export type Comparison = (client: Transaction) => Promise<Difference[]>;

type Parts = (store: Store, abandoned?: AbortSignal) => AsyncIterable<Comparison>;

/** Each part is compared without holding up a writer, and again inside a commit if it seems wrong. */
async function* differences(
  store: Store,
  parts: AsyncIterable<Comparison>,
  purpose: "verify" | "rebuild",
): AsyncGenerator<Difference[]> {
  for await (const compare of parts) {
    if ((await compare(store.reader)).length === 0) continue;
    yield await store.write(async (commit) => {
      await commit.flush();
      const found = await compare(commit.tx);
      if (purpose === "rebuild") await repair(commit.tx, found);
      return found;
    });
  }
}

/** For a table that can be checked a part at a time. */
export function summaryOf(parts: Parts): Summary {
  return {
    async check(store, abandoned) {
      for await (const [first] of differences(store, parts(store, abandoned), "verify"))
        if (first) return faultOf(first);
      return null;
    },
    async rebuild(store) {
      let count = 0;
      for await (const repaired of differences(store, parts(store), "rebuild")) count += repaired.length;
      return count;
    },
  };
}
