import { describe, expect, it, onTestFinished, vi } from "vitest";
import { shell } from "./support/client";
import { useServer } from "./support/server";
import { PROVIDERS } from "./support/storage";

const payment = (to) => ({ action: { tool: "send_payment", input: { to } } });

function moveClock(seconds) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + seconds * 1000 });
  onTestFinished(() => vi.useRealTimers());
}

describe.each(PROVIDERS)("faults that other approval systems shipped, on %s", (provider) => {
  const server = useServer(provider);

  async function approved(request) {
    const agent = await server.agent();
    const { id } = await server.admin.answer(await agent.ask(request), "yes");
    return (body, headers) => agent.post(`/decisions/${id}/claim`, body, headers);
  }

  it("changed after approval: only the approved action can be claimed", async () => {
    const claim = await approved(payment("a"));
    for (const changed of [
      payment("b"),
      { action: { ...payment("a").action, cwd: "/" } },
      { action: { ...payment("a").action, server: "x" } },
    ]) {
      expect((await claim(changed)).body).toMatchObject({ status: 409, code: "action_mismatch" });
    }
    expect((await claim({})).body.errors).toMatchObject([{ path: "action" }]);
    expect((await claim(payment("a"))).body.claimedAt).toEqual(expect.any(String));
  });

  it("answered twice: one of Yes and No wins, and the loser is told who", async () => {
    const [agent, other] = [await server.agent(), await server.person("approver")];
    for (let round = 0; round < 10; round++) {
      const { id } = await agent.ask(payment(`${round}`));
      const people = round % 2 ? [server.admin, other] : [other, server.admin];
      const replies = await Promise.all(
        people.map((person, n) => person.post(`/decisions/${id}/answer`, { version: 1, reply: ["yes", "no"][n] })),
      );
      const winner = replies.findIndex(({ status }) => status === 200);
      const status = ["approved", "denied"][winner];
      expect(replies[1 - winner].body).toMatchObject({
        code: "already_settled",
        detail: expect.stringContaining(`${status} by ${people[winner].name}`),
      });
      expect((await agent.decision({ id })).status).toBe(status);
    }
  });

  it("claimed twice: one claim wins, and only its own repeat succeeds", async () => {
    const claim = await approved(payment("a"));
    const keys = ["k1", "k2", "k3", "k4"];
    const replies = await Promise.all(keys.map((key) => claim(payment("a"), { "idempotency-key": key })));
    expect(replies.map(({ body }) => body.code ?? "won").sort()).toEqual([
      "already_claimed",
      "already_claimed",
      "already_claimed",
      "won",
    ]);
    const winningKey = keys[replies.findIndex(({ status }) => status === 200)];
    expect((await claim(payment("a"), { "idempotency-key": winningKey })).status).toBe(200);
    expect((await claim(payment("b"), { "idempotency-key": winningKey })).body.code).toBe("action_mismatch");
    expect((await claim(payment("a"))).body.code).toBe("already_claimed");
  });

  it("an approval cannot be claimed before it is given, or a day after", async () => {
    const agent = await server.agent();
    const { id } = await agent.ask(payment("a"));
    expect((await agent.post(`/decisions/${id}/claim`, payment("a"))).body.code).toBe("not_approved");
    const claim = await approved(payment("a"));
    moveClock(24 * 60 * 60);
    expect((await claim(payment("a"))).body.code).toBe("expired");
  });

  it("late approval: an answer at the deadline is refused before any sweep", async () => {
    const agent = await server.agent();
    const { id } = await agent.ask({ ...payment("a"), timeoutSeconds: 600 });
    moveClock(600);
    expect((await server.admin.post(`/decisions/${id}/answer`, { version: 1, reply: "yes" })).body).toMatchObject({
      status: 409,
      code: "expired",
    });
    expect(await server.storage.sql(`SELECT status FROM "Decision" WHERE id = '${id}'`)).toEqual([
      { status: "expired" },
    ]);
  });

  it("crossed answers: three waiters in one run each get their own", async () => {
    const agent = await server.agent();
    const request = { runId: "r", questions: [{ id: "pick", title: "Which?", options: ["a", "b", "c"] }] };
    const asked = await Promise.all([1, 2, 3].map(() => agent.ask(request)));
    const waits = asked.map((decision) => agent.decision(decision, 60));
    for (const n of [2, 1, 0]) await server.admin.answer(asked[n], String(n + 1));
    expect((await Promise.all(waits)).map(({ result }) => result.parameters.pick)).toEqual(["a", "b", "c"]);
  });

  it("endless re-asking: after the second denial no card appears", async () => {
    const agent = await server.agent();
    const ask = (extra) => agent.ask({ ...shell("git push origin main"), runId: "r", ...extra });
    for (const note of ["Not yet", "Open a pull request"])
      await server.admin.ok("POST", `/decisions/${(await ask()).id}/deny`, { note });
    for (let n = 0; n < 10; n++) {
      expect(await ask({ title: `Try ${n}` })).toMatchObject({
        status: "denied",
        stage: null,
        result: { note: "Open a pull request" },
      });
    }
    expect((await agent.get("/decisions?status=pending")).body.items).toEqual([]);
    expect((await ask({ runId: "another" })).status).toBe("pending");
    moveClock(601);
    expect((await ask()).status).toBe("pending");
  });

  it("orphan: a withdrawn card leaves the inbox, and a later answer is refused", async () => {
    const agent = await server.agent();
    const { id } = await agent.ask(payment("a"));
    const waiting = agent.decision({ id }, 60);
    await agent.ok("POST", `/decisions/${id}/cancel`);
    expect((await waiting).status).toBe("cancelled");
    expect((await server.admin.get(`/decisions?status=pending&agent=${agent.name}`)).body.items).toEqual([]);
    const late = await server.admin.post(`/decisions/${id}/answer`, { version: 1, reply: "yes" });
    expect(late.body).toMatchObject({ code: "already_settled", detail: expect.stringContaining("cancelled") });
  });

  it("disguised text: what is stored is what was sent", async () => {
    const command = "echo safe\u200b \u202egnp.exe \x1b[2K";
    const agent = await server.agent();
    expect((await agent.decision(await agent.ask(shell(command)))).action.input.command).toBe(command);
  });
});
