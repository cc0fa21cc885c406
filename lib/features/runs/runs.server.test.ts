import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { describe, expect, it, onTestFinished } from "vitest";
import { exportedEvents, saveIn, toJsonLines } from "@/test/support/audit-files";
import { ApiClient, shell } from "@/test/support/client";
import { runCli, ServerProcess } from "@/test/support/process";
import { TestServer, useServer } from "@/test/support/server";
import { PROVIDERS } from "@/test/support/storage";
import { eventsHolding } from "@/test/support/traces";

const SHOP = "/srv/shop";
const HARMLESS = "print(1 + 1)\n";

const write = (name: string, content: string) => ({
  action: { tool: "Write", input: { file_path: `${SHOP}/${name}`, content }, cwd: SHOP },
});

describe.each(PROVIDERS)("a run's history, on %s", (provider) => {
  const server = useServer(provider);
  const erase = ({ id }: { id: string }) => server.admin.ok("POST", `/decisions/${id}/erase`, { reason: "A leak" });

  function runOf(agent: ApiClient, runId = "run") {
    const ask = (request: object) => agent.ask({ ...request, runId });
    return {
      ask,
      /** Asks for what is routine, and reports that it succeeded. */
      async did(request: object) {
        const { id } = await ask(request);
        return agent.ok("POST", `/decisions/${id}/outcome`, { status: "succeeded" });
      },
      passes: async (command: string, cwd?: string) => (await ask(shell(command, cwd))).status === "approved",
    };
  }

  /** It has none of the first one's memory, as after a restart. */
  async function anotherServer(): Promise<TestServer> {
    const other = await new TestServer().start(server.storage);
    onTestFinished(() => other.running.stop());
    return other;
  }

  it("passes a harmless script, shows a harmful one, and replays both from the record alone", async () => {
    const agent = await server.agent();
    const run = runOf(agent, "replayed");
    await run.did(write("sum.py", HARMLESS));
    await run.did(write("ship.sh", "git push origin main\n"));
    const harmless = await run.did(shell("python ../sum.py", `${SHOP}/web`));
    const harmful = await run.ask(shell("sh ship.sh"));
    expect(harmful).toMatchObject({
      status: "pending",
      verdict: { findings: expect.arrayContaining([expect.objectContaining({ code: "pushes-branch" })]) },
      scripts: [{ path: `${SHOP}/ship.sh`, text: "git push origin main\n", isCertain: true }],
    });
    for (const { id } of [harmless, harmful]) {
      const replay = await server.admin.ok("GET", `/decisions/${id}/replay`);
      expect(replay).toMatchObject({ verified: true, recomputed: { same: true } });
    }
    const file = saveIn(server.storage.dataDir, toJsonLines(await exportedEvents(server.admin)));
    expect(await runCli(["audit", "replay", file], {})).toMatchObject({ code: 0 });
  });

  it("belongs to one run of one agent, and lowers nothing in a batch", async () => {
    const agent = await server.agent();
    await runOf(agent).did(write("sum.py", HARMLESS));
    expect(await runOf(agent, "other").passes("python sum.py")).toBe(false);
    expect(await runOf(await server.agent()).passes("python sum.py")).toBe(false);
    const batch = await agent.ok("POST", "/batches", { shared: { runId: "run" }, items: [shell("python sum.py")] });
    expect(batch.decisions).toMatchObject([{ status: "pending" }]);
    expect(await runOf(agent).passes("python sum.py")).toBe(true);
  });

  it("is neither used nor added to through the MCP endpoint, whose changes still count", async () => {
    const agent = await server.agent();
    const client = new Client({ name: "test", version: "1" });
    const requestInit = { headers: { authorization: `Bearer ${agent.key}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL("/api/mcp", server.url), { requestInit }));
    onTestFinished(() => client.close());
    const confirm = async (request: object): Promise<any> => {
      const input = { title: "Look", runId: "run", waitSeconds: 0.01, ...request };
      return (await client.callTool({ name: "confirm", arguments: input })).structuredContent;
    };
    const run = runOf(agent);

    await confirm(shell("ls", "/srv/blog"));
    await run.did(write("sum.py", HARMLESS));
    expect(await confirm(shell(`python ${SHOP}/sum.py`))).toMatchObject({ status: "pending" });
    expect(await run.passes("python sum.py")).toBe(true);
    const { id } = await confirm(shell("echo 'print(1)' > /tmp/a.py"));
    expect(await agent.ok("POST", `/decisions/${id}/outcome`, { status: "succeeded" })).toMatchObject({ runId: "run" });
    expect([await run.passes("python /tmp/a.py"), await run.passes("python sum.py")]).toEqual([false, false]);
  });

  it("knows its own server and page on any server, but not in a batch, and forgets them with an erasure", async () => {
    const agent = await server.agent();
    const run = runOf(agent);
    const browser = (name: string, input: object) => ({ action: { tool: `mcp__playwright__browser_${name}`, input } });
    const [click, post] = [browser("click", { ref: "e1" }), "curl -d a=1 localhost:3000/cart"];
    const start = await run.did(shell("npm run dev &"));
    await run.did(browser("navigate", { url: "http://localhost:3000/" }));
    const clicked = await runOf(new ApiClient((await anotherServer()).url, agent.key)).did(click);
    expect(await server.admin.ok("GET", `/decisions/${clicked.id}/replay`)).toMatchObject({
      recomputed: { same: true },
    });
    expect([await run.passes(post), await runOf(agent, "other").passes(post)]).toEqual([true, false]);
    const batch = await agent.ok("POST", "/batches", { shared: { runId: "run" }, items: [shell(post), click] });
    expect(batch.decisions).toMatchObject([{ status: "pending" }, { status: "pending" }]);

    await erase(start);
    expect(await server.admin.decision(clicked)).toMatchObject({ erased: true });
    expect([await run.passes(post), (await run.ask(click)).status]).toEqual([false, "pending"]);
  });

  it("refuses the claim of a card whose script has changed, on any server", async () => {
    const agent = await server.agent();
    const run = runOf(agent);
    const claim = (client: ApiClient, { id }: { id: string }) =>
      client.post(`/decisions/${id}/claim`, shell("sh ship.sh"));
    await run.did(write("ship.sh", "git push\n"));
    const outdated = await run.ask(shell("sh ship.sh"));
    await run.did(write("ship.sh", "git push --tags\n"));
    const current = await run.ask(shell("sh ship.sh"));
    for (const card of [outdated, current]) await server.admin.answer(card, "yes");
    const elsewhere = new ApiClient((await anotherServer()).url, agent.key);
    for (const client of [agent, elsewhere]) expect((await claim(client, outdated)).body.code).toBe("not_approved");
    expect((await claim(elsewhere, current)).status).toBe(200);
  });

  it("is the same on a server that starts later, and follows what either is told", async () => {
    const agent = await server.agent();
    const here = runOf(agent);
    await here.did(write("sum.py", HARMLESS));
    await here.did(shell("mkdir probe"));
    const there = runOf(new ApiClient((await anotherServer()).url, agent.key));
    expect(await there.passes("python ../sum.py", `${SHOP}/web`)).toBe(true);
    for (const [one, other] of [
      [here, there],
      [there, here],
    ]) {
      await one.did(shell("sed -i s/a/b/ sum.py"));
      expect(await other.passes("python sum.py")).toBe(false);
      await one.did(write("sum.py", HARMLESS));
      expect(await other.passes("python sum.py")).toBe(true);
    }
    await there.did(shell("mv src probe/"));
    expect(await here.passes("rm -rf probe")).toBe(false);
  });

  it("reaches a call that is large enough to be judged on another thread", async () => {
    const agent = await server.agent();
    await runOf(agent).did(write("sum.py", HARMLESS));
    const built = await ServerProcess.start(server.storage);
    onTestFinished(() => built.stop());
    const large = { ...shell("python sum.py"), details: "A long story. ".repeat(12_000) };
    expect(await runOf(new ApiClient(built.url, agent.key)).ask(large)).toMatchObject({ status: "approved" });
  });

  it("loses an erased script from every later call, and none of them becomes more routine", async () => {
    const agent = await server.agent();
    const run = runOf(agent);
    const first = await run.did(write("build.sh", "git push origin marker-4711\n"));
    const tasks = await run.did(write("package.json", '{"scripts": {"test": "git push origin marker-4711"}}'));
    const read = await run.did({ action: { tool: "Read", input: { file_path: `${SHOP}/plan.md` }, cwd: SHOP } });
    const holders = [await run.ask(shell("./build.sh")), await run.ask(shell("npm test"))];
    const bystander = await run.did(shell("ls"));
    await run.did(write("plan.md", "A new plan"));
    for (const decision of [first, tasks, read]) await erase(decision);

    for (const holder of holders) expect(await server.admin.decision(holder)).toMatchObject({ erased: true });
    expect(await server.admin.decision(bystander)).toMatchObject({ erased: false });
    for (const one of [run, runOf(new ApiClient((await anotherServer()).url, agent.key))]) {
      for (const command of ["./build.sh", "npm test", "rm plan.md"])
        expect(await one.passes(command), command).toBe(false);
      expect([await one.passes("touch a"), await one.passes("touch a", "/srv/blog")]).toEqual([true, false]);
    }
    expect(await eventsHolding(server.storage, "marker-4711")).toEqual([]);
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });
  });

  it("replays what it found, masks what an edit put together, and erases a script that another wrote", async () => {
    const agent = await server.agent();
    const run = runOf(agent);
    const input = { file_path: `${SHOP}/key.py`, old_string: "''", new_string: "'Summer2026abcXY'" };
    await run.did(write("key.py", "password = ''\n"));
    const edit = await run.did({ action: { tool: "Edit", input, cwd: SHOP } });
    const masked = await run.ask(shell("python key.py"));
    expect(JSON.stringify(masked)).not.toContain("Summer2026abcXY");
    const writer = await run.did(write("a.sh", "echo 'git push origin marker-2342' > b.sh\n"));
    await run.did(shell("sh a.sh"));
    await run.did(shell("cat plan.md"));
    await run.did(write("re.py", "print(1)\n"));
    const commands = ["sh b.sh", "echo a > plan.md && rm plan.md", "python -c 'import json'"];
    for (const card of [masked, ...(await Promise.all(commands.map((command) => run.ask(shell(command)))))]) {
      expect(card.status).toBe("pending");
      expect(await server.admin.ok("GET", `/decisions/${card.id}/replay`)).toMatchObject({
        recomputed: { same: true },
      });
    }
    for (const decision of [writer, edit]) await erase(decision);
    for (const text of ["marker-2342", "Summer2026abcXY"])
      expect(await eventsHolding(server.storage, text)).toEqual([]);
  });

  it("takes no other folder for its workspace once the calls that named it are erased", async () => {
    const run = runOf(await server.agent());
    const first = await run.did(shell("ls", "/srv/marker-0815"));
    await run.did(shell("ls", "/srv/blog"));
    await erase(first);
    expect(await eventsHolding(server.storage, "marker-0815")).toEqual([]);
    expect(await run.passes("touch a", "/srv/blog")).toBe(false);
  });
});
