import type { EventType } from "@/lib/contract/events/catalogue";
import { type App, perApp } from "@/lib/http/app";

/** A task for a timer. It works when a server starts, and then makes no query until there is another such event. */
export function afterEvents(
  types: readonly EventType[],
  work: (app: App) => Promise<void>,
): (app: App) => Promise<void> {
  const progressOf = perApp((): { doneThrough?: number } => ({}));
  return async (app) => {
    const { cache, feed } = app.store;
    const progress = progressOf(app);
    if (progress.doneThrough !== undefined && !cache.hasHappenedSince(progress.doneThrough, types)) return;
    const through = feed.seq;
    await work(app);
    progress.doneThrough = through;
  };
}
