import { describe, expect, it } from "vitest";
import { shell } from "@/test/support/client";
import { useServer } from "@/test/support/server";
import { PROVIDERS } from "@/test/support/storage";

const OF_NO_DECISION = /^(?:grant|never|run)\./;

describe.each(PROVIDERS)("an approver's stream, on %s", (provider) => {
  const server = useServer(provider);

  it("tells of the scopes, nevers and pauses of their own projects alone, and of erased contexts", async () => {
    const { admin } = server;
    const agents = [await server.agent("a", { project: "theirs" }), await server.agent("b", { project: "mine" })];
    const approver = await server.person("approver", { projects: ["mine"] });
    const from = server.app.store.feed.seq;
    let last = { id: "" };
    for (const agent of agents) {
      const ask = (command: string) => agent.ask({ ...shell(command), runId: agent.name, run: { task: "Tidy up" } });
      await admin.answer(await ask("frobctl tidy"), "yes", { remember: "run" });
      last = await admin.answer(await ask("quux list"), "no", { never: "run" });
      for (const { id } of (await admin.ok("GET", "/grants")).items) await admin.ok("DELETE", `/grants/${id}`);
      await admin.ok("POST", `/runs/${agent.name}/pause`);
    }
    await admin.ok("POST", `/decisions/${last.id}/erase`, { reason: "A test" });
    const end = await agents[1].ask(shell("ls"));

    const headers = { authorization: `Bearer ${approver.key}`, "last-event-id": String(from) };
    const { body } = await fetch(`${server.url}/api/v1/events`, { headers });
    let received = "";
    for await (const chunk of body!.pipeThrough(new TextDecoderStream()))
      if ((received += chunk).includes(end.id)) break;
    const types = [...received.matchAll(/"type":"([^"]+)"/g)].map(([, type]) => type);
    expect(types.filter((type) => OF_NO_DECISION.test(type))).toEqual([
      "grant.created",
      "never.created",
      "never.revoked",
      "grant.revoked",
      "run.paused",
      "run.erased",
    ]);
  });
});
