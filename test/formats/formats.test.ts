import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { describe, expect, it, onTestFinished } from "vitest";
import { listWarnings } from "@/lib/features/operations/health";
import { PASSWORD, shell } from "../support/client";
import { runCli } from "../support/process";
import { TestServer } from "../support/server";
import { createStorage, PROVIDERS } from "../support/storage";
import { FIXTURE_SETTINGS, FIXTURES } from "./settings";
import { loadFixture } from "./stored-record";

const CASES = readdirSync(FIXTURES).flatMap((format) => PROVIDERS.map((provider) => [format, provider]));

describe.each(CASES)("what %s stored on %s", (format, provider) => {
  const file = (name) => join(FIXTURES, format, provider, name);
  const read = (name) => readFileSync(file(name), "utf8");

  it("opens whole, replays, and carries on", async () => {
    const storage = await createStorage(provider);
    await loadFixture(storage, format);
    const server = await new TestServer().start(storage, FIXTURE_SETTINGS);
    onTestFinished(() => server.running.stop().then(storage.remove));
    const admin = await server.person("admin");
    expect(await listWarnings(server.app)).toEqual([]);

    const stored = JSON.parse(read("decisions.json")).items.map(({ agentWaiting: _, ...decision }) => decision);
    expect((await admin.get("/decisions")).body.items).toMatchObject(stored);
    expect((await admin.get("/audit/export")).text.startsWith(read("export.jsonl"))).toBe(true);
    for (const decision of stored) {
      const { verified, steps } = await admin.ok("GET", `/decisions/${decision.id}/replay`);
      expect([verified, steps.at(-1).state]).toMatchObject([true, decision]);
    }

    const { cards } = await admin.ok("GET", "/dashboard");
    expect(cards.count).toBe(stored.filter(({ result }) => result?.decidedBy[0]?.kind !== "rule").length);
    const kinds = await storage.sql(`SELECT "count" FROM "DailySum" WHERE "kind" = 'kind' AND "key" LIKE '%approved%'`);
    expect(kinds).toMatchObject([{ count: 1 }, { count: 1 }]);

    const runIds = stored.flatMap(({ runId }) => runId ?? []);
    const runs = (await admin.ok("GET", "/runs")).items;
    expect(runs.map(({ runId }) => runId)).toEqual([...new Set(runIds)]);
    expect(runs[0].counts.calls).toBe(runIds.filter((runId) => runId === runs[0].runId).length);

    const open = stored.find(({ status }) => status === "pending");
    expect((await admin.answer(await admin.answer(open, "1"), "yes")).status).toBe("approved");
    expect((await (await server.agent("release-bot")).ask(shell("terraform destroy x"))).status).toBe("denied");
    expect(
      (await server.anonymous.post("/sign-in", { email: "approver@example.com", password: PASSWORD })).status,
    ).toBe(200);
    expect((await admin.get("/audit/verify")).body).toMatchObject({ ok: true });
  });

  it("verifies and replays offline from its export", async () => {
    const proof = ["--checkpoint", file("checkpoint.json"), "--key", file("keys.json")];
    expect(await runCli(["audit", "verify", file("export.jsonl"), ...proof], {})).toMatchObject({ code: 0 });
    expect(await runCli(["audit", "replay", file("export.jsonl")], {})).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("Still open"),
    });
  });
});

it.runIf(PROVIDERS.includes("postgresql"))("keeps what an older server commits during the upgrade", async () => {
  const storage = await createStorage("postgresql");
  await storage.sql(readFileSync(join(FIXTURES, "format-1/postgresql/dump.sql"), "utf8"));
  const older = new pg.Client(storage.env.SAYSO_DATABASE_URL);
  await older.connect();
  await older.query(`BEGIN; UPDATE "ChainHead" SET "seq" = "seq"; UPDATE "Decision" SET "risk" = "risk";
    UPDATE "Event" SET "data" = replace("data", 'Still open', 'Just changed')`);

  const starting = new TestServer().start(storage, FIXTURE_SETTINGS);
  const blocked = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
  await expect.poll(() => storage.sql(blocked), { timeout: 30_000 }).toHaveLength(1);
  await older.query("COMMIT");
  await older.end();

  const server = await starting;
  onTestFinished(() => server.running.stop().then(storage.remove));
  const { items } = await (await server.person("admin")).ok("GET", "/decisions?status=pending");
  expect(items).toMatchObject([{ title: "Just changed" }]);
});
