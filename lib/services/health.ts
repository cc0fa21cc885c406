import { statfs } from "node:fs/promises";
import type { Health } from "@/lib/contract/health";
import { version } from "@/package.json";
import type { App } from "./app";

const LOW_DISK_BYTES = 1024 ** 3;

export async function checkHealth({ config, store }: App): Promise<Health> {
  await store.reader.chainHead.findUniqueOrThrow({ where: { id: 1 } });
  const disk = store.provider === "sqlite" ? await statfs(config.dataDir) : null;
  const isLow = disk !== null && disk.bavail * disk.bsize < LOW_DISK_BYTES;
  return {
    status: "ok",
    version,
    database: store.provider,
    warnings: isLow ? ["The data folder's disk has less than 1 GiB free."] : [],
  };
}
