import { LRUCache } from "lru-cache";
import { type App, perApp } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import { WriteConflict } from "@/lib/record/errors";
import { hasUnheard } from "./unheard";

/** For a context or a note: a place in the chain at which it had not been erased. */
const storedAt = perApp(() => new LRUCache<number, number>({ max: 10_000 }));

/** A command that read a context or a note just before it was erased would pass it on. It starts again instead. */
export async function requireTextUnerased(app: App, commit: Commit, seq: number): Promise<void> {
  const mayBeErased =
    (await hasUnheard(app, commit, ["run.erased"])) ||
    app.store.cache.hasHappenedSince(storedAt(app).get(seq) ?? seq, ["run.erased"]);
  if (!mayBeErased) return;
  if ((await commit.tx.content.count({ where: { seq } })) === 0) throw new WriteConflict();
  storedAt(app).set(seq, commit.startSeq);
}
