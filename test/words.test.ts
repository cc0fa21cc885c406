import { describe, expect, it, vi } from "vitest";
import { ApiClient } from "./support/client";
import { requiring } from "./support/planning";
import { useServer } from "./support/server";
import { labels, menuSkill } from "./support/skills";

describe("the user's words and the order of menus", () => {
  const server = useServer();

  it("keeps the text, finds the decision by it, and replays its dates on another day in another zone", async () => {
    const agent = await server.agent();
    const schema = requiring({ due: { type: "string", format: "date" } });
    const text = "File the quokka report tomorrow";
    const decision = await agent.ask({ schema, text });
    const tomorrow = new Date(Date.parse(decision.createdAt) + 86_400_000).toISOString().slice(0, 10);
    expect(decision).toMatchObject({ text, stage: { questions: [{ suggestion: tomorrow, fromWords: "tomorrow" }] } });
    expect((await server.admin.ok("GET", "/decisions?q=quokka")).items).toMatchObject([{ id: decision.id }]);

    vi.stubEnv("TZ", "Pacific/Kiritimati").useFakeTimers({ toFake: ["Date"], now: Date.now() + 2 * 86_400_000 });
    const replay = await server.admin
      .ok("GET", `/decisions/${decision.id}/replay`)
      .finally(() => vi.unstubAllEnvs().useRealTimers());
    expect(replay).toMatchObject({ verified: true, recomputed: { same: true } });
    expect(JSON.stringify(replay)).toContain(text);

    const tooLong = await agent.post("/decisions", { schema, text: "a".repeat(10_001) });
    expect(tooLong).toMatchObject({ status: 422, body: { detail: expect.stringContaining("text") } });
  });

  it("asks once about a plan's shared value that the words go against, and every step takes the answer", async () => {
    const schema = requiring({ region: { enum: ["europe", "asia"], "x-same-as": "region" } });
    const shared = { schema, values: { region: "europe" }, text: "Set both up in Asia" };
    const items = [{ key: "first" }, { key: "second", dependsOn: ["first"] }];
    const { id } = await (await server.agent()).ok("POST", "/batches", { shared, items });
    const { version, stage } = await server.admin.ok("GET", `/batches/${id}`);
    expect(stage.questions).toMatchObject([{ options: [{ source: "agent" }, { source: "the user's words" }] }]);
    const { decisions } = await server.admin.ok("POST", `/batches/${id}/answer`, { version, reply: "2" });
    expect(decisions).toHaveLength(2);
    for (const step of decisions) {
      expect((await server.admin.ok("GET", `/decisions/${step.id}`)).values).toMatchObject([{ value: "asia" }]);
    }
  });

  it("keeps a card's order through others' answers, a new policy, a restart and going back", async () => {
    const agent = await server.agent(undefined, { project: "steady" });
    await server.admin.ok("PUT", "/skills/save", menuSkill({ mode: ["overwrite", "append", "merge"] }, ["external"]));
    const card = await agent.ask({ skill: "save" });
    expect(labels(card)).toEqual(["append", "merge", "overwrite"]);

    for (let times = 0; times < 3; times++) {
      await server.admin.answer(await server.admin.answer(await agent.ask({ skill: "save" }), { mode: "merge" }), "1");
    }
    expect(labels(await agent.ask({ skill: "save" }))).toEqual(["merge", "append", "overwrite"]);
    const rules = [{ id: "saves", match: { skill: "save" }, then: "ask" }];
    await server.admin.ok("PUT", "/projects/steady/policy", {
      stakes: "important",
      threshold: 90,
      trustedServers: [],
      rules,
    });
    await server.running.stop();
    await server.start(server.storage);
    const admin = new ApiClient(server.url, server.admin.key);

    const shown = await admin.ok("GET", `/decisions/${card.id}`);
    expect(shown.stage).toEqual(card.stage);
    const { version } = await admin.answer(shown, "1");
    expect((await admin.ok("POST", `/decisions/${card.id}/back`, { version })).stage).toEqual(card.stage);
  });
});
