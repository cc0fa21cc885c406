import { join } from "node:path";
import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import { PrismaPg } from "@prisma/adapter-pg";
import { expect, it, onTestFinished } from "vitest";
import { readStorage } from "@/lib/server/config";
import { openStore } from "@/lib/store/store";
import { diffSchemas, side } from "@/scripts/schema-diff.js";
import { createStorage, PROVIDERS } from "./support/storage";

it.each(PROVIDERS)("the %s migrations build exactly what the models describe", async (provider) => {
  const storage = await createStorage(provider);
  onTestFinished(storage.remove);
  await (await openStore(readStorage(storage.env).database)).close();
  await storage.sql("DROP TABLE _migrations");
  const adapter =
    provider === "sqlite"
      ? new PrismaBetterSqlite3({ url: join(storage.dataDir, "sayso.db") })
      : new PrismaPg({ connectionString: storage.env.SAYSO_DATABASE_URL });
  const missingSql = () => diffSchemas(adapter, side("schemaDatasource", provider), side("schemaDatamodel", provider));

  expect(await missingSql()).toBe("");
  await storage.sql('DROP INDEX "Decision_status_seq_idx"');
  expect(await missingSql()).toContain("CREATE INDEX");
});
