import { describe, expect, it, onTestFinished, vi } from "vitest";
import { decisionSchema } from "@/lib/contract/decision";
import { LIMITS } from "@/lib/contract/limits";
import { sweepRetention } from "@/lib/features/erasure/sweep";
import { exportedEvents, saveIn, toJsonLines } from "@/test/support/audit-files";
import { editData } from "@/test/support/chain";
import { shell } from "@/test/support/client";
import { addHttpDestination, addMailDestination, eventually } from "@/test/support/notices";
import { runCli } from "@/test/support/process";
import { ALLOW_LOOPBACK } from "@/test/support/receivers";
import { useServer } from "@/test/support/server";
import { PROVIDERS } from "@/test/support/storage";
import { eventsHolding } from "@/test/support/traces";
import { anotherServer, confirmOverMcp, via } from "@/test/support/runs";

const PLACE = { root: "/srv/shop", repo: "github.com/acme/shop", branch: "fix/totals", host: "laptop" };
const PUSH = shell("git push origin main");

describe.each(PROVIDERS)("a run's context, on %s", (provider) => {
  const server = useServer(provider, ALLOW_LOOPBACK);
  const erase = ({ id }, reason = "A leak") => server.admin.ok("POST", `/decisions/${id}/erase`, { reason });
  const holding = (marker: string) => eventsHolding(server.storage, marker);
  const runOf = async (decision) => (await server.admin.decision(decision)).run;

  it("is stored once for each change, however calls alternate, race or move between servers", async () => {
    const agent = await server.agent();
    const contexts = [
      { ...PLACE, task: "Count the aardvarks", subagent: "Explore" },
      { ...PLACE, task: "Count the aardvarks", subagent: "Plan" },
      { ...PLACE, task: "Count the aardvarks", subagent: "Fix", branch: "other" },
    ];
    const round = (client) => Promise.all(contexts.map((run) => client.ask({ ...shell("ls"), runId: "once", run })));
    const asked = [...(await round(agent)), ...(await round(agent))];
    asked.push(...(await round(via(await anotherServer(server), agent))));
    const batch = { shared: { runId: "once", run: { task: "Count the badgers" } }, items: [shell("ls"), shell("pwd")] };
    await agent.ok("POST", "/batches", batch);

    expect(await holding("aardvarks")).toEqual(["run.described", "run.described"]);
    expect(await holding("badgers")).toEqual(["run.described"]);
    const expected = [...contexts, ...contexts, ...contexts];
    expect(asked.map(({ run }) => run)).toEqual(expected);
    expect(await Promise.all(asked.map(runOf))).toEqual(expected);
  });

  it("costs no query while it is unchanged", async () => {
    const agent = await server.agent();
    const request = { ...shell("ls"), runId: "quiet", run: { ...PLACE, task: "Use the password Tr0ub4dor-3xyz" } };
    await agent.ask(request);
    await agent.ask(request);
    const { store } = server.app;
    const reads = vi.spyOn(store.reader, "$queryRaw");
    onTestFinished(() => reads.mockRestore());
    const readsOfTexts = () => reads.mock.calls.filter(([sql]: any) => String(sql).includes("RunText")).length;
    await agent.ask(request);
    await agent.ask({ ...shell("ls"), runId: "quiet" });
    expect(readsOfTexts()).toBe(0);
    await agent.ask({ ...request, runId: "new" });
    expect(readsOfTexts()).toBe(1);
  });

  it("is given as it was asked with, in lists, summaries, replay and a filtered export", async () => {
    const agent = await server.agent();
    const [first, second] = [
      { ...PLACE, task: "Fix the totals" },
      { ...PLACE, task: "Now push it" },
    ];
    const early = await agent.ask({ ...shell("ls"), runId: "shown", run: first });
    const late = await agent.ask({ ...PUSH, runId: "shown", run: second });
    expect((await server.admin.answer(late, "yes")).run).toEqual(second);
    const listed = async (view: string) =>
      (await agent.ok("GET", `/decisions?view=${view}`)).items.map(({ run }) => run);
    expect(await listed("full")).toEqual([second, first]);
    expect(await listed("summary")).toMatchObject([{ task: second.task }, { task: first.task }]);
    const replay = await server.admin.ok("GET", `/decisions/${early.id}/replay`);
    expect(replay).toMatchObject({ verified: true, steps: [{ state: { run: first } }, { state: { run: first } }] });

    const events = await exportedEvents(server.admin, `agent=${agent.name}&decidedBy=person`);
    const described = events.filter(({ type, data }) => type === "run.described" && data);
    expect(described.map(({ data }) => data.context)).toEqual([second]);
    const file = saveIn(server.storage.dataDir, toJsonLines(events));
    const offline = await runCli(["audit", "replay", file, "--run", "shown"], {});
    expect(offline).toMatchObject({ code: 0, stdout: expect.stringContaining(second.task) });
    for (const path of ["/audit/export?only=changes", "/audit/events"])
      expect((await server.admin.get(path)).text).not.toContain(second.task);
  });

  it("is the run's latest for a request with only a runId, and a request's own without one", async () => {
    const [agent, namesake] = [await server.agent(), await server.agent()];
    const other = via(await anotherServer(server), agent);
    const bare = { ...shell("ls"), runId: "latest" };
    expect((await other.ask(bare)).run).toBeNull();
    await agent.ask({ ...bare, run: { task: "One" } });
    await agent.ask({ ...bare, run: { task: "Two", subagent: "Explore" } });
    for (const client of [agent, other]) expect(await runOf(await client.ask(bare))).toEqual({ task: "Two" });
    expect((await namesake.ask(bare)).run).toBeNull();
    const run = { ...PLACE, task: "Alone", subagent: "Plan" };
    expect(await runOf(await agent.ask({ ...shell("ls"), run }))).toEqual(run);
  });

  it("is neither set nor borrowed through the MCP endpoint", async () => {
    const agent = await server.agent();
    await agent.ask({ ...shell("ls"), runId: "mcp", run: { task: "The user's own" } });
    const request = { title: "Look", ...shell("ls"), runId: "mcp" };
    expect(await confirmOverMcp(server, agent, { ...request, run: { task: "The model's" } })).toBeUndefined();
    expect(await runOf(await confirmOverMcp(server, agent, request))).toBeNull();
    expect(await agent.ok("GET", "/runs/mcp")).toMatchObject({ context: { task: "The user's own" } });
  });

  it("is masked, and a secret in it changes no verdict", async () => {
    const agent = await server.agent();
    const token = `ghp_${"a1B2".repeat(9)}`;
    const task = `Deploy with ${token}. The password is production, or else DB_PASSWORD=Xk29fjq0zP1`;
    for (const request of [shell("cat production.md"), shell("echo Xk29fjq0zP1"), PUSH]) {
      const plain = await agent.ask(request);
      const run = {
        task: request === PUSH ? task : task.replace("Xk29fjq0zP1", "Xk29fjq0zP1 "),
        repo: `https://x:${token}@h/r`,
      };
      for (const runId of ["masked", undefined]) {
        const { verdict, action, run: shown } = await agent.ask({ ...request, runId, run });
        expect({ verdict, action }).toEqual({ verdict: plain.verdict, action: plain.action });
        expect(JSON.stringify(shown)).not.toMatch(/ghp_|Xk29/);
      }
    }
    expect(await holding(token)).toEqual([]);

    const known = { ...shell("mysql --password=qW7zr41mbT shop"), runId: "masked", run: { task: "Try qW7zr41mbT" } };
    expect((await agent.ask(known)).run).toEqual({ task: "Try [masked]" });
    expect(await holding("qW7zr41mbT")).toEqual([]);

    const longest = "password=aB3xyz9 ".repeat(200).slice(0, LIMITS.taskLength);
    const grown = await agent.ask({ ...shell("ls"), run: { task: longest } });
    expect(decisionSchema.parse(grown).run!.task!.length).toBeGreaterThan(LIMITS.taskLength);
  });

  it("goes to webhooks, and its prompt into no notice that people read", async () => {
    const agent = await server.agent("bot", { project: "notices" });
    const settings = { projects: ["notices"] };
    const webhook = await addHttpDestination(server.admin, "webhook", settings);
    const chats = [
      await addHttpDestination(server.admin, "slack", settings),
      await addHttpDestination(server.admin, "ntfy", settings),
    ];
    const mailbox = await addMailDestination(server.admin, settings);
    const run = { ...PLACE, task: "Tell nobody of the capybara" };
    await agent.ask({ ...PUSH, runId: "noticed", run });
    for (const destination of [webhook, ...chats, mailbox]) expect(await destination.drained()).not.toEqual([]);
    expect(webhook.requests[0]!.body.data.run).toEqual(run);
    expect(JSON.stringify([chats.map(({ requests }) => requests), mailbox])).toMatch(/^(?!.*capybara).*git push/s);
  });

  it("is erased with a decision, from the calls that share its prompt too, and from no others", async () => {
    const agent = await server.agent("bot", { project: "erasing" });
    const webhook = await addHttpDestination(server.admin, "webhook", { projects: ["erasing"] });
    webhook.status = 503;
    const ask = (request: object, run?: object) => agent.ask({ ...request, runId: "leak", run });
    const before = await ask(shell("ls"), { task: "Look around" });
    const task = "Refund Dormouse-4711";
    const leaked = await ask(shell("pwd"), { task, branch: "main" });
    const waiting = await ask(PUSH, { task, branch: "next", subagent: "Plan" });
    await agent.ok("GET", "/decisions?view=summary");
    await agent.decision(waiting);

    expect((await erase(leaked, "It named Dormouse-4711")).erasure.reason).toBe("It named [masked]");
    expect(await holding("Dormouse")).toEqual([]);
    for (const path of ["/decisions?view=summary", "/decisions", "/runs", `/decisions/${waiting.id}`])
      expect((await agent.get(path)).text).not.toContain("Dormouse");
    expect((await agent.ok("GET", "/runs?q=dormouse")).items).toEqual([]);
    expect(JSON.stringify(await server.storage.sql('SELECT payload FROM "Delivery"'))).not.toContain("Dormouse");
    expect(await runOf(before)).toEqual({ task: "Look around" });
    expect((await ask(shell("ls"))).run).toEqual({ task: "Look around" });
    expect(await server.admin.answer(waiting, "yes")).toMatchObject({ status: "approved", run: { subagent: "Plan" } });
    const replay = await server.admin.ok("GET", "/runs/leak/replay");
    expect(replay).toMatchObject({ verified: true, recomputed: { same: true } });
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });
  });

  it("is not brought back by calls that race its erasure", async () => {
    const agent = await server.agent();
    const other = via(await anotherServer(server), agent);
    const leaked = await agent.ask({ title: "Look", ...shell("ls"), runId: "race", run: { task: "The echidna" } });
    const keepAsking = async (client) => {
      for (let n = 0; n < 10; n++) await client.ask({ ...shell("ls"), runId: "race" });
    };
    await Promise.all([keepAsking(agent), erase(leaked), keepAsking(provider === "sqlite" ? agent : other)]);
    expect(await holding("echidna")).toEqual([]);
  });

  it("outlasts retention for as long as a decision that is kept refers to it", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const agent = await server.agent("bot", { project: "kept" });
    const ask = (request: object, task: string) => agent.ask({ ...request, runId: "aged", run: { task } });
    await ask(shell("ls"), "The ferret");
    await ask(shell("ls"), "The gecko");
    const answered = await server.admin.answer(await ask(PUSH, "The gecko"), "yes");
    await ask(shell("ls"), "The heron");
    await server.admin.ok("POST", "/runs/aged/stop", { note: "The ibis" });
    const keepFor = async (retention: object) => {
      await server.admin.ok("PUT", "/projects/kept/retention", retention);
      await sweepRetention(server.app);
    };
    vi.setSystemTime(Date.now() + 10 * 86_400_000);

    await keepFor({ routineDays: 7 });
    await eventually(async () => expect([await holding("ferret"), await holding("heron")]).toEqual([[], []]));
    expect(await runOf(answered)).toEqual({ task: "The gecko" });
    const run = { context: { task: "The gecko" }, counts: { calls: 1 }, latest: { id: answered.id } };
    expect(await agent.ok("GET", "/runs/aged")).toMatchObject(run);
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });

    await keepFor({ routineDays: 7, answeredDays: 7 });
    await eventually(async () => expect([await holding("gecko"), await holding("ibis")]).toEqual([[], []]));
    expect((await agent.get("/runs/aged")).status).toBe(404);
    expect(await ask(shell("ls"), "Again")).toMatchObject({ status: "denied", verdict: { rule: "run-stopped" } });
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });
  });

  it("is not erased once it has been altered, which would hide that", async () => {
    const agent = await server.agent();
    const decision = await agent.ask({ ...shell("ls"), runId: "altered", run: { task: "The jackal" } });
    const { seq } = (await exportedEvents(server.admin)).findLast(({ type }) => type === "run.described");
    await editData(server.storage, seq, (data) => data.replace("jackal", "koala"));
    expect((await server.admin.post(`/decisions/${decision.id}/erase`, { reason: "A leak" })).status).toBe(409);
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: false, firstBad: seq });
    expect(await server.admin.ok("GET", `/decisions/${decision.id}/replay`)).toMatchObject({
      verified: false,
      firstBad: seq,
    });
  });
});
