import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { ApiClient, shell } from "@/test/support/client";
import { pick, seededRandom } from "@/test/support/random";
import { TestServer, useServer } from "@/test/support/server";
import { PROVIDERS } from "@/test/support/storage";
import { eventsHolding } from "@/test/support/traces";
import { rowOf } from "./grant-rows";

let projects = 0;

const inRun = (command: string, runId = "run") => ({ ...shell(command), runId });

describe.each(PROVIDERS)("scopes and nevers, on %s", (provider) => {
  const server = useServer(provider);

  async function newProject() {
    const project = `scoped-${++projects}`;
    const agent = await server.agent("bot", { project });
    const passes = async (request: object) => (await agent.ask(request)).status === "approved";
    const listed = async (query = "") => (await server.admin.ok("GET", `/grants?project=${project}&${query}`)).items;
    const setRules = (...rules: object[]) => server.admin.ok("PUT", `/projects/${project}/policy`, { rules });
    return { project, agent, passes, listed, setRules };
  }
  const remember = (card: any, scope: string) => server.admin.answer(card, "1", { remember: scope });
  const sayNever = ({ id }: any, never: string, note?: string) =>
    server.admin.ok("POST", `/decisions/${id}/deny`, { never, note });
  const expectReplays = async ({ id }: any) =>
    expect(await server.admin.ok("GET", `/decisions/${id}/replay`)).toMatchObject({ recomputed: { same: true } });

  /** It has none of the first one's memory, as after a restart. */
  async function anotherServer(): Promise<TestServer> {
    const other = await new TestServer().start(server.storage);
    onTestFinished(() => other.running.stop());
    return other;
  }

  it("reaches no other run, agent or project than it says, whichever are given", async () => {
    const [first, second] = [await newProject(), await newProject()];
    const callers = [first, { ...first, agent: await server.agent("other", { project: first.project }) }, second];
    const random = seededRandom(13);
    const given = new Set<string>();
    const seen = new Set<string>();
    for (let step = 0; step < 60; step++) {
      const { agent, project } = pick(random, callers);
      const [runId, command] = [
        pick(random, ["a", "b"]),
        pick(random, ["frobctl tidy", "quux list", "git push origin topic"]),
      ];
      const holders = { run: `${agent.id} ${runId} ${command}`, project: `${project} ${command}` };
      const asked = await agent.ask(inRun(command, runId));
      expect(asked.status, holders.run).toBe(
        given.has(holders.run) || given.has(holders.project) ? "approved" : "pending",
      );
      seen.add(asked.status);
      if (asked.status === "approved") continue;
      const { scope } = random() < 0.2 ? asked.stage.scopes.at(-1) : asked.stage.scopes[0];
      await remember(asked, scope);
      given.add(holders[scope as "run" | "project"]);
    }
    expect(seen.size).toBe(2);
  });

  it("names the scope that let a call through, and replays it once that is revoked", async () => {
    const { project, agent, passes, listed } = await newProject();
    const edit = (name: string) => inRun(`echo a >> /srv/docs/${name}`);
    const card = await agent.ask(edit("a.md"));
    await remember(card, "run");
    const [scope] = await listed("agent=bot&runId=run");
    expect(scope).toMatchObject({ kind: "allow", scope: "run", key: "folder /srv/docs", agent: "bot", runId: "run" });
    expect((await server.admin.ok("GET", `/projects/${project}/grants`)).items).toEqual([scope]);

    const covered = await agent.ask(edit("guide/b.md"));
    expect(covered.result.decidedBy).toEqual([
      { kind: "rule", id: scope.id, name: `${server.admin.name}'s yes for this run` },
    ]);
    await (await server.person("approver")).ok("DELETE", `/grants/${scope.id}`);
    expect(await passes(edit("a.md"))).toBe(false);
    const claim = await agent.post(`/decisions/${covered.id}/claim`, { action: covered.action });
    expect(claim.body.code).toBe("not_approved");
    for (const decision of [card, covered]) await expectReplays(decision);
  });

  it("refuses what a card does not offer, and leaves the card as it was", async () => {
    const { agent } = await newProject();
    const push = await agent.ask(inRun("git push origin topic"));
    const lone = await agent.ask(shell("frobctl tidy"));
    const question = await agent.ask({ questions: [{ id: "where", title: "Where?", type: "text" }], runId: "run" });
    const refused: [any, object][] = [
      ...["project", true, "mine", "always"].map((scope): [any, object] => [push, { reply: "1", remember: scope }]),
      [push, { reply: "1", never: "run" }],
      [push, { reply: "2", never: "mine" }],
      [lone, { reply: "1", remember: "run" }],
      [lone, { reply: "2", never: "run" }],
      [question, { answers: { where: "eu" }, remember: "run" }],
    ];
    for (const [{ id, version }, body] of refused) {
      const { status } = await server.admin.post(`/decisions/${id}/answer`, { version, ...body });
      expect([body, status, (await agent.decision({ id })).status]).toEqual([body, 422, "pending"]);
    }
  });

  it("is neither used nor offered through the MCP endpoint, where a never holds all the same", async () => {
    const { agent } = await newProject();
    await remember(await agent.ask(inRun("frobctl tidy")), "project");
    await remember(await agent.ask(inRun("./tidy.sh")), "run");
    await sayNever(await agent.ask(shell("quux list")), "project", "Not ours");
    const mcp = new Client({ name: "test", version: "1" });
    const requestInit = { headers: { authorization: `Bearer ${agent.key}` } };
    await mcp.connect(new StreamableHTTPClientTransport(new URL(`${server.url}/api/mcp`), { requestInit }));
    onTestFinished(() => mcp.close());
    const confirm = async (command: string) => {
      const { structuredContent } = await mcp.callTool({
        name: "confirm",
        arguments: { title: "Go on", ...inRun(command), waitSeconds: 0 },
      });
      return agent.decision(structuredContent as { id: string });
    };
    for (const command of ["frobctl tidy", "./tidy.sh"])
      expect((await confirm(command)).stage).toMatchObject({ scopes: [], nevers: [{ scope: "project" }] });
    expect((await confirm("quux list")).verdict).toMatchObject({
      kind: "STOP",
      message: expect.stringContaining("Not ours"),
    });
  });

  it("approves no card that already waits, and no item of a batch that another could undermine", async () => {
    const { agent } = await newProject();
    const [first, second] = [await agent.ask(inRun("./tidy.sh")), await agent.ask(inRun("./tidy.sh"))];
    await remember(first, "run");
    expect((await agent.decision(second)).status).toBe("pending");
    const { decisions } = await agent.ok("POST", "/batches", { items: [inRun("./tidy.sh"), inRun("cp a.sh tidy.sh")] });
    expect(decisions[0].status).toBe("pending");
  });

  it("lapses on every server, says so in the record, and cannot be given once it would have", async () => {
    const { agent, passes, listed } = await newProject();
    const push = inRun("git push origin topic");
    const [card, late] = [await agent.ask(push), await agent.ask(push)];
    await remember(card, "run");
    const elsewhere = new ApiClient((await anotherServer()).url, agent.key);
    expect((await elsewhere.ask(push)).status).toBe("approved");

    const change = await elsewhere.ask(inRun("git remote rename fork origin"));
    expect([await passes(push), await listed()]).toEqual([false, []]);
    const { items } = await server.admin.ok("GET", "/audit/events?q=topic");
    expect(items[0].event).toMatchObject({ type: "grant.revoked", data: { fromDecision: change.id } });
    const refusal = await server.admin.post(`/decisions/${late.id}/answer`, {
      version: 1,
      reply: "1",
      remember: "run",
    });
    expect([refusal.status, (await server.admin.answer(late, "1")).status]).toEqual([409, "approved"]);
  });

  it("covers a skill, and gives way to a rule and to a spent daily limit", async () => {
    const { agent, passes, setRules } = await newProject();
    await agent.ok("PUT", "/skills/tidy", { schema: { type: "object", properties: {} } });
    const card = await agent.ask({ skill: "tidy" });
    expect(card.stage.scopes).toEqual([{ scope: "project", covers: expect.stringContaining("the skill tidy") }]);
    await remember(card, "project");
    await remember(await agent.ask(shell("frobctl tidy")), "project");
    await expectReplays(await agent.ask({ skill: "tidy" }));
    expect(await passes({ skill: "tidy" })).toBe(true);

    await setRules(
      { id: "pair", then: "ask", match: { skill: "tidy" }, approvals: 2 },
      { id: "once", then: "allow", match: { command: "frobctl *" }, maxPerDay: 1 },
    );
    expect((await agent.ask({ skill: "tidy" })).stage).toMatchObject({ scopes: [], approvals: { needed: 2 } });
    expect([await passes(shell("frobctl tidy")), await passes(shell("frobctl tidy"))]).toEqual([true, false]);
  });

  it("honours a grant from before there were scopes, for any target and for a script by its path", async () => {
    const { project, agent, passes, listed } = await newProject();
    const { id: fromDecision } = await agent.ask(shell("ls"));
    await server.app.store.write(async (commit) => {
      for (const key of ["go run", "script /srv/shop/tidy.sh"]) {
        const data = {
          grantId: `grant_${key.length}${project}`,
          project,
          key,
          expiresAt: "2999-01-01T00:00:00.000Z",
          fromDecision,
        };
        const at = new Date().toISOString();
        await commit.tx.grant.create({ data: rowOf(data, COMMAND_LINE.name, at) });
        commit.record({ type: "grant.created", by: COMMAND_LINE, at, data });
      }
    });
    expect([await passes(shell("go run ./cmd/b")), await passes(inRun("./tidy.sh"))]).toEqual([true, true]);
    await agent.ask(shell("echo ls >> tidy.sh"));
    expect(await passes(inRun("./tidy.sh"))).toBe(false);
    expect(await listed()).toMatchObject([{ key: "go run", scope: "project" }]);
  });

  it("reads no grant for a routine call, however many other runs take scopes", async () => {
    const { agent } = await newProject();
    await agent.ask(inRun("ls", "quiet"));
    const busy = await Promise.all(["a", "b", "c"].map((runId) => agent.ask(inRun("frobctl tidy", runId))));
    const reads = vi.spyOn(server.app.store.reader.grant, "findMany");
    onTestFinished(() => reads.mockRestore());
    for (const card of busy) await remember(card, "run");
    reads.mockClear();
    await agent.ask(inRun("touch a.txt", "quiet"));
    expect(reads).not.toHaveBeenCalled();
    await agent.ask(inRun("ls", "new"));
    expect(reads).toHaveBeenCalledOnce();
  });

  it("stops what a rule allows, for its run or its project, until it is revoked", async () => {
    const { project, agent, passes, listed, setRules } = await newProject();
    const [waiting, elsewhere] = [await agent.ask(inRun("git push")), await agent.ask(inRun("git push", "another"))];
    await sayNever(await agent.ask(inRun("git push origin topic")), "run", "Open a pull request");
    const kinds = await Promise.all(
      [waiting, elsewhere].map(async (card) => (await agent.decision(card)).verdict.kind),
    );
    expect(kinds).toEqual(["STOP", "CONFIRM"]);
    await setRules({ id: "pushes", then: "allow", match: { command: "git push *" }, waives: ["external"] });
    const [never] = await listed("kind=never");
    expect(never).toMatchObject({ covers: "git push", scope: "run", note: "Open a pull request", expiresAt: null });
    expect((await server.admin.ok("GET", `/projects/${project}/grants`)).items).toEqual([]);

    const stopped = await agent.ask(inRun("git push"));
    const message = `${server.admin.name} said never to git push: "Open a pull request"`;
    expect(stopped.verdict).toMatchObject({ kind: "STOP", rule: never.id, message: expect.stringContaining(message) });
    await expectReplays(stopped);
    expect(await passes(inRun("git push", "another"))).toBe(true);
    await server.admin.answer(stopped, "yes");
    await agent.ok("POST", `/decisions/${stopped.id}/claim`, { action: stopped.action });
    await server.admin.ok("DELETE", `/grants/${never.id}`);
    expect(await passes(inRun("git push"))).toBe(true);
  });

  it("stops a request that is only a title, in any letter case", async () => {
    const { agent } = await newProject();
    await server.admin.answer(await agent.ask({ title: "Email the board" }), "2", { never: "project" });
    expect((await agent.ask({ title: "email  the board!", details: "Please" })).verdict.kind).toBe("STOP");
    expect((await agent.ask({ title: "Email Ben" })).verdict.kind).toBe("CONFIRM");
  });

  it("applies to a card that waits, to a signature already given, and to an approval not yet claimed", async () => {
    const { agent, setRules } = await newProject();
    await setRules({ id: "pair", then: "ask", match: { command: "git push * release" }, approvals: 2 });
    const [waiting, paired, forced, denied] = await Promise.all(
      ["origin a", "origin release", "--force", "origin b"].map((rest) => agent.ask(shell(`git push ${rest}`))),
    );
    await server.admin.answer(paired, "1");
    await server.admin.answer(forced, "yes");
    await sayNever(denied, "project", "We are frozen");

    expect((await server.admin.post(`/decisions/${waiting.id}/answer`, { version: 1, reply: "1" })).status).toBe(409);
    const stage = { text: expect.stringContaining("We are frozen"), requireExplicitYes: true };
    expect(await agent.decision(waiting)).toMatchObject({ stage });
    expect(await agent.decision(paired)).toMatchObject({ stage: { ...stage, approvals: { needed: 2, given: 0 } } });
    const claim = await agent.post(`/decisions/${forced.id}/claim`, { action: forced.action });
    expect(claim.body).toMatchObject({ code: "not_approved", detail: expect.stringContaining("We are frozen") });
  });

  it("is refused for a card that was edited since it was seen", async () => {
    const { agent } = await newProject();
    const { id } = await agent.ask({ ...shell("git push"), editable: true });
    await server.admin.ok("POST", `/decisions/${id}/answer`, { version: 1, input: { command: "git status" } });
    expect((await server.admin.post(`/decisions/${id}/deny`, { never: "project", version: 1 })).status).toBe(409);
  });

  it("outlives the erasure of its card, which takes its note and its runId from everywhere", async () => {
    const { agent, listed } = await newProject();
    const marker = `wombat${provider}`;
    const card = await agent.ask(inRun(`git push origin ${marker}`, "run"));
    await sayNever(card, "run", `Ask ${marker}`);
    const quoting = await agent.ask(inRun("git push"));
    expect(quoting.verdict.message).toContain(marker);
    await server.admin.ok("POST", `/decisions/${card.id}/erase`, { reason: "A leak" });

    expect((await server.admin.decision(quoting)).erased).toBe(true);
    const { verdict } = await agent.ask(inRun("git push"));
    expect([verdict.kind, verdict.message.includes(marker)]).toEqual(["STOP", false]);
    expect(await listed()).toMatchObject([{ kind: "never", key: "git push", note: null, runId: null }]);
    expect(await eventsHolding(server.storage, marker)).toEqual([]);
  }, 60_000);

  it("lists by words and in pages, to those who may see the project", async () => {
    const { project, agent, listed } = await newProject();
    for (const word of ["alpha", "beta", "gamma"])
      await remember(await agent.ask(inRun(`frobctl ${word}`, word)), "run");
    const keys = async (query: string) => (await listed(query)).map(({ key }: any) => key);
    expect([
      await keys("q=FROB%20bet"),
      await keys("runId=alpha"),
      await keys("agent=nobody"),
      await keys("q=%25"),
    ]).toEqual([["frobctl beta"], ["frobctl alpha"], [], []]);
    const { items, nextCursor } = await server.admin.ok("GET", `/grants?project=${project}&limit=2`);
    expect([items.length, await keys(`cursor=${nextCursor}`)]).toEqual([2, ["frobctl alpha"]]);
    const outsider = await server.person("approver", { projects: ["default"] });
    expect((await outsider.ok("GET", "/grants")).items).toEqual([]);
  });

  it("leaves rows that all follow from the events", async () => {
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });
  });
});
