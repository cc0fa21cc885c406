// `npm run migration -- NAME` writes, for each database, the SQL from the committed models to the edited ones.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import { PROVIDERS } from "./prisma-schema.js";
import { diffSchemas, side } from "./schema-diff.js";

const name = process.argv[2];
if (!name) throw new Error("Usage: npm run migration -- NAME");
const committedModels = execFileSync("git", ["show", "HEAD:prisma/models.prisma"], { encoding: "utf8" });

for (const provider of PROVIDERS) {
  const folder = `prisma/migrations/${provider}`;
  mkdirSync(folder, { recursive: true });
  const count = readdirSync(folder).length;
  // Two sets of models are compared, so the adapter is never queried.
  const sql = await diffSchemas(
    new PrismaBetterSqlite3({ url: ":memory:" }),
    side("schemaDatamodel", provider, count === 0 ? "" : committedModels),
    side("schemaDatamodel", provider),
  );
  if (sql === "") throw new Error("prisma/models.prisma has no uncommitted change.");
  writeFileSync(`${folder}/${String(count + 1).padStart(4, "0")}_${name}.sql`, sql);
}
await import("./generate-clients.js");
