import { randomBytes } from "node:crypto";
import { statfs } from "node:fs/promises";
import type { Health, Restore } from "@/lib/contract/health";
import { Refusal } from "@/lib/core/refusal";
import type { Store } from "@/lib/record/store";
import { version } from "@/package.json";
import type { App } from "@/lib/http/app";
import { unreviewedRestore } from "@/lib/features/restores/restores";
import { recordStatus } from "@/lib/features/audit/verify-record";
import { SECRET_WARNINGS, secretStanding } from "@/lib/features/secret/standing";

const LOW_DISK_BYTES = 1024 ** 3;
/** About what the largest request writes. */
const FULL_DISK_BYTES = 16 * 1024 ** 2;
const RETRY_WRITING_MS = 5000;

function diskIsFull(): Refusal {
  return new Refusal("storage_unavailable", "The database cannot be written to: its disk is full or read-only.");
}

function describeRestore({ at, backupEndsAt }: Restore): string {
  return (
    `Sayso was restored at ${at} from a backup that ends at ${backupEndsAt}. Keys revoked since then work again. ` +
    "An admin must review keys, people and policy, and then dismiss the notice in the pages."
  );
}

/** What an admin must see to. Printed at the start, and part of health. */
export async function listWarnings(app: App): Promise<string[]> {
  const [restore, secret] = [await unreviewedRestore(app.store), await secretStanding(app)];
  return [
    restore && describeRestore(restore),
    secret !== "right" && SECRET_WARNINGS[secret],
    recordStatus(app).lastVerification?.ok === false && "The record does not verify. The Audit page says where.",
  ].filter((warning) => typeof warning === "string");
}

/** A balancer sends an unhealthy server no work, so only a write of its own can show that there is room again. */
async function requireWritable(store: Store): Promise<void> {
  const failedAt = store.diskFailedAt();
  if (failedAt === null) return;
  if (performance.now() - failedAt < RETRY_WRITING_MS) throw diskIsFull();
  await store.write(async (commit) => {
    const { tx } = commit;
    const where = { serverId: "health" };
    await tx.presence.create({ data: { ...where, at: "", decisionIds: randomBytes(32_768).toString("hex") } });
    await tx.presence.delete({ where });
    commit.provesDisk = true;
  });
}

export async function checkHealth(app: App): Promise<Health> {
  const { config, store } = app;
  await store.feed.catchUp();
  const disk = store.provider === "sqlite" ? await statfs(config.dataDir) : null;
  // Some network and virtual file systems report no size at all.
  const free = disk === null || disk.blocks === 0 ? Infinity : disk.bavail * disk.bsize;
  if (free < FULL_DISK_BYTES) throw diskIsFull();
  await requireWritable(store);
  const lowDisk = free < LOW_DISK_BYTES ? ["The data folder's disk has less than 1 GiB free."] : [];
  return { status: "ok", version, database: store.provider, warnings: [...lowDisk, ...(await listWarnings(app))] };
}
