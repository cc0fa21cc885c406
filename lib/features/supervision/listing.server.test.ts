import { describe, expect, it, onTestFinished, vi } from "vitest";
import { runPageSchema } from "@/lib/contract/runs";
import { rebuildRecord } from "@/lib/server/rebuild";
import { shell } from "@/test/support/client";
import { useServer } from "@/test/support/server";
import { PROVIDERS } from "@/test/support/storage";

const LS = shell("ls");
const PUSH = shell("git push origin main");

describe.each(PROVIDERS)("the list of runs, on %s", (provider) => {
  const server = useServer(provider);
  const idsOf = async (client, query = "") =>
    (await client.ok("GET", `/runs?${query}`)).items.map(({ runId }) => runId);

  it("gives each run's context, counts, latest call and longest waits", async () => {
    const agent = await server.agent();
    const context = { task: "Fix the totals", repo: "github.com/acme/shop", branch: "fix/totals", host: "laptop" };
    const ask = (request: object) => agent.ask({ ...request, runId: "counted", run: { ...context, subagent: "Plan" } });
    await agent.ok("POST", `/decisions/${(await ask(LS)).id}/outcome`, { status: "failed" });
    await server.admin.answer(await ask(PUSH), "no");
    await server.admin.answer(await ask(PUSH), "yes");
    const waiting = [];
    for (let n = 0; n < 4; n++) waiting.push(await ask(shell(`git push origin b${n}`)));
    const latest = await ask(shell("pwd"));
    await agent.ask(LS);

    const { items } = runPageSchema.parse(await agent.ok("GET", "/runs"));
    expect(items).toMatchObject([
      {
        runId: "counted",
        agent: agent.name,
        project: "default",
        state: "waiting",
        counts: { calls: 8, asked: 6, waiting: 4, denied: 1, failed: 1 },
        lastActiveAt: latest.createdAt,
        latest: { id: latest.id, title: "pwd" },
        waiting: waiting.slice(0, 3).map(({ id }) => ({ id })),
      },
    ]);
    expect(items[0]!.context).toEqual(context);
    expect(await agent.ok("GET", "/runs/counted")).toEqual(items[0]);
  });

  it("pages by the latest call, and filters by state and by any context that a run has had", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const agent = await server.agent("lister", { project: "paged" });
    await agent.ask({ ...LS, runId: "working", run: { task: "Größe of 100% of ORDERS", repo: "acme/lab" } });
    for (const runId of ["idle", "paused", "stopped"]) await agent.ask({ ...LS, runId });
    await agent.ask({ ...PUSH, runId: "is_waiting", run: { branch: "fix/tax_rate" } });
    await server.admin.ok("POST", "/runs/paused/pause");
    await server.admin.ok("POST", "/runs/stopped/stop");
    vi.setSystemTime(Date.now() + 600_000);
    await agent.ask({ ...LS, runId: "working", run: { task: "Thanks" } });

    const pages = [];
    for (let cursor = ""; cursor !== null;) {
      const page = await server.admin.ok("GET", `/runs?project=paged&limit=2&cursor=${cursor}`);
      pages.push(page.items.map(({ runId }) => runId));
      cursor = page.nextCursor;
    }
    expect(pages).toEqual([["working", "is_waiting"], ["stopped", "paused"], ["idle"]]);
    for (const state of ["working", "idle", "paused", "stopped"])
      expect(await idsOf(agent, `state=${state}`)).toEqual([state]);
    expect(await idsOf(server.admin, "agent=Lister&state=+Waiting")).toEqual(["is_waiting"]);
    const search = (q: string) => idsOf(agent, `q=${encodeURIComponent(q)}`);
    for (const q of ["größe of 100%", "orders", "ACME/lab", "thanks"]) expect(await search(q)).toEqual(["working"]);
    for (const q of ["tax_rate", "is_wait"]) expect(await search(q)).toEqual(["is_waiting"]);
    for (const q of ["%orders", "t_anks", "' OR 1=1 --"]) expect(await search(q)).toEqual([]);
  });

  it("shows an agent its own runs, an approver those of their projects, and tells namesakes apart", async () => {
    const [a, b] = [await server.agent("twin", { project: "one" }), await server.agent("twin", { project: "two" })];
    const approver = await server.person("approver", { projects: ["two"] });
    await a.ask({ ...LS, runId: "only-a" });
    for (const agent of [a, b, b]) await agent.ask({ ...LS, runId: "same" });
    expect([await idsOf(a), await idsOf(b), await idsOf(approver)]).toEqual([["same", "only-a"], ["same"], ["same"]]);
    for (const viewer of [b, approver]) {
      expect((await viewer.get("/runs/only-a")).status).toBe(404);
      expect(await viewer.ok("GET", "/runs/same")).toMatchObject({ project: "two", counts: { calls: 2 } });
    }
    const refusal = { code: "conflict", availableOptions: ["agent=twin&project=two", "agent=twin&project=one"] };
    expect((await server.admin.post("/runs/same/stop")).body).toMatchObject(refusal);
    await server.admin.ok("POST", "/runs/same/stop?project=one");
    expect([(await a.ask({ ...LS, runId: "same" })).status, (await b.ask({ ...LS, runId: "same" })).status]).toEqual([
      "denied",
      "approved",
    ]);
  });

  it("takes any text for a runId", async () => {
    const agent = await server.agent();
    for (const runId of ["a/b/replay", "100% ?#&+", "%2F", "erased:0", "日本語 😀", "__proto__", ".."]) {
      await agent.ask({ ...LS, runId });
      const [path, query] = runId === ".." ? ["-", "?id=.."] : [encodeURIComponent(runId), ""];
      const run = await server.admin.ok("POST", `/runs/${path}/pause${query}`);
      expect([run.runId, run.state, new URL(run.url).searchParams.get("id")]).toEqual([runId, "paused", runId]);
    }
  });

  it.each([
    ["Run", `UPDATE "Run" SET "waiting" = 9 WHERE "runId" = 'checked'`],
    ["Run", `UPDATE "Run" SET "runId" = 'zzz' WHERE "runId" = 'checked'`],
    ["Run", `DELETE FROM "Run"`],
    ["RunText", `UPDATE "RunText" SET "searchText" = 'other'`],
    ["RunText", `DELETE FROM "RunText"`],
    ["RunText", `INSERT INTO "RunText" VALUES (99999999, 'checked', 'agt_0', 'stray')`],
    ["RunHold", `UPDATE "RunHold" SET "state" = 'resumed'`],
    ["RunHold", `DELETE FROM "RunHold"`],
  ])("names a %s row that is wrong, and rebuilds it: %s", async (table, sql) => {
    const agent = await server.agent();
    await agent.ask({ ...LS, runId: "checked", run: { task: "Check" } });
    await server.admin.ok("POST", `/runs/checked/stop?agent=${agent.name}`, { note: "Checked" });
    const listed = await server.admin.ok("GET", "/runs?q=check");
    await server.storage.sql(sql);
    const fault = { ok: false, reason: expect.stringContaining(`The ${table} row`) };
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject(fault);
    await rebuildRecord(server.app.store, () => {});
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });
    expect(await server.admin.ok("GET", "/runs?q=check")).toEqual(listed);
  });
});
