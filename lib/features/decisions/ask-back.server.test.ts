import { describe, expect, it, vi } from "vitest";
import { type ApiClient, shell } from "@/test/support/client";
import { useServer } from "@/test/support/server";
import { PROVIDERS } from "@/test/support/storage";
import { eventsHolding } from "@/test/support/traces";
import { answerThrough, ASK_BACK } from "./answer-through";

const idsOf = ({ items }: any) => items.map(({ id }: any) => id);

describe.each(PROVIDERS)("asking back, on %s", (provider) => {
  const server = useServer(provider);
  const askBack = ({ id }: { id: string }, question = "Why?", by: ApiClient = server.admin) =>
    by.ok("POST", `/decisions/${id}/ask-back`, { question });
  const list = async (query: string) => idsOf(await server.admin.ok("GET", `/decisions?${query}`));

  it("wakes the agent, threads its tries, and counts as a denial nowhere", async () => {
    const agent = await server.agent(undefined, { project: "threads" });
    const push = { ...shell("git push origin main"), runId: "threads" };
    const first = await agent.ask(push);
    const [heard] = await Promise.all([agent.decision(first, 30), askBack(first, "  Is CI green? ")]);
    expect(heard).toMatchObject({ status: "denied", askedBack: true, result: { question: "Is CI green?" } });
    const second = await agent.ask({ ...push, explanation: "It is" });
    await askBack(second, "And the quokka test?");
    // Two denials would have silenced this one.
    const third = await agent.ask({ ...push, explanation: "Passed, says the wombat" });
    expect(third).toMatchObject({ status: "pending", retryOf: second.id, verdict: first.verdict });
    expect(third.thread).toMatchObject([
      { decisionId: first.id, by: { id: server.admin.id }, question: "Is CI green?", explanation: "It is" },
      { decisionId: second.id, question: "And the quokka test?" },
    ]);
    await server.admin.answer(third, "yes");

    expect(await list(`retryOf=${first.id}`)).toEqual([second.id]);
    expect(await list("project=threads&status=asked_back")).toEqual([second.id, first.id]);
    expect(await list("project=threads&status=denied")).toEqual([]);
    expect(await list("project=threads&said=no")).toEqual([]);
    expect([await list("q=quokka"), await list("q=wombat")]).toEqual([[second.id], [third.id]]);
    expect((await server.admin.ok("GET", "/runs/threads")).counts).toMatchObject({ asked: 3, denied: 0 });
    const { byStatus } = await server.admin.ok("GET", "/dashboard?project=threads");
    expect(byStatus).toMatchObject({ denied: { count: 0 }, asked_back: { count: 2 }, approved: { count: 1 } });
    const replay = await server.admin.ok("GET", "/runs/threads/replay");
    expect(replay).toMatchObject({ verified: true, recomputed: { same: true } });
    expect(replay.steps.map(({ summary }: any) => summary)).toContain("Asked the agent: Is CI green?");
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });
  });

  it("lets no scope spare the next try, until a person has settled one", async () => {
    const [agent, other] = [
      await server.agent(undefined, { project: "scoped" }),
      await server.agent(undefined, { project: "scoped" }),
    ];
    const sync = shell("frobnicate sync");
    const [first, twin] = [await agent.ask(sync), await other.ask(sync)];
    await askBack(first);
    await server.admin.answer(twin, "yes", { remember: "project" });
    expect(await other.ask(sync)).toMatchObject({ status: "approved", retryOf: null });
    expect(await agent.ask({ ...sync, observe: true })).toMatchObject({ wouldBe: "allowed", retryOf: null });

    const withdrawn = await agent.ask(sync);
    await agent.ok("POST", `/decisions/${withdrawn.id}/cancel`);
    const again = await agent.ask(sync);
    for (const next of [withdrawn, again])
      expect(next).toMatchObject({ status: "pending", retryOf: first.id, verdict: { rule: "asked-back" } });
    await server.admin.answer(again, "yes");
    await agent.ok("POST", `/decisions/${again.id}/claim`, sync);
    expect((await server.admin.ok("GET", `/decisions/${again.id}/replay`)).recomputed.same).toBe(true);
    expect(await agent.ask(sync)).toMatchObject({ status: "approved", retryOf: null });
  });

  it("puts an owned agent's reply to the admin who asked, beside its owner", async () => {
    const [owner, stranger] = [await server.person("approver"), await server.person("approver")];
    const agent = await server.agent(undefined, { owner: owner.email });
    const first = await agent.ask(shell("git push origin main"));
    expect((await stranger.post(`/decisions/${first.id}/ask-back`, { question: "Why?" })).status).toBe(404);
    expect((await owner.post(`/decisions/${first.id}/ask-back`, { question: " " })).status).toBe(422);
    await askBack(first);
    const next = await agent.ask(shell("git push origin main"));
    const { items } = await server.admin.ok("GET", `/decisions?mine=true&view=summary&agent=${agent.name}`);
    expect(items).toMatchObject([{ id: next.id, answersQuestion: true, askedOf: [owner.email, server.admin.email] }]);
    expect((await stranger.get(`/decisions/${next.id}`)).status).toBe(404);
    expect((await owner.ok("GET", `/decisions/${next.id}/replay`)).recomputed.same).toBe(true);
  });

  it("follows that admin to a new email, and shows nothing to whoever gets the old one", async () => {
    const [owner, asker] = [await server.person("approver"), await server.person("admin")];
    const agent = await server.agent(undefined, { owner: owner.email });
    const push = { ...shell("git push origin main"), editable: true };
    await askBack(await agent.ask(push), "Why?", asker);
    const next = await agent.ask(push);
    await server.admin.ok("PATCH", `/users/${asker.id}`, { email: "moved@example.com" });
    const heir = await server.person("approver", { name: asker.name });
    expect(heir.email).toBe(asker.email);

    const expectFollowed = async () => {
      expect((await heir.get(`/decisions/${next.id}`)).status).toBe(404);
      const { items } = await asker.ok("GET", `/decisions?mine=true&view=summary&ids=${next.id}`);
      expect(items).toMatchObject([{ askedOf: [owner.email, "moved@example.com"] }]);
    };
    await expectFollowed();
    // An edit has its stage worked out afresh.
    const edit = { version: next.version, input: { command: "git push origin topic" } };
    await owner.ok("POST", `/decisions/${next.id}/answer`, edit);
    await expectFollowed();
    expect((await owner.ok("GET", `/decisions/${next.id}/replay`)).recomputed.same).toBe(true);
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });
  });

  it("shows a guest only the tries that were put to them", async () => {
    const [owner, guest] = [await server.person("approver"), await server.person("approver")];
    const agent = await server.agent(undefined, { owner: owner.email, project: "guests" });
    const rules = [
      { id: "releases", then: "ask", match: { command: "git push * release*" }, approvers: [guest.email] },
    ];
    await server.admin.ok("PUT", "/projects/guests/policy", { rules });
    const first = await agent.ask(shell("git push origin okapi"));
    await askBack(first, "Is that the tapir fix?", owner);
    const second = await agent.ask({ ...shell("git push origin release"), retryOf: first.id });
    await askBack(second, "Which release?", guest);
    const third = await agent.ask({ ...shell("git push origin release"), explanation: "The second" });

    const questionsFor = async (person: ApiClient) =>
      (await person.decision(third)).thread.map(({ question }: any) => question);
    expect(await questionsFor(owner)).toEqual(["Is that the tapir fix?", "Which release?"]);
    expect(await questionsFor(guest)).toEqual(["Which release?"]);
    const paths = ["", "/replay", "/replay/tries"].flatMap((end) =>
      [second, third].map(({ id }) => `/decisions/${id}${end}`),
    );
    for (const path of [...paths, "/decisions?project=guests"]) {
      expect(JSON.stringify(await owner.ok("GET", path)), path).toContain("okapi");
      expect(JSON.stringify(await guest.ok("GET", path)), path).not.toMatch(/okapi|tapir/);
    }
    expect(idsOf(await guest.ok("GET", "/decisions?q=tapir"))).toEqual([]);
    const stranger = await server.agent(undefined, { project: "guests" });
    expect((await stranger.post("/decisions", { title: "Mine?", retryOf: first.id })).status).toBe(422);
    expect((await owner.ok("GET", `/decisions/${third.id}/replay/tries`)).recomputed.same).toBe(true);
  });

  it("looks up no question for routine work", async () => {
    const [asked, other] = [await server.agent(), await server.agent()];
    await askBack(await asked.ask(shell("git push origin main")));
    const work = () => Promise.all([asked, other].map((agent) => agent.ask(shell("git status"))));
    await work();
    const { cache } = server.app.store;
    const [get, loaded] = [cache.get.bind(cache), [] as string[]];
    const spy = vi
      .spyOn(cache, "get")
      .mockImplementation((key, types, load) => get(key, types, () => (loaded.push(key), load())));
    expect(await work()).toMatchObject([{ status: "approved" }, { status: "approved" }]);
    const lookUps = spy.mock.calls.map(([key]) => key);
    spy.mockRestore();
    expect(lookUps).toContain("questioned");
    expect(loaded.filter((key) => key.startsWith("questioned"))).toEqual([]);
  });

  it("takes a question from a message, for the version that it showed", async () => {
    const { id } = await (await server.agent()).ask(shell("git push origin main"));
    const presser = { channel: "slack", userId: server.admin.id, identity: "T1/U1" } as const;
    const press = (version: number, note: string) =>
      answerThrough(server.app, presser, { decisionId: id, version, reply: ASK_BACK, note });
    expect([await press(2, "Why?"), await press(1, " ")]).toMatchObject([{ code: "stale_version" }, { ok: false }]);
    expect(await press(1, "Why?")).toMatchObject({
      decision: { result: { question: "Why?", chain: [{}, { channel: "slack" }] } },
    });
  });

  it("cancels what depends on a step, and finds that step in the plan's next try", async () => {
    const agent = await server.agent();
    const items = [
      { key: "push", ...shell("git push origin main") },
      { key: "look", ...shell("git status"), dependsOn: ["push"] },
    ];
    const [push, look] = (await agent.ok("POST", "/batches", { items })).decisions;
    await askBack(push);
    expect((await agent.decision(look)).result.note).toContain("was sent back with a question");
    expect((await agent.ok("POST", "/batches", { items })).decisions).toMatchObject([
      { retryOf: push.id },
      { retryOf: null },
    ]);
  });

  it("erases a question from every try that quotes it, and keeps that one was asked", async () => {
    const agent = await server.agent();
    const request = { title: "Write to the customer" };
    const first = await agent.ask(request);
    await askBack(first, "Is that Zebrafinch?");
    await askBack(await agent.ask(request));
    const third = await agent.ask(request);
    expect(await eventsHolding(server.storage, "Zebrafinch")).toHaveLength(3);
    const erased = await server.admin.ok("POST", `/decisions/${first.id}/erase`, { reason: "A name" });
    expect(erased).toMatchObject({ erased: true, askedBack: true, result: { question: null } });
    expect(await eventsHolding(server.storage, "Zebrafinch")).toEqual([]);
    expect(await list("q=zebrafinch")).toEqual([]);
    expect(await agent.decision(third)).toMatchObject({ status: "cancelled", erased: true });
    expect((await agent.ask({ ...request, retryOf: first.id })).thread).toBeUndefined();
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });
  });
});
