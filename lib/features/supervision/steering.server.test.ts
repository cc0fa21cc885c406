import { describe, expect, it, onTestFinished, vi } from "vitest";
import { decisionRequestSchema } from "@/lib/contract/request";
import { create } from "@/lib/core/decision/create";
import { commitChanges } from "@/lib/features/decisions/commit";
import { gatherForCreate } from "@/lib/features/decisions/create-decision";
import { WriteConflict } from "@/lib/record/errors";
import { Client } from "@/lib/sdk/client";
import { exportedEvents } from "@/test/support/audit-files";
import { shell } from "@/test/support/client";
import { eventually } from "@/test/support/notices";
import { useServer } from "@/test/support/server";
import { PROVIDERS } from "@/test/support/storage";
import { eventsHolding } from "@/test/support/traces";
import * as applying from "./apply-steering";
import { anotherServer, confirmOverMcp, via } from "@/test/support/runs";

const LS = shell("ls");
const PUSH = shell("git push origin main");
let runs = 0;

describe.each(PROVIDERS)("steering a run, on %s", (provider) => {
  const server = useServer(provider);

  /** A run that has made one call. */
  async function begin(project?: string) {
    const [agent, runId] = [await server.agent(undefined, { project }), `run/${++runs}`];
    const path = `/runs/${encodeURIComponent(runId)}`;
    const ask = (request: object) => agent.ask({ ...request, runId });
    const steer = (verb: string, body?: object) => server.admin.ok("POST", `${path}/${verb}`, body);
    const replays = async () =>
      expect(await server.admin.ok("GET", `${path}/replay`)).toMatchObject({
        verified: true,
        recomputed: { same: true },
      });
    const first = await ask(LS);
    return { agent, runId, path, ask, steer, replays, first };
  }

  it("holds a paused run's calls, and at resume lets go of those that need nobody", async () => {
    const { agent, ask, steer, replays } = await begin();
    const { name } = server.admin;
    expect(await steer("pause")).toMatchObject({ state: "paused", steered: { by: name } });
    const [held, gated, stepped, refused] = [
      await ask(LS),
      await ask(PUSH),
      await ask(shell("pwd")),
      await ask(shell("date")),
    ];
    expect(held).toMatchObject({
      status: "pending",
      verdict: { rule: "run-paused", message: expect.stringContaining(name) },
    });
    expect((await agent.ask({ ...LS, runId: "another" })).status).toBe("approved");
    expect((await server.admin.answer(stepped, "yes")).status).toBe("approved");
    expect((await server.admin.answer(refused, "no")).status).toBe("denied");
    // Saving a policy judges all that waits afresh.
    await server.admin.ok("PUT", "/projects/default/policy", { rules: [] });
    expect((await agent.decision(held)).status).toBe("pending");

    const waiting = agent.decision(held, 60);
    expect(await steer("resume")).toMatchObject({ state: "waiting", steered: null, waiting: [{ id: gated.id }] });
    expect(await waiting).toMatchObject({
      status: "approved",
      result: { decidedBy: [{ kind: "rule", id: "routine" }] },
    });
    expect((await ask(LS)).status).toBe("approved");
    await replays();
  });

  it("never lets a held call through by its deadline, or past a policy that has tightened", async () => {
    const { agent, ask, steer, replays } = await begin("tightened");
    await steer("pause");
    const [brief, asked, denied] = [
      await ask({ ...LS, timeoutSeconds: 1 }),
      await ask(shell("pwd")),
      await ask(shell("date")),
    ];
    expect((await agent.decision(brief, 60)).status).toBe("expired");
    const rules = [
      { id: "run-paused", then: "ask", match: { command: "pwd" } },
      { id: "no-date", then: "deny", match: { command: "date" } },
    ];
    await server.admin.ok("PUT", "/projects/tightened/policy", { rules });
    // The rule only shares its name with a pause, so its card is not let go of when the rule is.
    await server.admin.ok("PUT", "/projects/tightened/policy", { rules: [] });
    await steer("resume");
    const statuses = await Promise.all([brief, asked, denied].map(async (call) => (await agent.decision(call)).status));
    expect(statuses).toEqual(["expired", "pending", "denied"]);
    await replays();
  });

  it("withdraws a held script that was rewritten during the pause", async () => {
    const { agent, ask, steer } = await begin();
    const write = (content: string) =>
      ask({ action: { tool: "Write", input: { file_path: "/srv/shop/a.sh", content }, cwd: "/srv/shop" } });
    await agent.ok("POST", `/decisions/${(await write("ls\n")).id}/outcome`, { status: "succeeded" });
    await steer("pause");
    const held = await ask(shell("bash a.sh"));
    expect(held.verdict.rule).toBe("run-paused");
    await server.admin.answer(await write("git push origin main\n"), "yes");
    await steer("resume");
    expect((await agent.decision(held)).status).toBe("cancelled");
  });

  it("has the SDK claim a call that was held", async () => {
    const { agent, runId, path, steer } = await begin();
    await steer("pause");
    const approving = new Client({ url: server.url, key: agent.key }).authorize({ ...LS, runId });
    await eventually(async () => expect((await agent.ok("GET", path)).counts.waiting).toBe(1));
    await steer("resume");
    expect((await approving).decision.claimedAt).not.toBeNull();
  });

  it("ends a stopped run's cards and denies every later call with the note, until a person lifts it", async () => {
    const { agent, runId, ask, steer, replays } = await begin();
    const question = { questions: [{ id: "where", title: "Where?", options: ["eu", "us"] }] };
    const [gated, asking] = [await ask(PUSH), await ask(question)];
    const waiting = agent.decision(gated, 60);
    const note = "Wrong branch. DB_PASSWORD=Xk29fjq0zP1";
    const steered = { by: server.admin.name, note: "Wrong branch. DB_PASSWORD=[masked]" };
    expect(await steer("stop", { note })).toMatchObject({
      state: "stopped",
      steered,
      counts: { waiting: 0, denied: 2 },
    });

    const { decisions } = await agent.ok("POST", "/batches", { shared: { runId }, items: [LS, PUSH] });
    const elsewhere = await via(await anotherServer(server), agent).ask({ ...LS, runId });
    const denial = {
      status: "denied",
      verdict: { rule: "run-stopped" },
      result: { note: expect.stringContaining(steered.note) },
    };
    for (const call of [await waiting, await agent.decision(asking), await ask(LS), ...decisions, elsewhere])
      expect(call).toMatchObject(denial);
    const overMcp = await confirmOverMcp(server, agent, { title: "Look", ...LS, runId });
    expect(overMcp).toMatchObject({ status: "denied", note: expect.stringContaining(steered.note) });
    expect((await ask({ ...LS, run: { task: "A new prompt" } })).status).toBe("denied");
    const today = await server.admin.ok("GET", `/decisions/${elsewhere.id}/replay/today`);
    expect(today.verdict.kind).toBe("EXEC_AUTO");

    await steer("resume");
    expect((await ask(LS)).status).toBe("approved");
    await replays();
    const events = (await server.admin.ok("GET", `/audit/events?q=${agent.name}`)).items.map(({ event }) => event);
    expect(events.slice(0, 2)).toMatchObject(
      ["run.resumed", "run.stopped"].map((type) => ({ type, actor: server.admin.id })),
    );
  });

  it("cuts off an approval that was not yet claimed, for good", async () => {
    const { agent, ask, steer } = await begin();
    const claim = ({ id }) => agent.post(`/decisions/${id}/claim`, PUSH);
    const [used, unused] = [
      await server.admin.answer(await ask(PUSH), "yes"),
      await server.admin.answer(await ask(PUSH), "yes"),
    ];
    expect((await claim(used)).status).toBe(200);
    await steer("stop", { note: "Not now" });
    expect((await claim(unused)).body).toMatchObject({
      code: "not_approved",
      detail: expect.stringContaining("Not now"),
    });
    expect((await agent.post(`/decisions/${used.id}/outcome`, { status: "succeeded" })).status).toBe(200);
    await steer("resume");
    expect((await claim(unused)).status).toBe(409);
    expect([(await agent.decision(unused)).status, (await server.admin.decision(unused)).status]).toEqual([
      "cancelled",
      "approved",
    ]);
    expect((await claim(await server.admin.answer(await ask(PUSH), "yes"))).status).toBe(200);
  });

  it.each(["pause", "stop"])("has a call start again that was judged before a %s on any server", async (verb) => {
    for (const steering of [server, await anotherServer(server)]) {
      const { agent, runId, path } = await begin();
      const actor = { kind: "agent", ...agent, credential: agent.keyId, project: "default", trusted: false } as const;
      const draft = create(await gatherForCreate(server.app, actor, decisionRequestSchema.parse({ ...LS, runId })));
      await via(steering, server.admin).ok("POST", `${path}/${verb}`);
      await expect(commitChanges(server.app, [draft])).rejects.toThrow(WriteConflict);
    }
  });

  it("approves nothing between a pause and its resume, and leaves nothing held, under a stream of calls", async () => {
    const { agent, runId, path, steer } = await begin();
    const other = provider === "sqlite" ? agent : via(await anotherServer(server), agent);
    let isSteering = true;
    const streams = [agent, other, agent].map(async (client) => {
      while (isSteering) await client.decision(await client.ask({ ...LS, runId }), 60);
    });
    for (let round = 0; round < 5; round++) {
      await steer("pause");
      await eventually(async () => expect((await agent.ok("GET", path)).counts.waiting).toBe(streams.length));
      await steer("resume");
    }
    isSteering = false;
    await Promise.all(streams);
    expect((await agent.ok("GET", path)).counts.waiting).toBe(0);
    const types = (await exportedEvents(server.admin)).map(({ type }) => type);
    const pauses = types.join().split("run.paused").slice(-5);
    for (const pause of pauses) expect(pause.split("run.resumed")[0]).not.toContain("decision.approved");
  });

  it("finishes a resume or a stop that a server left half done", async () => {
    const [paused, stopped] = [await begin(), await begin()];
    await paused.steer("pause");
    const [held, gated] = [await paused.ask(LS), await stopped.ask(PUSH)];
    const crash = vi.spyOn(applying, "applySteering").mockResolvedValue();
    onTestFinished(() => crash.mockRestore());
    await paused.steer("resume");
    await stopped.steer("stop");
    expect(crash).toHaveBeenCalledTimes(2);
    expect((await server.admin.post(`/decisions/${gated.id}/answer`, { version: 1, reply: "yes" })).status).toBe(409);
    expect((await paused.agent.decision(held, 60)).status).toBe("approved");
    expect((await stopped.agent.decision(gated)).status).toBe("denied");
  });

  it("is for those who may answer in the project, and undoes nothing that they have not seen", async () => {
    const { agent, path, steer } = await begin("steered");
    const [outsider, insider] = [
      await server.person("approver", { projects: ["default"] }),
      await server.person("approver", { projects: ["steered"] }),
    ];
    const statuses = [agent, await server.person("auditor"), outsider, insider].map((who) => who.post(`${path}/pause`));
    expect((await Promise.all(statuses)).map(({ status }) => status)).toEqual([403, 403, 404, 200]);
    expect((await steer("pause")).steered.by).toBe(insider.name);
    await steer("stop");
    expect((await insider.post(`${path}/pause`)).status).toBe(409);
    expect((await insider.post(`${path}/resume`, { from: "paused" })).status).toBe(409);
    expect((await insider.ok("POST", `${path}/resume`, { from: "stopped" })).state).toBe("working");
    expect((await insider.ok("POST", `${path}/resume`)).state).toBe("working");
  });

  it("erases a note with any call that quotes it, and stays stopped", async () => {
    const { agent, path, ask, steer } = await begin();
    await ask(PUSH);
    await steer("stop", { note: "It is the lemur's data" });
    const [, quoting] = [await ask(LS), await ask(LS), await ask(LS)];
    await server.admin.ok("POST", `/decisions/${quoting.id}/erase`, { reason: "A name" });
    expect(await agent.ok("GET", path)).toMatchObject({
      state: "stopped",
      steered: { note: null },
      counts: { calls: 1 },
    });
    expect((await ask(LS)).status).toBe("denied");
    expect(await eventsHolding(server.storage, "lemur")).toEqual([]);
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });
  });
});
