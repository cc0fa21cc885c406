import { describe, expect, it, onTestFinished } from "vitest";
import { ApiClient, shell } from "@/test/support/client";
import { TestServer, useServer } from "@/test/support/server";
import { PROVIDERS } from "@/test/support/storage";

const runId = "run";

describe.each(PROVIDERS)("an outcome without its decision's id, on %s", (provider) => {
  const server = useServer(provider);
  const ask = (agent: ApiClient, command: string, callId?: string) => agent.ask({ ...shell(command), runId, callId });
  const report = (agent: ApiClient, body: object) => agent.post("/outcomes", { runId, status: "succeeded", ...body });

  it("finds its call by id, behind any number that have ended, on a server that has not met the run", async () => {
    const agent = await server.agent();
    const slow = await ask(agent, "npm test", "slow");
    expect(slow.callId).toBe("slow");
    for (let round = 0; round < 21; round++) {
      const ids = Array.from({ length: 10 }, (_, at) => `call-${round}-${at}`);
      await Promise.all(ids.map((callId) => ask(agent, "ls", callId).then(() => report(agent, { callId }))));
    }
    const other = await new TestServer().start(server.storage);
    onTestFinished(() => other.running.stop());
    const there = new ApiClient(other.url, agent.key);
    const { body } = await report(there, { callId: "slow", ending: "unknown" });
    expect(body).toMatchObject({ id: slow.id, outcome: { status: "succeeded", ending: "unknown" } });
    expect((await report(agent, { callId: "slow", status: "failed" })).status).toBe(404);

    const next = await ask(agent, "ls", "next");
    expect((await report(there, { callId: "next" })).body.id).toBe(next.id);
  });

  it("finds by its action the newest approval without an outcome", async () => {
    const agent = await server.agent();
    const [first, second] = [await ask(agent, "git log"), await ask(agent, "git log"), await ask(agent, "ls")];
    expect((await report(agent, shell("git log"))).body.id).toBe(second.id);
    expect((await report(agent, shell("git log"))).body.id).toBe(first.id);
    expect((await report(agent, shell("git log"))).status).toBe(404);
    expect((await report(agent, shell("ls", "/srv/other"))).status).toBe(404);
  });

  it("finds nothing of another agent or run, and nothing that waits, was denied or was erased", async () => {
    const [agent, stranger] = [await server.agent(), await server.agent()];
    await ask(agent, "ls", "routine");
    await ask(agent, "git push origin main", "waits");
    await server.admin.answer(await ask(agent, "git push origin other", "denied"), "no");
    const erased = await ask(agent, "pwd", "erased");
    const remains = await server.admin.ok("POST", `/decisions/${erased.id}/erase`, { reason: "A leak" });
    expect(remains.callId).toBeNull();
    const replies = await Promise.all([
      report(stranger, { callId: "routine" }),
      report(agent, { callId: "routine", runId: "another" }),
      ...["waits", "denied", "erased"].map((callId) => report(agent, { callId })),
    ]);
    expect(replies.map(({ status }) => status)).toEqual([404, 404, 404, 404, 404]);
    expect((await report(agent, {})).body.detail).toContain("Give callId or action");
  });

  it("tells apart two actions that differ in a secret, masks that in the detail, and gives the approver's note", async () => {
    const agent = await server.agent();
    const [mine, other] = ["quince-4711", "medlar-0815"].map((password) => `./deploy --password ${password}`);
    const card = await ask(agent, mine);
    await server.admin.answer(card, "yes", { note: "Only today" });
    await server.admin.answer(await ask(agent, other), "yes");
    const { body } = await report(agent, { ...shell(mine), status: "failed", detail: "quince-4711 was refused" });
    expect(body).toMatchObject({
      id: card.id,
      result: { note: "Only today" },
      outcome: { detail: "[masked] was refused" },
    });
  });
});
