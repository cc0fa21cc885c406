import { secondsAfter } from "@/lib/core/time";
import type { App } from "@/lib/http/app";
import { waitersOf } from "./waiters";

const STALE_AFTER_SECONDS = 30;

/** Tells the other servers, in one row, which agents wait on this one, and learns of theirs. */
export async function sharePresence(app: App, serverId: string): Promise<void> {
  const { store } = app;
  const waiters = waitersOf(app);
  const at = new Date().toISOString();
  const oldest = secondsAfter(at, -STALE_AFTER_SECONDS);
  const attended = waiters.attended();
  if (store.provider === "sqlite") return;
  const rows = await store.reader.presence.findMany({ where: { at: { gt: oldest } } });
  const others = rows.filter((row) => row.serverId !== serverId);
  waiters.elsewhere = new Set(others.flatMap(({ decisionIds }): string[] => JSON.parse(decisionIds)));
  if (attended.length === 0 && others.length === rows.length) return;
  await store.write(async ({ tx }) => {
    await tx.presence.deleteMany({ where: { OR: [{ serverId }, { at: { lte: oldest } }] } });
    if (attended.length > 0)
      await tx.presence.createMany({ data: { serverId, at, decisionIds: JSON.stringify(attended) } });
  });
}
