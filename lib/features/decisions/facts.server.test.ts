import { describe, expect, it } from "vitest";
import { exportedEvents, saveIn, toJsonLines } from "@/test/support/audit-files";
import { shell } from "@/test/support/client";
import { runCli } from "@/test/support/process";
import { useServer } from "@/test/support/server";
import { PROVIDERS } from "@/test/support/storage";
import { eventsHolding } from "@/test/support/traces";

const NEED = { about: "text", path: "/srv/shop/go.sh" };
const RUNS_IT = shell("sh go.sh");

function holding(text: string, ...others: object[]): object {
  return { given: [{ ...NEED, is: "file", text, stamp: "1" }, ...others] };
}

describe.each(PROVIDERS)("a client's facts, on %s", (provider) => {
  const server = useServer(provider);

  it("are asked for only from a caller that offers them, with nothing recorded until they come", async () => {
    const agent = await server.agent();
    const headers = { "idempotency-key": "once" };
    const first = await agent.post("/decisions", { ...RUNS_IT, facts: {} }, headers);
    expect(first).toMatchObject({ status: 428, body: { code: "facts_needed", needs: [NEED] } });
    expect((await agent.ok("GET", "/decisions")).items).toEqual([]);
    const second = await agent.post("/decisions", { ...RUNS_IT, facts: holding("ls\n") }, headers);
    expect(second).toMatchObject({ status: 201, body: { status: "approved" } });
    const repeat = await agent.post("/decisions", { ...RUNS_IT, facts: {} }, headers);
    expect(repeat).toMatchObject({ status: 200, body: { id: second.body.id } });
    for (const facts of [undefined, { isFinal: true }, { given: [NEED] }])
      expect(await agent.ask({ ...RUNS_IT, facts })).toMatchObject({ status: "pending" });
  });

  it("are recorded masked and only if used, and replay from the record alone", async () => {
    const agent = await server.agent();
    const unused = { about: "text", path: "/srv/shop/other.sh", is: "file", text: "echo never-used" };
    const card = await agent.ask({ ...RUNS_IT, facts: holding("export DB_PASSWORD=k9Xw2mQv7TzR4bLp\n", unused) });
    expect(card.scripts).toEqual([
      { path: NEED.path, text: "export DB_PASSWORD=[masked]\n", isCertain: false, fromDisk: true },
    ]);
    for (const marker of ["k9Xw2mQv7TzR4bLp", "never-used"])
      expect(await eventsHolding(server.storage, marker)).toEqual([]);
    for (const { id } of [card, await agent.ask({ ...RUNS_IT, facts: holding("ls\n") })])
      expect(await server.admin.ok("GET", `/decisions/${id}/replay`)).toMatchObject({ recomputed: { same: true } });
    const file = saveIn(server.storage.dataDir, toJsonLines(await exportedEvents(server.admin)));
    expect(await runCli(["audit", "replay", file], {})).toMatchObject({ code: 0 });
  });

  it("have to come again with the claim, which is not used up until they match", async () => {
    const agent = await server.agent();
    const card = await agent.ask({ ...RUNS_IT, facts: holding("frob\n") });
    await server.admin.answer(card, "yes");
    const claim = (facts?: object) => agent.post(`/decisions/${card.id}/claim`, { ...RUNS_IT, facts });
    expect(await claim()).toMatchObject({ status: 428, body: { needs: [NEED] } });
    expect(await claim(holding("frob --all\n"))).toMatchObject({ status: 409, body: { code: "not_approved" } });
    expect(await claim(holding("frob\n"))).toMatchObject({ status: 200 });
  });

  it("are erased with their decision, and with the call that wrote the text", async () => {
    const agent = await server.agent();
    const erase = ({ id }: { id: string }) => server.admin.ok("POST", `/decisions/${id}/erase`, { reason: "A leak" });
    const alone = await agent.ask({ ...RUNS_IT, facts: holding("echo own-marker\n") });
    const content = "echo written-marker\n";
    const action = { tool: "Write", input: { file_path: NEED.path, content }, cwd: "/srv/shop" };
    const writer = await agent.ask({ action, runId: "run" });
    await agent.ok("POST", `/decisions/${writer.id}/outcome`, { status: "succeeded" });
    await agent.ask({ ...RUNS_IT, runId: "run", facts: holding(content) });
    expect(await eventsHolding(server.storage, "written-marker")).toHaveLength(2);
    for (const decision of [alone, writer]) await erase(decision);
    for (const marker of ["own-marker", "written-marker"])
      expect(await eventsHolding(server.storage, marker)).toEqual([]);
  });

  it("are refused past their limits, and in a batch", async () => {
    const agent = await server.agent();
    const long = { ...NEED, text: "a".repeat(30_000) };
    for (const given of [Array(101).fill(NEED), Array(9).fill(long), [{ ...NEED, text: "a".repeat(40_000) }]])
      expect(await agent.post("/decisions", { ...RUNS_IT, facts: { given } })).toMatchObject({ status: 422 });
    expect(await agent.post("/batches", { items: [{ ...RUNS_IT, facts: holding("ls\n") }] })).toMatchObject({
      status: 422,
    });
  });
});
