import { Webhook } from "standardwebhooks";
import { describe, expect, it, vi } from "vitest";
import { type Decision, type DecisionRequest, Sayso } from "@/lib/sdk";
import { shell } from "@/test/support/client";
import { addHttpDestination, eventually } from "@/test/support/notices";
import { ALLOW_LOOPBACK } from "@/test/support/receivers";
import { useServer } from "@/test/support/server";
import { PROVIDERS } from "@/test/support/storage";

const PUSH = shell("git push origin main");

describe.each(PROVIDERS)("a webhook limited to agents, on %s", (provider) => {
  const server = useServer(provider, ALLOW_LOOPBACK);
  const add = (settings: object) =>
    addHttpDestination(server.admin, "webhook", { events: ["decision.created"], ...settings });
  const post = (body: object) =>
    server.admin.post("/destinations", { name: "Test", webhook: { url: server.url }, ...body });

  async function heardBy(hook: Awaited<ReturnType<typeof add>>): Promise<string[]> {
    await hook.drained();
    await server.admin.ok("DELETE", `/destinations/${hook.id}`);
    return hook.requests.map(({ body }) => body.data.id).sort();
  }

  it("tells apart the agents of one name, and refuses a name that fits several or none", async () => {
    const [ana, ben] = [await server.person("approver"), await server.person("approver")];
    const anas = await server.agent("twin", { owner: ana.email });
    const bens = await server.agent("twin", { owner: ben.email });
    const shops = await server.agent("twin", { project: "shop" });
    const refusals = await Promise.all([
      post({ agents: ["twin"] }),
      post({ agents: ["nobody"] }),
      post({ agents: [anas.id], projects: ["shop"] }),
      post({ agents: [] }),
      post({ agents: [anas.id], webhook: undefined, slack: { url: server.url } }),
    ]);
    expect(refusals.map(({ status }) => status)).toEqual(Array(5).fill(422));
    expect(refusals[0].text).toContain(`${bens.id} (${ben.email}, in default)`);

    const [byId, byName] = [await add({ agents: [anas.id] }), await add({ agents: [" Twin "], projects: ["shop"] })];
    expect((await byName.current()).agents).toEqual([shops.id]);
    const [first, , third] = [await anas.ask(PUSH), await bens.ask(PUSH), await shops.ask(PUSH)];
    expect([await heardBy(byId), await heardBy(byName)]).toEqual([[first.id], [third.id]]);
  });

  it("follows a rename, and passes to nobody when its agent is retired or its name is used again", async () => {
    const agent = await server.agent("courier");
    const hook = await add({ agents: ["courier"] });
    await server.admin.ok("PATCH", `/agents/${agent.id}`, { name: "runner" });
    const own = await agent.ask(PUSH);
    await server.admin.ok("PATCH", `/agents/${agent.id}`, { state: "retired" });
    await server.admin.ok("PATCH", `/destinations/${hook.id}`, { name: "Renamed" });
    for (const name of ["courier", "runner"]) await (await server.agent(name, { project: "depot" })).ask(PUSH);
    expect((await hook.current()).agents).toEqual([agent.id]);
    expect(await heardBy(hook)).toEqual([own.id]);
  });

  it("hears of its own plan and routine work, and of nothing that was erased before it went", async () => {
    const [agent, other] = [await server.agent(), await server.agent(undefined, { project: "yard" })];
    const neighbour = await server.agent();
    const hook = await add({ agents: [agent.id], events: ["decision.settled"], includeAutomatic: true });
    const change = (body: object) => server.admin.send("PATCH", `/destinations/${hook.id}`, body);
    expect((await change({ projects: ["yard"] })).status).toBe(422);
    expect((await change({ projects: ["yard", "default"] })).status).toBe(200);

    async function work(by: typeof agent): Promise<string[]> {
      const items = [
        { ...PUSH, key: "a" },
        { ...PUSH, key: "b", dependsOn: ["a"] },
      ];
      const { decisions } = await by.ok("POST", "/batches", { items });
      await server.admin.answer(decisions[0], "no");
      return [...decisions, await by.ask(shell("ls"))].map(({ id }) => id);
    }
    const [own] = await Promise.all([agent, other, neighbour].map(work));
    await hook.drained();

    const erased = await agent.ask(PUSH);
    hook.status = 500;
    await server.admin.answer(erased, "yes");
    await server.admin.ok("POST", `/decisions/${erased.id}/erase`, { reason: "Sent by mistake" });
    expect((await hook.drained()).find(({ decisionId }) => decisionId === erased.id).status).toBe("skipped");
    expect((await heardBy(hook)).filter((id) => id !== erased.id)).toEqual(own!.sort());
  });

  it("gets no checkpoint, nor what was queued before its limit, until the limit is lifted", async () => {
    const [agent, other] = [await server.agent(), await server.agent()];
    const hook = await add({ events: ["decision.created", "audit.checkpoint"] });
    const change = (body: object) => server.admin.send("PATCH", `/destinations/${hook.id}`, body);
    hook.status = 500;
    await other.ask(PUSH);
    await server.admin.ok("GET", "/audit/checkpoint");
    await change({ agents: [agent.id] });
    expect((await hook.current()).events).toEqual(["decision.created"]);
    expect((await change({ events: ["audit.checkpoint"] })).status).toBe(422);
    const log = await hook.drained();
    expect(new Set(log.map(({ type, status }) => `${type} ${status}`))).toEqual(
      new Set(["decision.created skipped", "audit.checkpoint skipped"]),
    );

    hook.status = 200;
    expect((await hook.test()).status).toBe("sent");
    await change({ agents: "all" });
    const { id } = await other.ask(PUSH);
    expect(await heardBy(hook)).toContain(id);
  });

  it("carries a serverless agent through: create, be told what its key reads, claim once, act, report", async () => {
    const agent = await server.agent(undefined, { trusted: true });
    const hook = await add({ agents: [agent.name], events: ["decision.settled"] });
    const connect = () => new Sayso({ url: server.url, key: agent.key });
    const refund = vi.fn();
    const finish = (decision: Decision) => connect().complete(decision, ({ input }) => refund(input));

    const created = await connect().create({ action: { tool: "refund", input: { cents: 5000 } }, editable: true });
    await expect(finish({ ...created, status: "approved", result: { decidedBy: [] } as any })).rejects.toThrow();
    const edited = await server.admin.ok("POST", `/decisions/${created.id}/answer`, {
      version: 1,
      input: { cents: 20 },
    });
    if (edited.status === "pending") await server.admin.answer(edited, "yes");
    const { text, headers } = await eventually(() => hook.requests[0] ?? Promise.reject(new Error("Not told yet")));
    const { data } = new Webhook(hook.secret).verify(text, headers as any) as { data: Decision };
    expect(data).toEqual(await connect().get(created.id));

    const deliveries = await Promise.allSettled([finish(data), finish(data)]);
    expect(deliveries.flatMap((each) => (each.status === "rejected" ? each.reason.code : []))).toEqual([
      "already_claimed",
    ]);
    expect(refund).toHaveBeenCalledExactlyOnceWith({ cents: 20 });
    expect((await connect().get(created.id)).outcome).toMatchObject({ status: "succeeded" });

    for (const request of [shell("ls"), { title: "Look around", effects: ["read"], confidence: 100 }]) {
      const routine = await connect().create(request as DecisionRequest);
      await finish(routine);
      await expect(finish(routine)).rejects.toMatchObject({ code: "already_claimed" });
    }
    const performed = await connect().perform(shell("ls"), ({ decision }) => decision);
    await expect(finish(performed)).rejects.toMatchObject({ code: "already_claimed" });
    expect(await heardBy(hook)).toEqual([created.id]);
  });

  it("needs the action again where the record has masked part of it", async () => {
    const sayso = new Sayso({ url: server.url, key: (await server.agent()).key });
    const action = { tool: "unlock", input: { password: "quince jam" } };
    const approved = await server.admin.answer(await sayso.create({ action }), "yes");
    await expect(sayso.complete(approved, ({ input }) => input)).rejects.toMatchObject({ code: "action_mismatch" });
    expect(await sayso.complete(approved, ({ input }) => input, { action })).toEqual(action.input);
  });
});
