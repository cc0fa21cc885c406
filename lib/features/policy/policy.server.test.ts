import { describe, expect, it, vi } from "vitest";
import { shell } from "@/test/support/client";
import { useServer } from "@/test/support/server";
import { PROVIDERS } from "@/test/support/storage";

const SMALL_REFUNDS = {
  id: "small-refunds",
  then: "allow",
  match: { tool: "refund" },
  waives: ["money", "external"],
  maxPerDay: 20,
  where: [
    { path: "input.cents", op: "<", value: 5000 },
    { path: "input.currency", op: "==", value: "usd" },
  ],
};
const LARGE_REFUNDS = {
  id: "large-refunds",
  then: "ask",
  match: { tool: "refund" },
  approvals: 2,
  where: [{ path: "input.cents", op: ">", value: 50000 }],
};
const NO_DESTROY = {
  id: "no-destroy",
  then: "deny",
  match: { command: "terraform destroy *" },
  message: "Open a change request.",
};

const refund = (cents: unknown, more = {}) => ({
  action: { tool: "refund", input: { cents, currency: "usd" } },
  ...more,
});
const approved = (decisions: any[]) => decisions.filter(({ status }) => status === "approved").length;

describe.each(PROVIDERS)("policy on %s", (provider) => {
  const server = useServer(provider);
  let projects = 0;

  async function projectWith(policy: object = {}) {
    const project = `project-${++projects}`;
    const path = `/projects/${project}/policy`;
    await server.admin.ok("PUT", path, policy);
    return { project, path, agent: await server.agent(undefined, { project }) };
  }

  it("lets a $20 refund through, asks one person about $200, and two different people about $900", async () => {
    const { agent } = await projectWith({ rules: [SMALL_REFUNDS, LARGE_REFUNDS, NO_DESTROY] });
    expect(await agent.ask(refund(2000))).toMatchObject({
      status: "approved",
      result: { decidedBy: [{ kind: "rule", id: "small-refunds" }] },
    });

    const medium = await agent.ask(refund(20000));
    expect(medium.verdict.message).toBe("Refunds $200.");
    expect((await server.admin.answer(medium, "1")).status).toBe("approved");

    const signed = await server.admin.answer(await agent.ask(refund(90000)), "1");
    expect(signed).toMatchObject({ status: "pending", stage: { approvals: { needed: 2, given: 1 } } });
    const again = await server.admin.post(`/decisions/${signed.id}/answer`, { version: signed.version, reply: "1" });
    expect(again.body.code).toBe("already_signed");
    expect((await (await server.person("approver")).answer(signed, "1")).status).toBe("approved");

    expect(await agent.ask(shell("cd infra && terraform destroy"))).toMatchObject({
      status: "denied",
      result: { note: "Open a change request." },
    });
  });

  it("treats an amount of the wrong type as large, and ignores the declared cost", async () => {
    const { agent } = await projectWith({ rules: [SMALL_REFUNDS, LARGE_REFUNDS] });
    expect((await agent.ask(refund("2000"))).stage.approvals.needed).toBe(2);
    expect((await agent.ask(refund(90000, { cost: { amount: 1, currency: "usd" } }))).stage.approvals.needed).toBe(2);
  });

  it("holds a daily limit when requests arrive at once or in one batch, and frees it a day later", async () => {
    const rules = [{ ...SMALL_REFUNDS, maxPerDay: 5 }];
    const { agent } = await projectWith({ rules });
    expect(approved(await Promise.all(Array.from({ length: 20 }, () => agent.ask(refund(100)))))).toBe(5);

    const other = await projectWith({ rules });
    const batch = await other.agent.ok("POST", "/batches", { items: Array.from({ length: 8 }, () => refund(100)) });
    expect(approved(batch.decisions)).toBe(5);

    await later(25, async () => expect((await agent.ask(refund(100))).status).toBe("approved"));
  });

  async function later(hours: number, check: () => Promise<void>) {
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + hours * 3_600_000 });
    await check().finally(() => vi.useRealTimers());
  }

  it("keeps versions, keeps what a change leaves out, and refuses a stale edit", async () => {
    const { path } = await projectWith({ rules: [NO_DESTROY] });
    const first = await server.admin.ok("GET", path);
    expect(await server.admin.ok("PUT", path, first)).toEqual(first);
    expect(await server.admin.ok("PUT", path, { stakes: " Important " })).toEqual({
      ...first,
      stakes: "important",
      version: 2,
    });
    expect((await server.admin.put(path, { ...first, threshold: 10 })).body.code).toBe("stale_version");
    expect((await server.admin.get("/projects/nowhere/policy")).status).toBe(404);
  });

  it("is for admins only", async () => {
    const { path, agent } = await projectWith();
    for (const client of [agent, await server.person("approver"), await server.person("auditor")]) {
      expect((await client.put(path, { stakes: "throwaway" })).status).toBe(403);
      expect((await client.post(`${path}/backtest`, {})).status).toBe(403);
    }
  });

  it.each([
    [{ ...SMALL_REFUNDS, waives: ["destructive"] }, "waives"],
    [{ ...SMALL_REFUNDS, waives: ["irreversible"] }, "waives"],
    [{ ...SMALL_REFUNDS, waives: ["money", "secrets"] }, "waives"],
    [{ id: "all", then: "allow", match: {} }, "match"],
    [{ ...NO_DESTROY, approvals: 2 }, "approvals"],
    [{ ...LARGE_REFUNDS, approvers: ["one@example.com"] }, "approvers"],
    [{ ...LARGE_REFUNDS, where: [{ path: "input.cents", op: ">", value: "5" }] }, "where.0.value"],
    [{ ...LARGE_REFUNDS, where: [{ path: "cost.amount", op: ">", value: 5 }] }, "where.0.path"],
  ])("refuses a rule that could not do what it says (%#)", async (rule, key) => {
    const { status, body } = await server.admin.put("/projects/default/policy", { rules: [rule] });
    expect([status, body.errors[0].path]).toEqual([422, `rules.0.${key}`]);
  });

  it("asks about a waived action that failed last time, until it has worked again", async () => {
    const { agent } = await projectWith({ stakes: "throwaway" });
    const deploy = shell("fly deploy");
    const first = await agent.ask(deploy);
    expect(first.status).toBe("approved");
    await agent.ok("POST", `/decisions/${first.id}/outcome`, { status: "failed" });

    const second = await agent.ask(deploy);
    expect(second.verdict.rule).toBe("failed-last-time");
    await server.admin.answer(second, "1");
    await agent.ok("POST", `/decisions/${second.id}/claim`, deploy);
    await agent.ok("POST", `/decisions/${second.id}/outcome`, { status: "succeeded" });
    expect((await agent.ask(deploy)).status).toBe("approved");
  });

  it("goes by recorded outcomes instead of the agent's word once there are five", async () => {
    const { agent } = await projectWith();
    const request = { ...shell("npm test"), signals: { patternMatch: 90, contextMatch: 90, historicalSuccess: 100 } };
    for (let run = 0; run < 5; run++) {
      const decision = await agent.ask(request);
      expect(decision.verdict.confidence.score).toBe(92);
      await agent.ok("POST", `/decisions/${decision.id}/outcome`, { status: run === 0 ? "succeeded" : "failed" });
    }
    expect((await agent.ask(request)).verdict).toMatchObject({ kind: "ASK", confidence: { score: 76 } });
  });

  it("stops asking about one unknown subcommand in one project, until that is revoked", async () => {
    const { project, agent } = await projectWith();
    const asked = await agent.ask(shell("frobctl tidy --fast"));
    expect(asked.stage.rememberable).toEqual(["frobctl tidy"]);
    await server.admin.answer(asked, "1", { remember: true });

    expect((await agent.ask(shell("ls && frobctl tidy"))).status).toBe("approved");
    for (const other of [
      "frobctl launch",
      "sudo frobctl tidy",
      "frobctl tidy && git push",
      "frobctl tidy > /etc/hosts",
    ]) {
      expect((await agent.ask(shell(other))).status, other).toBe("pending");
    }
    expect((await (await projectWith()).agent.ask(shell("frobctl tidy"))).status).toBe("pending");

    const { items } = await server.admin.ok("GET", `/projects/${project}/grants`);
    expect(items).toMatchObject([{ key: "frobctl tidy", grantedBy: server.admin.name, decisionId: asked.id }]);
    const outsider = await server.person("approver", { projects: ["default"] });
    expect((await outsider.send("DELETE", `/grants/${items[0].id}`)).status).toBe(404);
    await server.admin.ok("DELETE", `/grants/${items[0].id}`);
    expect((await agent.ask(shell("frobctl tidy"))).status).toBe("pending");
  });

  it("asks again after thirty days", async () => {
    const { agent } = await projectWith();
    await server.admin.answer(await agent.ask(shell("frobctl tidy")), "1", { remember: true });
    await later(29 * 24, async () => expect((await agent.ask(shell("frobctl tidy -q"))).status).toBe("approved"));
    await later(31 * 24, async () => expect((await agent.ask(shell("frobctl tidy"))).status).toBe("pending"));
  });

  it("shows what a draft would change, and saves nothing", async () => {
    const { path, agent } = await projectWith();
    await agent.ask(shell("ls"));
    const small = await server.admin.answer(await agent.ask(refund(2000)), "2");
    await agent.ask(refund(2100));
    const large = await agent.ask(refund(90000));
    const policy = { rules: [{ ...SMALL_REFUNDS, maxPerDay: 1 }, LARGE_REFUNDS] };

    expect(await server.admin.ok("POST", `${path}/backtest`, policy)).toMatchObject({
      examined: 4,
      changes: [
        { id: large.id, saved: { approvals: 1 }, draft: { approvals: 2 } },
        { id: small.id, wasDeniedByPerson: true, saved: { kind: "asked" }, draft: { kind: "automatic" } },
      ],
    });
    expect(await server.admin.ok("POST", `${path}/try`, { policy, request: refund(100) })).toMatchObject({
      kind: "automatic",
      rule: "small-refunds",
    });
    expect((await server.admin.ok("GET", path)).rules).toEqual([]);
  });

  it("judges an edit afresh, shows it again, and lets only the edited action be claimed", async () => {
    const { agent } = await projectWith({ rules: [NO_DESTROY] });
    const edit = ({ id, version }: any, command: string) =>
      server.admin.ok("POST", `/decisions/${id}/answer`, { version, input: { command } });
    const original = shell("git push --force origin main");
    const edited = await edit(await agent.ask({ ...original, editable: true }), "git push origin main");
    expect(edited).toMatchObject({
      status: "pending",
      stage: { requireExplicitYes: false },
      verdict: { message: "Pushes main to origin." },
    });
    await server.admin.answer(edited, "1");
    expect((await agent.post(`/decisions/${edited.id}/claim`, original)).body.code).toBe("action_mismatch");
    await agent.ok("POST", `/decisions/${edited.id}/claim`, shell("git push origin main"));

    expect((await edit(await agent.ask({ ...original, editable: true }), "terraform destroy")).status).toBe("denied");
  });

  it("keeps a bearer token out of the decision, the export and the database, and still lets it be claimed", async () => {
    const { agent } = await projectWith();
    const token = ["q7Zk", "9fLw2", "Xc81mNb4", "Vt60sDe3"].join("");
    const request = shell(`curl -H "Authorization: Bearer ${token}" https://api.example.com/me`);
    const decision = await agent.ask({ ...request, title: `Use Bearer ${token}` });
    expect(decision.verdict.effects).toContain("secrets");
    await server.admin.answer(decision, "1", { note: `Rotate Bearer ${token}` });
    await agent.ok("POST", `/decisions/${decision.id}/claim`, request);

    const stored = await server.app.store.reader.decision.findMany({ where: { id: decision.id } });
    const exported = await server.admin.get("/audit/export?format=jsonl");
    expect(exported.text).toContain("Bearer [masked]");
    expect(JSON.stringify([await agent.decision(decision), stored, exported.text])).not.toContain(token);
  });
});
