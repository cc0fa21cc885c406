import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { planSchema } from "@/lib/contract/plan";
import { expireOverdue } from "@/lib/features/decisions/expire-overdue";
import { Sayso } from "@/lib/sdk";
import { shell } from "@/test/support/client";
import { addHttpDestination, eventually } from "@/test/support/notices";
import { RELEASE, RELEASE_SKILLS } from "@/test/support/plans";
import { TestServer, useServer } from "@/test/support/server";
import { labels } from "@/test/support/skills";
import { PROVIDERS } from "@/test/support/storage";

const gate = (key: string, ...dependsOn: string[]) => ({ key, dependsOn, title: `Do ${key}`, effects: ["external"] });
const routine = (key: string, ...dependsOn: string[]) => ({ key, dependsOn, title: `Read ${key}`, effects: ["read"] });
const taking = (field: string, schema: object, rest: object = {}) => ({
  title: `Take ${field}`,
  effects: ["read"],
  schema: { properties: { [field]: { ...schema, "x-same-as": "thing" } }, required: [field] },
  ask: "always",
  ...rest,
});

describe.each(PROVIDERS)("plans on %s", (provider) => {
  const server = useServer(provider, { SAYSO_ALLOW_PRIVATE_DESTINATIONS: "true" });
  let agent;
  const send = (items: object[], shared?: object) => agent.ok("POST", "/batches", { items, shared });
  const read = async ({ id }) => planSchema.parse(await server.admin.ok("GET", `/batches/${id}`)) as any;
  const statuses = async (plan) => (await read(plan)).decisions.map(({ status }) => status);
  const whole = (plan) => Promise.all(plan.decisions.map((step) => agent.decision(step)));
  const answer = async (plan, body: object) =>
    server.admin.ok("POST", `/batches/${plan.id}/answer`, { version: (await read(plan)).version, ...body });
  const reply = async (step, word: string) => server.admin.answer(await agent.decision(step), word);
  const claim = ({ id }) => agent.post(`/decisions/${id}/claim`, {});
  const setRules = (rules: object[]) =>
    server.admin.ok("PUT", "/projects/default/policy", { stakes: "normal", threshold: 80, trustedServers: [], rules });
  async function expectToReplay(plan) {
    for (const { id } of plan.decisions)
      expect(await server.admin.ok("GET", `/decisions/${id}/replay`)).toMatchObject({
        verified: true,
        recomputed: { same: true },
      });
  }

  beforeAll(async () => {
    agent = await server.agent("planner", { trusted: true });
    for (const [name, skill] of Object.entries(RELEASE_SKILLS)) await server.admin.ok("PUT", `/skills/${name}`, skill);
  });

  it.each([
    [[gate("a", "c"), gate("b", "a"), gate("c", "b")], '"a" → "c" → "b" → "a"'],
    [[gate("a", "a")], '"a" → "a"'],
    [[gate("a"), gate("b", "aa")], 'No step has the key "aa"'],
    [[gate("a"), gate(" a ")], 'Two steps have the key "a"'],
  ])("refuses bad links, and creates nothing: %#", async (items, cause) => {
    const fresh = await server.agent();
    const { status, body } = await fresh.post("/batches", { items });
    expect([status, body.detail]).toEqual([422, expect.stringContaining(cause)]);
    expect((await fresh.ok("GET", "/decisions")).items).toEqual([]);
  });

  it("holds a step, unannounced, until all that it depends on is approved", async () => {
    const hook = await addHttpDestination(server.admin, "webhook");
    const announced = async () =>
      (await hook.log())
        .filter(({ type }) => type === "decision.created")
        .map(({ title }) => title)
        .sort();
    const plan = await send([routine("c", "a", "b", "first"), gate("a"), gate("b"), gate("d", "c"), routine("first")]);
    const [c, a, b, d] = plan.decisions;
    expect(c).toMatchObject({ status: "pending", stage: null, step: { key: "c", waitsFor: ["a", "b"] } });
    const refused = await server.admin.post(`/decisions/${d.id}/answer`, { version: d.version, reply: "yes" });
    expect([refused.status, refused.body.detail]).toEqual([409, expect.stringContaining('held for step "c"')]);
    expect((await claim(c)).body.code).toBe("not_approved");
    expect(await announced()).toEqual(["Do a", "Do b"]);

    const waiting = agent.decision(c, 60);
    await reply(a, "yes");
    expect((await agent.decision(c)).step.waitsFor).toEqual(["b"]);
    await reply(b, "yes");
    expect((await waiting).result.chain.map(({ summary }) => summary)).toContain(
      'No longer held for step "b", now approved',
    );
    expect((await agent.decision(d)).stage.kind).toBe("gate");
    expect(await announced()).toEqual(["Do a", "Do b", "Do d"]);
    expect((await claim(c)).status).toBe(200);
    await expectToReplay(plan);
    await server.admin.ok("DELETE", `/destinations/${hook.id}`);
  });

  it("cancels all that depends on a step, however that ends", async () => {
    const chain = (first: object = {}) => [{ ...gate("a"), ...first }, routine("b", "a"), gate("c", "b"), gate("free")];
    const denied = await send(chain());
    await reply(denied.decisions[0], "no");
    expect(await statuses(denied)).toEqual(["denied", "cancelled", "cancelled", "pending"]);
    expect((await whole(denied))[2].result.note).toBe(
      'It depends on step "b", which was cancelled because step "a" was denied.',
    );

    const timed = await send(chain(), { timeoutSeconds: 1 });
    expect((await agent.decision(timed.decisions[2], 10)).status).toBe("cancelled");
    await expireOverdue(server.app);
    expect(await statuses(timed)).toEqual(["expired", "cancelled", "cancelled", "expired"]);

    const ruledOut = await send(chain(shell("terraform destroy")));
    await setRules([{ id: "no", then: "deny", match: { command: "terraform destroy" } }]);
    for (const plan of [ruledOut, await send(chain(shell("terraform destroy")))])
      expect(await statuses(plan)).toEqual(["denied", "cancelled", "cancelled", "pending"]);
    await setRules([]);

    const refused = await send(chain());
    await server.admin.ok("POST", `/batches/${refused.id}/deny`, { note: "Not today" });
    expect(await statuses(refused)).toEqual(["denied", "cancelled", "cancelled", "denied"]);

    const gone = await server.agent();
    const orphaned = await gone.ok("POST", "/batches", { items: chain() });
    await server.admin.ok("DELETE", `/keys/${gone.keyId}`);
    expect(await statuses(orphaned)).toEqual(Array(4).fill("cancelled"));
  });

  it("judges a step when it is released, and again with what it rests on when it is claimed", async () => {
    const plan = await send([
      gate("a"),
      routine("b", "a"),
      { ...routine("c", "b"), action: { tool: "peek", input: {} } },
    ]);
    await setRules([{ id: "look", then: "ask", match: { tool: "peek" } }]);
    await reply(plan.decisions[0], "yes");
    expect((await whole(plan))[2].verdict.rule).toBe("look");
    await setRules([{ id: "two", then: "ask", match: { effect: "external" }, approvals: 2 }]);
    expect((await claim(plan.decisions[1])).body.detail).toContain('step "a", whose approval no longer counts');
    await setRules([]);
    await agent.ok("POST", `/decisions/${plan.decisions[0].id}/outcome`, { status: "failed" });
    expect((await claim(plan.decisions[1])).body.detail).toContain("which failed");
  });

  it("pauses and stops held steps with their run", async () => {
    const steer = (verb: string) => server.admin.ok("POST", `/runs/steered/${verb}?agent=planner`, {});
    const plan = await send([gate("a"), routine("b", "a"), gate("c", "b"), routine("d", "c")], { runId: "steered" });
    await steer("pause");
    await reply(plan.decisions[0], "yes");
    expect(await statuses(plan)).toEqual(["approved", "pending", "pending", "pending"]);
    await steer("resume");
    expect(await statuses(plan)).toEqual(["approved", "approved", "pending", "pending"]);
    await steer("stop");
    expect((await statuses(plan)).slice(2)).toEqual([
      expect.stringMatching(/denied/),
      expect.stringMatching(/denied|cancelled/),
    ]);
  });

  it("reminds of a step only from its release", async () => {
    const late = await server.agent("late", { project: "reminded" });
    await server.admin.ok("PUT", "/projects/reminded/escalation", {
      remindAfterSeconds: 1,
      escalateAfterSeconds: null,
      backups: [],
    });
    const [a, b] = (await late.ok("POST", "/batches", { items: [gate("a"), gate("b", "a")] })).decisions;
    const timeOf = async ({ id }, type: string) =>
      Date.parse(
        (await server.admin.ok("GET", `/decisions/${id}/replay`)).steps.find(({ event }) => event.type === type)?.event
          .at,
      );
    await eventually(async () => expect(await timeOf(a, "decision.reminded")).not.toBeNaN());
    await server.admin.answer(a, "yes");
    await eventually(async () =>
      expect(
        (await timeOf(b, "decision.reminded")) - (await timeOf(b, "dependencies.approved")),
      ).toBeGreaterThanOrEqual(1000),
    );
  });

  it("releases a step whose dependencies are approved at once, on two servers", async () => {
    const other = provider === "postgresql" ? await new TestServer().start(server.storage) : server;
    const second = await other.person("approver");
    const keys = Array.from({ length: 6 }, (_, n) => `k${n}`);
    const plan = await send([...keys.map((key) => gate(key)), routine("last", ...keys)]);
    await Promise.all(keys.map((_, n) => (n % 2 ? second : server.admin).answer(plan.decisions[n], "yes")));
    expect(await statuses(plan)).toEqual(Array(7).fill("approved"));
    if (other !== server) await other.running.stop();
  });

  it("takes a plan of 100 steps, answered in bulk", async () => {
    const keys = Array.from({ length: 60 }, (_, n) => `k${n}`);
    const chain = Array.from({ length: 40 }, (_, n) => routine(`r${n}`, ...(n ? [`r${n - 1}`] : keys)));
    const plan = await send([...keys.map((key) => gate(key)), ...chain]);
    const items = plan.decisions.slice(0, 60).map(({ id, version }) => ({ id, version, reply: "yes" }));
    await server.admin.ok("POST", "/answers", { items });
    expect(await statuses(plan)).toEqual(Array(100).fill("approved"));
  });

  it("asks all parameters in one stage, a shared one once, and approves no gate with them", async () => {
    const plan = await send(RELEASE);
    const asked = await read(plan);
    expect(asked.stage.questions.map(({ id, steps }) => [id, steps.length])).toEqual([
      ["region", 3],
      ["profile", 1],
      ["pace", 1],
    ]);
    expect(labels(asked)).toEqual(["eu", "us"]);
    const stale = await server.admin.post(`/batches/${plan.id}/answer`, { version: 9, reply: "111" });
    expect(stale.body.code).toBe("stale_version");
    expect(await answer(plan, { reply: "221" })).toMatchObject({ stage: null, canGoBack: false });
    expect(await statuses(plan)).toEqual(["approved", "pending", "pending"]);
    // The build went ahead with this region, so the others cannot be given another.
    const { id, version } = await agent.decision(plan.decisions[1]);
    expect((await server.admin.post(`/decisions/${id}/back`, { version })).body.detail).toContain(
      'step "build" was approved with',
    );
    await reply(plan.decisions[1], "yes");
    await reply(plan.decisions[2], "yes");
    expect((await whole(plan)).map(({ result }) => result.parameters)).toEqual([
      { region: "us", profile: "release" },
      { zone: "us", pace: "canary" },
      { market: "us" },
    ]);
    await expectToReplay(plan);
  });

  it("fills from one step, asks about a conflict, and lets no routine step run ahead of either", async () => {
    const withValues = (...values: object[]) => send(RELEASE.map((step, at) => ({ ...step, values: values[at] })));
    const filled = await withValues({ profile: "debug" }, { zone: "eu", pace: "all" });
    expect(filled.decisions[0].result).toMatchObject({
      parameters: { region: "eu" },
      sources: { region: 'step "deploy"' },
    });

    const torn = await withValues({ region: "eu", profile: "debug" }, { zone: "us", pace: "all" }, { market: "us" });
    expect((await read(torn)).stage.questions).toMatchObject([
      {
        options: [
          { value: "eu", source: 'step "build"' },
          { value: "us", source: 'step "deploy" and step "announce"' },
        ],
      },
    ]);
    await answer(torn, { answers: { region: "us" } });
    expect((await whole(torn))[0].result.parameters.region).toBe("us");

    const unfit = await withValues({ region: "ap", profile: "debug" }, { pace: "all" });
    expect(unfit.decisions[0].status).toBe("pending");
    expect(labels(await read(unfit))).toEqual(["eu", "us"]);

    const doubted = await send([
      { ...RELEASE[0], values: { region: "eu", profile: "debug" } },
      { ...RELEASE[1], values: { pace: "all" }, text: "Deploy to the us zone, not eu" },
    ]);
    expect(await statuses(doubted)).toEqual(["pending", "pending"]);
    for (const plan of [filled, torn, unfit, doubted]) await expectToReplay(plan);
  });

  it("shares an answer that is given on a step, and takes it back in all", async () => {
    const plan = await send([taking("a", { enum: [1, 2, 3] }), taking("b", { type: "integer", maximum: 2 })]);
    const [a] = plan.decisions;
    const tooMuch = await server.admin.post(`/decisions/${a.id}/answer`, { version: 1, answers: { a: 3 } });
    expect([tooMuch.status, tooMuch.body.detail]).toEqual([422, expect.stringContaining("step 2")]);
    await server.admin.answer(a, { a: 2 }, { shareWith: [] });
    expect((await whole(plan))[1].values).toMatchObject([{ id: "b", value: 2 }]);
    const back = await server.admin.ok("POST", `/batches/${plan.id}/back`, { version: (await read(plan)).version });
    expect(labels(back)).toEqual(["1", "2"]);
    await expectToReplay(plan);
  });

  it("asks each step when nothing suits all, and waits for a field that depends on another", async () => {
    const apart = await read(await send([taking("a", { enum: [1, 2] }), taking("a", { enum: [3, 4] })]));
    expect(apart.stage.questions.map(({ id }) => id)).toEqual(["1.a", "2.a"]);
    for (const step of apart.decisions) await reply(step, "1");
    expect((await whole(apart)).map(({ values }) => values[0].value)).toEqual([1, 3]);

    const size = { enum: ["s", "m", "l"], "x-same-as": "thing", "x-when": { kind: ["box"] } };
    const schema = { properties: { kind: { enum: ["box", "bag"] }, size }, required: ["kind"] };
    const plan = await send([taking("a", { enum: ["xs", "s", "m"] }), { schema, effects: ["read"] }]);
    expect((await read(plan)).stage.questions.map(({ id }) => id)).toEqual(["kind"]);
    expect(labels(await answer(plan, { answers: { kind: "box" } }))).toEqual(["s", "m"]);
  });

  it("edits or denies an action whose value lost a conflict", async () => {
    const call = (a: string, rest = {}) =>
      taking("a", { enum: ["x", "y"] }, { action: { tool: "pick", input: { a } }, ...rest });
    const plan = await send([call("x"), call("y", { editable: true }), call("y")]);
    await answer(plan, { answers: { thing: "x" } });
    expect(await whole(plan)).toMatchObject([
      { edited: false, stage: { kind: "gate" } },
      { action: { input: { a: "x" } }, stage: { kind: "gate" } },
      { status: "denied", result: { note: expect.stringContaining('Change a to "x"') } },
    ]);
    await expectToReplay(plan);
  });

  it("takes an edit of a shared value to every step, or refuses it", async () => {
    const menu = { enum: ["x", "y", "z"] };
    const call = (a: string) => taking("a", menu, { action: { tool: "pick", input: { a } }, editable: true });
    const edit = async (step, a: string) =>
      server.admin.post(`/decisions/${step.id}/answer`, {
        version: (await agent.decision(step)).version,
        input: { a },
      });
    const values = async (plan) => (await whole(plan)).map(({ values }) => values[0]?.value);
    const held = taking("b", { enum: ["x", "y"] }, { dependsOn: ["first"], ask: "auto" });
    const plan = await send([{ ...call("x"), key: "first" }, call("x"), held]);
    const [first, second] = plan.decisions;

    expect((await edit(first, "z")).body.detail).toContain("In step 3");
    expect(await values(plan)).toEqual(["x", "x", "x"]);
    expect((await edit(first, "y")).status).toBe(200);
    expect(await values(plan)).toEqual(["y", "y", "y"]);
    expect(await statuses(plan)).toEqual(["pending", "pending", "pending"]);
    expect((await agent.decision(second)).action.input).toEqual({ a: "y" });
    const stale = await server.admin.post(`/decisions/${second.id}/answer`, { version: second.version, reply: "yes" });
    expect(stale.body.code).toBe("stale_version");
    const back = await server.admin.post(`/batches/${plan.id}/back`, { version: (await read(plan)).version });
    expect(back.body.detail).toContain("edit it again");
    await reply(first, "yes");
    expect((await edit(second, "x")).body.detail).toContain('step "first", which is approved with "y"');
    expect(await values(plan)).toEqual(["y", "y", "y"]);

    const torn = await send([call("x"), call("y")]);
    await answer(torn, { answers: { thing: "x" } });
    await edit(torn.decisions[0], "y");
    await answer(torn, { answers: { thing: "y" } });
    expect(await values(torn)).toEqual(["y", "y"]);
    for (const one of [plan, torn]) await expectToReplay(one);
  });

  it("erases a value that an edit brought to another step", async () => {
    const text = { type: "string" };
    const call = taking("a", text, { action: { tool: "pick", input: { a: "first" } }, editable: true });
    const plan = await send([call, taking("b", text, { values: { b: "first" } })]);
    const [edited, follower] = plan.decisions;
    await server.admin.ok("POST", `/decisions/${edited.id}/answer`, { version: 1, input: { a: "a private name" } });
    expect((await agent.decision(follower)).values).toMatchObject([{ value: "a private name" }]);
    await server.admin.ok("POST", `/batches/${plan.id}/deny`, {});
    await server.admin.ok("POST", `/decisions/${edited.id}/erase`, { reason: "Asked to" });
    expect((await agent.decision(follower)).erased).toBe(true);
  });

  it("asks a carried value again for every step that shares it", async () => {
    const carrying = async (runId: string, items: object[]) => {
      await server.admin.answer(await agent.ask({ skill: "build", runId }), { region: "eu", profile: "debug" });
      return send(items, { runId });
    };
    const change = async (step) =>
      server.admin.post(`/decisions/${step.id}/answer`, {
        version: (await agent.decision(step)).version,
        change: "zone",
      });
    const deploy = { ...RELEASE[1], values: { pace: "all" } };
    const regions = async (plan) =>
      (await whole(plan)).map(({ values }) => values.find(({ id }) => id !== "pace").value);

    const changed = await carrying("changed", [{ ...deploy, dependsOn: [] }, RELEASE[2]]);
    await change(changed.decisions[0]);
    expect(labels(await read(changed))).toEqual(["us", "eu"]);
    await answer(changed, { answers: { region: "us" } });
    expect(await regions(changed)).toEqual(["us", "us"]);

    const risky = { ...deploy, dependsOn: [], effects: ["irreversible", "destructive", "production"] };
    const reconfirmed = await carrying("reconfirmed", [risky, RELEASE[2]]);
    await answer(reconfirmed, { answers: { "carry:zone": "reconfirm" } });
    await answer(reconfirmed, { answers: { region: "us" } });
    expect(await regions(reconfirmed)).toEqual(["us", "us"]);
    for (const plan of [changed, reconfirmed]) await expectToReplay(plan);

    const built = await carrying("built", [RELEASE[0], deploy]);
    expect((await change(built.decisions[1])).body.detail).toContain('step "build", which is approved with "eu"');
  });

  it("can be finished by digits on its decisions alone, with a shared parameter answered once", async () => {
    const plan = await send(RELEASE);
    const asked: string[] = [];
    for (const step of plan.decisions) {
      let now = await agent.decision(step);
      while (now.stage) {
        asked.push(...now.stage.questions.map(({ id }) => id));
        now = await server.admin.answer(now, "1".repeat(now.stage.questions.length));
      }
    }
    expect(asked).toEqual(["region", "profile", "pace", "confirm", "confirm"]);
    expect((await whole(plan))[2].result.parameters).toEqual({ market: "eu" });
  });

  it("gives the user's words of every step that is asked, each once", async () => {
    const plan = await send(RELEASE.map((step, at) => ({ ...step, text: at ? "Ship it as a canary" : "Build it" })));
    expect((await read(plan)).stage.userWords).toEqual(["Build it", "Ship it as a canary"]);
  });

  it("shares no secret, and erases what one step took from another", async () => {
    const secret = await send([
      taking("a", { type: "string", writeOnly: true }, { values: { a: "hunter2-hunter2" } }),
      taking("b", { type: "string" }),
    ]);
    expect(secret.decisions[1]).toMatchObject({ values: [], stage: { kind: "questions" } });

    const lent = await send([
      taking("a", { type: "string" }, { values: { a: "lent-marker" } }),
      taking("b", { type: "string" }),
    ]);
    const typed = await send([taking("a", { type: "string" }), taking("b", { type: "string" })]);
    await answer(typed, { answers: { thing: "typed-marker" } });
    for (const plan of [lent, typed]) {
      await reply(plan.decisions[0], "yes");
      await server.admin.ok("POST", `/decisions/${plan.decisions[0].id}/erase`, { reason: "Asked to" });
      expect((await read(plan)).decisions.map(({ erased }) => erased)).toEqual([true, true]);
    }
    expect((await server.admin.get("/audit/export")).text).not.toMatch(/-marker|hunter2/);
  });

  it("runs a plan from the SDK, and nothing that rests on a no or a failure", async () => {
    const ran: string[] = [];
    const step = ({ key, ...request }, isBroken = false) => ({
      ...request,
      perform({ decision }) {
        ran.push(key);
        if (isBroken) throw new Error("No room");
        return decision.claimedAt !== null;
      },
    });
    const results = await new Sayso({ url: server.url, key: agent.key }).plan(
      {
        second: step(routine("second", "first")),
        first: step(routine("first")),
        broken: step(routine("broken"), true),
        afterBroken: step(gate("afterBroken", "broken")),
        refused: step(gate("refused")),
        afterRefused: step(routine("afterRefused", "refused")),
      },
      { onPending: async ({ batchId }) => reply((await read({ id: batchId })).decisions[4], "no") },
    );
    expect(ran).toEqual(["first", "second", "broken"]);
    expect(results).toMatchObject({
      second: { status: "succeeded", output: true },
      broken: { status: "failed", error: { message: "No room" } },
      afterBroken: { status: "skipped", decision: { status: "cancelled" } },
      refused: { status: "skipped", decision: { status: "denied" } },
      afterRefused: { status: "skipped", decision: { status: "cancelled" } },
    });
  });

  it("never approves a step, or lets it be claimed, before all that it depends on is approved", async () => {
    const node = fc.record({
      isRoutine: fc.boolean(),
      edges: fc.array(fc.nat(), { maxLength: 2 }),
      place: fc.nat(),
      isBrief: fc.nat(11),
    });
    const move = fc.tuple(
      fc.constantFrom("yes", "yes", "yes", "claim", "claim", "no", "deny", "cancel", "wait"),
      fc.nat(),
    );
    const rounds = fc.array(fc.array(move, { minLength: 1, maxLength: 3 }), { minLength: 3, maxLength: 6 });
    const seen = new Set<string>();
    await fc.assert(
      fc.asyncProperty(fc.array(node, { minLength: 3, maxLength: 7 }), rounds, async (nodes, moves) => {
        const items = nodes
          .map(({ isRoutine, edges, place, isBrief }, n) => ({
            item: {
              ...(isRoutine ? routine : gate)(`s${n}`, ...(n ? edges.map((edge) => `s${edge % n}`) : [])),
              timeoutSeconds: isBrief === 5 ? 1 : 0,
            },
            place,
          }))
          .sort((left, right) => left.place - right.place)
          .map(({ item }) => item);
        const plan = await send(items);
        let steps = plan.decisions;
        for (const together of moves) {
          await Promise.all(
            together.map(async ([verb, n]) => {
              const { id, version, expiresAt } = steps[n % steps.length];
              if (verb === "wait") return expiresAt && agent.decision({ id }, 10);
              const { status } = await (verb === "claim" || verb === "cancel"
                ? agent.post(`/decisions/${id}/${verb}`, {})
                : server.admin.post(
                    `/decisions/${id}/${verb === "deny" ? verb : "answer"}`,
                    verb === "deny" ? {} : { version, reply: verb },
                  ));
              expect([200, 409]).toContain(status);
            }),
          );
          steps = (await read(plan)).decisions;
          for (const [at, { status, stage, claimed }] of steps.entries()) {
            const before = items[at].dependsOn.map((key) => steps[items.findIndex((item) => item.key === key)].status);
            if (before.length > 0) seen.add(claimed ? "claimed" : status);
            if (before.some((one) => one !== "approved"))
              expect([status === "approved", claimed, stage]).toEqual([false, false, null]);
            if (before.some((one) => one !== "approved" && one !== "pending")) expect(status).not.toBe("pending");
            if (before.every((one) => one === "approved") && status === "pending") expect(stage).not.toBeNull();
          }
        }
      }),
      { seed: 14, numRuns: 30 },
    );
    expect([...seen]).toEqual(expect.arrayContaining(["pending", "approved", "claimed", "cancelled", "denied"]));
    expect((await server.admin.ok("GET", "/audit/verify")).ok).toBe(true);
  });
});
