import { execFileSync } from "node:child_process";
import { findPostgresql, startCluster } from "./postgresql";

export default async function setUp() {
  execFileSync(process.execPath, ["scripts/build.js", "cli"], { stdio: "inherit" });
  if (process.env.SAYSO_TEST_DATABASE_URL) return;
  if (!findPostgresql()) {
    if (process.env.SAYSO_TEST_REQUIRE_POSTGRESQL) throw new Error("PostgreSQL is required, and was not found.");
    console.warn(
      "PostgreSQL was not found, so these tests run on SQLite alone. SAYSO_TEST_DATABASE_URL names a server.",
    );
    return;
  }
  const cluster = await startCluster();
  process.env.SAYSO_TEST_DATABASE_URL = cluster.url;
  return cluster.remove;
}
