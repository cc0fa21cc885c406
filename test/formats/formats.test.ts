import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { listWarnings } from "@/lib/features/operations/health";
import { ApiClient, PASSWORD, shell } from "../support/client";
import { runCli } from "../support/process";
import { TestServer } from "../support/server";
import { createStorage, PROVIDERS } from "../support/storage";
import { FIXTURE_SETTINGS, FIXTURES } from "./settings";
import { loadFixture } from "./stored-record";

const FORMATS = readdirSync(FIXTURES);
/** These hold decisions alone. The later ones hold every type of event, and settings that are in force. */
const EARLY_FORMATS = ["format-1", "format-2"];

describe.each(FORMATS.flatMap((format) => PROVIDERS.map((provider) => [format, provider])))(
  "what %s stored on %s",
  (format, provider) => {
    const file = (name) => join(FIXTURES, format, provider, name);
    const read = (name) => readFileSync(file(name), "utf8");
    const stored = JSON.parse(read("decisions.json")).items.map(({ agentWaiting: _, ...decision }) => decision);

    /** Opens it just after it was written, before a deadline, an expiry or retention has changed anything. */
    async function open(): Promise<TestServer> {
      const lastEvent = JSON.parse(read("export.jsonl").trimEnd().split("\n").at(-1)!);
      vi.useFakeTimers({ toFake: ["Date"], now: Date.parse(lastEvent.at) + 10_000, shouldAdvanceTime: true });
      onTestFinished(() => void vi.useRealTimers());
      const storage = await createStorage(provider);
      await loadFixture(storage, format);
      const server = await new TestServer().start(storage, FIXTURE_SETTINGS);
      onTestFinished(() => server.running.stop().then(storage.remove));
      return server;
    }

    it("opens whole, replays, and carries on", async () => {
      const server = await open();
      const admin = await server.person("admin", { name: "Newcomer" });
      expect(await listWarnings(server.app)).toEqual([]);

      expect((await admin.get("/decisions?limit=1000")).body.items).toMatchObject(stored);
      expect((await admin.get("/audit/export")).text.startsWith(read("export.jsonl"))).toBe(true);
      for (const decision of stored) {
        const { verified, steps } = await admin.ok("GET", `/decisions/${decision.id}/replay`);
        expect([verified, steps.at(-1).state]).toMatchObject([true, decision]);
      }

      const waiting = stored.find(({ title }) => title === "Still open");
      expect((await admin.answer(await admin.answer(waiting, "1"), "yes")).status).toBe("approved");
      expect((await (await server.agent("release-bot")).ask(shell("terraform destroy x"))).status).toBe("denied");
      expect(
        (await server.anonymous.post("/sign-in", { email: "approver@example.com", password: PASSWORD })).status,
      ).toBe(200);
      expect((await admin.get("/audit/verify")).body).toMatchObject({ ok: true });
    });

    it.runIf(EARLY_FORMATS.includes(format))("gains the sums and the runs that it did not keep", async () => {
      const server = await open();
      const admin = await server.person("admin", { name: "Newcomer" });
      const { cards } = await admin.ok("GET", "/dashboard");
      expect(cards.count).toBe(stored.filter(({ result }) => result?.decidedBy[0]?.kind !== "rule").length);
      const kinds = await server.storage.sql(
        `SELECT "count" FROM "DailySum" WHERE "kind" = 'kind' AND "key" LIKE '%approved%'`,
      );
      expect(kinds).toMatchObject([{ count: 1 }, { count: 1 }]);

      const runIds = stored.flatMap(({ runId }) => runId ?? []);
      const runs = (await admin.ok("GET", "/runs")).items;
      expect(runs.map(({ runId }) => runId)).toEqual([...new Set(runIds)]);
      expect(runs[0].counts.calls).toBe(runIds.filter((runId) => runId === runs[0].runId).length);
    });

    it.skipIf(EARLY_FORMATS.includes(format))("keeps its keys, settings, scopes and approvals in force", async () => {
      const server = await open();
      const { adminKey, agentKey, scoped, halfSigned, unclaimed, replies } = JSON.parse(read("in-force.json"));
      const [admin, agent] = [new ApiClient(server.url, adminKey), new ApiClient(server.url, agentKey)];
      for (const [path, reply] of Object.entries(replies))
        expect(await admin.ok("GET", path), path).toMatchObject(reply);

      expect((await agent.ask(scoped)).status).toBe("approved");
      const second = await server.person("admin", { name: "Newcomer" });
      expect((await second.answer(await second.decision({ id: halfSigned }), "yes")).status).toBe("approved");
      const { action } = await agent.decision({ id: unclaimed });
      const claim = async () => (await agent.post(`/decisions/${unclaimed}/claim`, { action })).status;
      expect([await claim(), await claim()]).toEqual([200, 409]);
    });

    it("verifies and replays offline from its export", async () => {
      const proof = ["--checkpoint", file("checkpoint.json"), "--key", file("keys.json")];
      expect(await runCli(["audit", "verify", file("export.jsonl"), ...proof], {})).toMatchObject({ code: 0 });
      expect(await runCli(["audit", "replay", file("export.jsonl")], {})).toMatchObject({
        code: 0,
        stdout: expect.stringContaining("Still open"),
      });
    });
  },
);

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
