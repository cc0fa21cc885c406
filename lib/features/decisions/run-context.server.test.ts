import { describe, expect, it } from "vitest";
import { type ApiClient, shell } from "@/test/support/client";
import { History } from "@/test/support/history";
import { useServer } from "@/test/support/server";
import { PROVIDERS } from "@/test/support/storage";

describe.each(PROVIDERS)("a card's context on %s", (provider) => {
  const server = useServer(provider);
  const call = (agent: ApiClient, runId: string | undefined, command: string) =>
    agent.ask({ ...shell(command), title: command, runId });
  const earlier = async ({ id }: { id: string }) => (await server.admin.ok("GET", `/decisions/${id}/earlier`)).items;
  const titles = async (decision: { id: string }) => (await earlier(decision)).map(({ title }: any) => title);

  it("gives the last five calls before it, of its own agent's run, with how each went", async () => {
    const [agent, other] = [await server.agent(), await server.agent()];
    const opening = await call(agent, "one", "cat 0");
    for (const n of [1, 2, 3]) await call(agent, "one", `cat ${n}`);
    const tests = await call(agent, "one", "npm test");
    await agent.ok("POST", `/decisions/${tests.id}/outcome`, { status: "failed" });
    await call(other, "one", "cat another-agent");
    await call(agent, "two", "cat another-run");
    await server.admin.answer(await call(agent, "one", "git push"), "2");
    const card = await call(agent, "one", "git push origin fix");
    await call(agent, "one", "cat later");

    expect(await earlier(card)).toMatchObject([
      { title: "cat 1" },
      { title: "cat 2" },
      { title: "cat 3", status: "approved", outcome: null },
      { title: "npm test", outcome: "failed" },
      { title: "git push", status: "denied" },
    ]);
    expect(await titles(opening)).toEqual([]);
    await call(agent, undefined, "ls");
    expect(await titles(await call(agent, undefined, "git push"))).toEqual([]);
  });

  it("finds them behind hundreds of the agent's other calls", async () => {
    const history = new History(server.app);
    const agent = await history.agent("busy-bot");
    const story = (runId: string, title: string) => ({
      at: new Date().toISOString(),
      agent,
      request: { title, runId, effects: ["read"] },
      turns: [],
    });
    const states = await history.tell(
      ...[1, 2, 3, 4, 5, 6].map((n) => story("slow", `Step ${n}`)),
      ...Array.from({ length: 210 }, () => story("quick", "Other")),
      ...[7, 8, 9].map((n) => story("slow", `Step ${n}`)),
    );
    expect(await titles(states.at(-2)!)).toEqual(["Step 3", "Step 4", "Step 5", "Step 6", "Step 7"]);
  });

  it("shows an erased call as erased, and nothing to a person outside the project", async () => {
    const agent = await server.agent(undefined, { project: "payroll" });
    const { id } = await call(agent, "pay", "cat salaries.csv");
    const card = await call(agent, "pay", "git push");
    await server.admin.ok("POST", "/audit/erase", { ids: [id], reason: "Private" });
    expect(await earlier(card)).toMatchObject([{ id, erased: true }]);
    expect(JSON.stringify(await earlier(card))).not.toContain("salaries");
    const outsider = await server.person("approver", { projects: ["default"] });
    expect((await outsider.get(`/decisions/${card.id}/earlier`)).status).toBe(404);
  });

  it("is searched while the card waits", async () => {
    const agent = await server.agent();
    const task = `${"Tidy the checkout. ".repeat(80)}Then feed the Quokka.`;
    const run = { task, repo: "github.com/acme/wombat", branch: "fix/numbat", subagent: "Bilby" };
    await agent.ask({ ...shell("git status"), runId: "zoo", run });
    const { id } = await agent.ask({ ...shell("git push"), runId: "zoo", run });
    for (const q of ["quokka", "acme/wombat", "fix/numbat", "bilby"]) {
      const { items } = await server.admin.ok("GET", `/decisions?status=pending&q=${q}`);
      expect(items, q).toMatchObject([{ id }]);
    }
  });
});
