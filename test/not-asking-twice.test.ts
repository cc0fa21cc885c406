import { beforeAll, describe, expect, it } from "vitest";
import { useServer } from "./support/server";
import { asked, labels, menuSkill } from "./support/skills";
import { PROVIDERS } from "./support/storage";

const REGION = { region: ["eu", "us", "asia"] };

describe.each(PROVIDERS)("not asking twice on %s", (provider) => {
  const server = useServer(provider);

  beforeAll(async () => {
    await server.admin.ok("PUT", "/skills/look", { ...menuSkill(REGION), templates: { home: { region: "eu" } } });
    await server.admin.ok("PUT", "/skills/logs", menuSkill(REGION));
    await server.admin.ok("PUT", "/skills/deploy", menuSkill(REGION, ["production"]));
    await server.admin.ok("PUT", "/skills/resize", menuSkill({ ...REGION, size: ["small", "large"] }));
  });

  let choices = 0;
  async function afterChoosing(region: string) {
    // Its own project, so that these picks move no other test's menu.
    const agent = await server.agent(undefined, { project: `chose-${++choices}` });
    const first = await server.admin.answer(await agent.ask({ skill: "look", runId: "r" }), { region });
    return { agent, first };
  }

  it("carries a confirmed value silently to a harmless skill of the same agent and run only", async () => {
    const { agent } = await afterChoosing("us");
    expect((await agent.ask({ skill: "logs", runId: "r" })).result).toMatchObject({
      parameters: { region: "us" },
      sources: { region: "carried" },
    });
    expect((await agent.ask({ skill: "logs", runId: "r", values: { region: "eu" } })).result.parameters.region).toBe(
      "eu",
    );
    expect(asked(await agent.ask({ skill: "logs", runId: "another" }))).toEqual(["region"]);
    expect(asked(await (await server.agent()).ask({ skill: "logs", runId: "r" }))).toEqual(["region"]);
  });

  it("settles three skills of one run in four stages: one of questions, and each skill's gate", async () => {
    const agent = await server.agent();
    const stages: string[] = [];
    for (const effect of ["external", "production", "money"]) {
      await server.admin.ok("PUT", `/skills/${effect}`, menuSkill({ ...REGION, size: ["small", "large"] }, [effect]));
      let decision = await agent.ask({ skill: effect, runId: "r" });
      while (decision.stage) {
        stages.push(decision.stage.kind);
        const answer = decision.stage.kind === "gate" ? "yes" : { region: "us", size: "large" };
        decision = await server.admin.answer(decision, answer);
      }
      expect(decision.result.parameters).toEqual({ region: "us", size: "large" });
    }
    expect(stages).toEqual(["questions", "gate", "gate", "gate"]);
  });

  it("names on the gate the decision in which a person confirmed a value, and lets it be changed there", async () => {
    const { agent, first } = await afterChoosing("us");
    await agent.ask({ skill: "logs", runId: "r" });
    const gate = await agent.ask({ skill: "deploy", runId: "r" });
    expect(gate).toMatchObject({ stage: { kind: "gate" }, values: [{ value: "us", confirmedIn: first.id }] });

    const menu = await server.admin.ok("POST", `/decisions/${gate.id}/answer`, { version: 1, change: "region" });
    const changed = await server.admin.answer(await server.admin.answer(menu, { region: "eu" }), "yes");
    expect(changed.result.parameters).toEqual({ region: "eu" });
    expect((await server.admin.ok("GET", `/decisions/${gate.id}/replay`)).recomputed.same).toBe(true);
    expect((await agent.ask({ skill: "logs", runId: "r" })).values).toMatchObject([
      { value: "eu", confirmedIn: gate.id },
    ]);
  });

  it("asks about carried values where a rule lifts the gate, in a batch and in bulk too", async () => {
    const agent = await server.agent(undefined, { project: "lifted" });
    const rules = [{ id: "deploys", match: { skill: "deploy" }, then: "allow", waives: ["production"] }];
    await server.admin.ok("PUT", "/projects/lifted/policy", {
      stakes: "normal",
      threshold: 80,
      trustedServers: [],
      rules,
    });
    for (const region of ["us", "eu"])
      await server.admin.answer(await agent.ask({ skill: "look", runId: region }), { region });
    const items = ["us", "us", "eu"].map((runId) => ({ runId }));
    const { decisions } = await agent.ok("POST", "/batches", { shared: { skill: "deploy" }, items });
    expect(labels(decisions[0])).toEqual(["Use prior confirmation", "Reconfirm"]);

    await server.admin.ok("POST", "/answers", { items: [{ id: decisions[0].id, version: 1, reply: "1" }] });
    const now = await Promise.all(decisions.map((decision: any) => agent.decision(decision)));
    expect(now.map(({ status }) => status)).toEqual(["approved", "approved", "pending"]);
    expect((await server.admin.ok("GET", `/decisions/${now[1].id}/replay`)).recomputed.same).toBe(true);
  });

  it("carries from and to a field that is the same as another skill's, and takes that back after a failure", async () => {
    const zone = { enum: REGION.region, "x-same-as": "region" };
    const schema = { properties: { zone }, required: ["zone"] };
    await server.admin.ok("PUT", "/skills/ping", { effects: ["read"], schema });
    const { agent } = await afterChoosing("us");
    const ping = await agent.ask({ skill: "ping", runId: "r" });
    expect(ping.result.parameters).toEqual({ zone: "us" });
    await server.admin.answer(await agent.ask({ skill: "ping", runId: "other" }), { zone: "asia" });
    expect((await agent.ask({ skill: "logs", runId: "other" })).result.parameters).toEqual({ region: "asia" });

    await agent.ok("POST", `/decisions/${ping.id}/outcome`, { status: "failed" });
    expect(asked(await agent.ask({ skill: "logs", runId: "r" }))).toEqual(["region"]);
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });
  });

  it("carries a value that a person approved at a gate, but not one that nobody saw or that was denied", async () => {
    const agent = await server.agent();
    await agent.ask({ skill: "look", runId: "r", values: { region: "asia" } });
    await server.admin.answer(
      await server.admin.answer(await agent.ask({ skill: "deploy", runId: "r" }), { region: "eu" }),
      "no",
    );
    expect(asked(await agent.ask({ skill: "logs", runId: "r" }))).toEqual(["region"]);

    await server.admin.answer(await agent.ask({ skill: "deploy", runId: "r", values: { region: "us" } }), "yes");
    expect((await agent.ask({ skill: "logs", runId: "r" })).result.parameters).toEqual({ region: "us" });
  });

  it("takes a value back after a failure, and shows the error and the earlier choice on the retry", async () => {
    const { agent, first } = await afterChoosing("asia");
    await agent.ok("POST", `/decisions/${first.id}/outcome`, { status: "failed", detail: "No capacity in asia" });
    expect(asked(await agent.ask({ skill: "logs", runId: "r" }))).toEqual(["region"]);

    const retry = await agent.ask({ skill: "look", runId: "r", retryOf: first.id, values: first.result.parameters });
    expect(retry).toMatchObject({
      previousError: "No capacity in asia",
      stage: { questions: [{ suggestion: "asia" }] },
    });
    expect((await server.admin.answer(retry, { region: "eu" })).values[0]).toMatchObject({
      value: "eu",
      source: "person",
    });
  });

  it("suggests on a retry what the person chose under an inline schema, and not what the agent has dropped", async () => {
    const agent = await server.agent();
    const request = menuSkill({ ...REGION, size: ["small", "large"] }, ["production"]);
    const gate = await server.admin.answer(await agent.ask({ ...request, values: { size: "large" } }), {
      region: "us",
    });
    const { id } = await server.admin.answer(gate, "yes");
    await agent.ok("POST", `/decisions/${id}/outcome`, { status: "failed" });

    const { stage } = await agent.ask({ ...request, retryOf: id });
    const marked = stage.questions.map(({ options }: any) => options.find(({ suggested }: any) => suggested)?.value);
    expect(marked).toEqual(["us", undefined]);
  });

  it("moves a clear favourite to the top, and never changes a menu that was shown", async () => {
    const agent = await server.agent(undefined, { project: "habits" });
    const shown = await agent.ask({ skill: "logs" });
    for (let picks = 0; picks < 3; picks++) {
      const decision = await agent.ask({ skill: "logs" });
      expect(labels(decision)).toEqual(["eu", "us", "asia"]);
      await server.admin.answer(decision, { region: "asia" });
    }
    expect(labels(await agent.ask({ skill: "logs" }))).toEqual(["asia", "eu", "us"]);
    expect((await server.admin.answer(shown, "1")).result.parameters).toEqual({ region: "eu" });
  });

  it("fills values from a template, which the request's own values override", async () => {
    const agent = await server.agent();
    expect((await agent.ask({ skill: "look", template: "Home" })).result.sources).toEqual({ region: "template" });
    expect(
      (await agent.ask({ skill: "look", template: "home", values: { region: "us" } })).result.parameters.region,
    ).toBe("us");
    expect((await agent.post("/decisions", { skill: "look", template: "away" })).body.availableOptions).toEqual([
      "home",
    ]);
  });

  it("asks a batch's common question once, and leaves each item its own questions and its own gate", async () => {
    const agent = await server.agent(undefined, { project: "batches" });
    const items = [{}, {}, { skill: "resize" }, { skill: "deploy" }, { values: { region: "asia" } }];
    const { id, decisions } = await agent.ok("POST", "/batches", { shared: { skill: "look" }, items });
    expect(decisions.map((decision: any) => decision.batchId)).toEqual(items.map(() => id));
    const waiting = agent.decision(decisions[1], 60);
    await server.admin.answer(decisions[0], "2");

    expect((await waiting).result).toMatchObject({
      parameters: { region: "us" },
      decidedBy: expect.arrayContaining([expect.objectContaining({ id: server.admin.id })]),
    });
    const [resize, deploy, given] = await Promise.all(
      decisions.slice(2).map((decision: any) => agent.decision(decision)),
    );
    expect(asked(resize)).toEqual(["size"]);
    expect(deploy).toMatchObject({ status: "pending", stage: { kind: "gate" }, values: [{ value: "us" }] });
    expect(given.result.parameters).toEqual({ region: "asia" });
    expect(await server.admin.ok("GET", `/decisions/${resize.id}/replay`)).toMatchObject({
      recomputed: { same: true },
    });
  });

  it("lists the items that an answer would also settle, and reaches only those that the person names", async () => {
    const agent = await server.agent();
    const items = [
      {},
      { title: "Named" },
      { title: "Not named", skill: "resize" },
      { skill: "resize", values: { region: "eu" } },
    ];
    const { decisions } = await agent.ok("POST", "/batches", { shared: { skill: "look" }, items });
    const [first, named, unnamed] = decisions;
    expect((await server.admin.decision(first)).stage.sharedWith).toEqual([
      { id: named.id, title: "Named", questionIds: ["region"], values: [] },
      { id: unnamed.id, title: "Not named", questionIds: ["region"], values: [] },
    ]);

    await expect(server.admin.answer(first, "1", { shareWith: ["Named"] })).rejects.toThrow("the id of a decision");
    await server.admin.answer(first, { region: "us" }, { shareWith: [named.id] });
    expect((await agent.decision(named)).result.parameters).toEqual({ region: "us" });
    expect(await agent.decision(unnamed)).toMatchObject({ version: 1, values: [] });
  });

  it("gives each item of a batch its own reply when several are answered together", async () => {
    const agent = await server.agent(undefined, { project: "together" });
    const { decisions } = await agent.ok("POST", "/batches", { shared: { skill: "look" }, items: [{}, {}, {}] });
    const items = ["1", "2"].map((reply, at) => ({ id: decisions[at].id, version: 1, reply }));
    const answered = await server.admin.ok("POST", "/answers", { items });
    expect(answered.items.map(({ decision }: any) => decision?.result.parameters.region)).toEqual(["eu", "us"]);
    expect((await agent.decision(decisions[2])).status).toBe("approved");
  });

  it("never shares a gate, or an answer that another item's schema refuses", async () => {
    const agent = await server.agent();
    const gates = await agent.ok("POST", "/batches", {
      shared: { title: "Go", effects: ["production"] },
      items: [{}, {}],
    });
    await server.admin.answer(gates.decisions[0], "yes");
    expect((await agent.decision(gates.decisions[1])).status).toBe("pending");

    const named = (pattern: string) => ({
      schema: { properties: { tag: { type: "string", pattern } }, required: ["tag"] },
    });
    const { decisions } = await agent.ok("POST", "/batches", { items: [named("^v"), named("^release")] });
    await server.admin.answer(decisions[0], { tag: "v2" });
    expect(await agent.decision(decisions[1])).toMatchObject({ version: 1, values: [] });
  });

  it("gives a whole batch one answer when two people answer it at once", async () => {
    const agent = await server.agent();
    const { decisions } = await agent.ok("POST", "/batches", { shared: { skill: "look" }, items: [{}, {}, {}] });
    const replies = await Promise.all(
      ["eu", "us"].map((region, at) =>
        server.admin.post(`/decisions/${decisions[at].id}/answer`, { version: 1, answers: { region } }),
      ),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
    const settled = await Promise.all(decisions.map((decision: any) => agent.decision(decision)));
    expect(new Set(settled.map(({ result }) => result.parameters.region)).size).toBe(1);
  });

  it("creates all of a batch or none, merges shared values, and repeats it for the same key", async () => {
    const agent = await server.agent();
    const shared = { skill: "resize", values: { region: "eu" } };
    const refused = await agent.post("/batches", { shared, items: [{}, { titel: "x" }] });
    expect(refused.body).toMatchObject({ status: 422, errors: [{ path: "items.1.titel" }] });
    expect((await agent.post("/batches", { shared, items: Array(101).fill({}) })).status).toBe(422);
    expect((await agent.get("/decisions")).body.items).toEqual([]);

    const send = (size: string) =>
      agent.post("/batches", { shared, items: [{ values: { size } }, {}] }, { "idempotency-key": "k" });
    const [first, again] = [await send("large"), await send("large")];
    expect(first.body.decisions[0].result.parameters).toEqual({ region: "eu", size: "large" });
    expect([first.status, again.status, again.body]).toEqual([201, 200, first.body]);
    expect((await send("small")).body.code).toBe("idempotency_mismatch");
  });
});
