import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { rebuildRecord } from "@/lib/server/rebuild";
import { editData } from "./support/chain";
import { shell } from "./support/client";
import { runCli } from "./support/process";
import { TestServer } from "./support/server";
import { createStorage, PROVIDERS } from "./support/storage";

const SCHEMA = { type: "object", properties: { region: { enum: ["eu", "us"] } }, required: ["region"] };
const LIMITED = { id: "few-twiddles", then: "allow", match: { command: "twiddle knobs" }, maxPerDay: 3 };
const TWO_PEOPLE = { id: "two", then: "ask", match: { tool: "refund" }, approvals: 2 };
const REQUESTS = [
  { ...shell("git status"), runId: "release", run: { task: "Release it" } },
  shell("twiddle knobs"),
  shell("frobnicate --all"),
  { action: { tool: "refund", input: { cents: 5 } }, confidence: 70 },
  { skill: "deploy", runId: "release" },
  { title: "Place a cache", schema: SCHEMA, runId: "release", effects: ["production"] },
];

/** What can be wiped and made again whole, each before what it refers to. */
const TABLES = [
  "Answer",
  "Decision",
  "ConfirmedValue",
  "RuleUse",
  "Grant",
  "Skill",
  "Escalation",
  "Run",
  "RunText",
  "RunHold",
];

async function start(provider) {
  const server = await new TestServer().start(await createStorage(provider));
  onTestFinished(() => server.running.stop().then(server.storage.remove));
  const [admin, approver, agent] = [
    await server.person("admin"),
    await server.person("approver"),
    await server.agent(),
  ];
  await admin.ok("PUT", "/skills/deploy", { schema: SCHEMA, effects: ["production"] });
  await admin.ok("PUT", "/projects/default/policy", { rules: [LIMITED, TWO_PEOPLE] });
  return { server, admin, approver, agent };
}

/** Each does one thing that a person or an agent might. Many are refused, which is part of the history too. */
function actsIn({ server, admin, approver, agent }) {
  const asked = [];
  const latest = (n) => agent.decision(asked.at(-1 - (n % Math.min(3, asked.length))));
  const post = (who, verb, body) => async (n) => {
    if (asked.length === 0) return;
    const decision = await latest(n);
    await who.post(`/decisions/${decision.id}/${verb}`, body(decision, n));
  };
  const yes = ({ version, stage }) => ({ version, reply: stage?.requireExplicitYes ? "yes" : "1" });
  const ask = async (n) => asked.push(await agent.ask(REQUESTS[n % REQUESTS.length]));
  const outcome = post(agent, "outcome", (_, n) => ({ status: n % 2 ? "failed" : "succeeded" }));
  return [
    ...[ask, ask, ask, outcome, outcome],
    ...[admin, admin, approver].map((who) => post(who, "answer", yes)),
    post(admin, "answer", (decision) => ({ ...yes(decision), remember: true })),
    post(approver, "deny", ({ version }) => ({ version, note: "Not now" })),
    post(approver, "seen", ({ version }) => ({ version })),
    post(admin, "back", ({ version }) => ({ version })),
    post(agent, "claim", ({ action }) => ({ action })),
    post(agent, "cancel", () => ({})),
    (n) => admin.post(`/runs/release/${["pause", "stop", "resume", "resume"][n % 4]}`),
    async () => asked.push(...(await agent.ok("POST", "/batches", { items: [REQUESTS[4], REQUESTS[4]] })).decisions),
    (n) => admin.ok("PUT", "/projects/default/policy", { rules: n % 2 ? [LIMITED] : [LIMITED, TWO_PEOPLE] }),
    (n) => admin.ok("PUT", "/skills/deploy", { schema: SCHEMA, effects: ["production"], description: `No. ${n}` }),
    async (n) => {
      await admin.ok("PUT", "/skills/spare?project=default", { schema: SCHEMA, description: `No. ${n % 3}` });
      await admin.ok("POST", "/skills/spare/retire?project=default", {});
      if (n % 2) await admin.ok("POST", "/skills/spare/reinstate?project=default");
    },
    (n) => admin.ok("PUT", "/projects/default/escalation", { remindAfterSeconds: 900 + n }),
    (n) => admin.ok("PATCH", `/agents/${agent.id}`, { trusted: n % 2 === 0 }),
    (n) => admin.ok("PATCH", `/users/${approver.id}`, { name: `Approver ${n}` }),
    async () => admin.ok("DELETE", `/keys/${(await server.agent()).keyId}`),
  ];
}

/** A history that puts a row in every table. */
async function fill({ admin, agent }) {
  await agent.ask(REQUESTS[1]);
  await admin.answer(await agent.ask(REQUESTS[2]), "1", { remember: true });
  const decision = await admin.answer(await admin.answer(await agent.ask(REQUESTS[4]), "1"), "1");
  await agent.ok("POST", `/decisions/${decision.id}/outcome`, { status: "succeeded" });
  await admin.ok("PUT", "/projects/default/escalation", { remindAfterSeconds: 900 });
  await agent.ask(REQUESTS[0]);
  for (const verb of ["pause", "resume"]) await admin.ok("POST", `/runs/release/${verb}`);
  return decision;
}

async function dump({ storage }) {
  const rowsOf = async (table) => (await storage.sql(`SELECT * FROM "${table}"`)).map((row) => JSON.stringify(row));
  return Object.fromEntries(await Promise.all(TABLES.map(async (table) => [table, (await rowsOf(table)).sort()])));
}

describe.each(PROVIDERS)("the projections on %s", (provider) => {
  it("are rebuilt to just what running gave, after any history", async () => {
    const world = await start(provider);
    const { server, admin } = world;
    await fill(world);
    const acts = actsIn(world);
    const steps = fc.array(fc.tuple(fc.nat(acts.length - 1), fc.nat(11)), { minLength: 40, maxLength: 60 });
    // Each history carries on from the last, so the record grows without another server's start.
    const rebuildsAlike = fc.asyncProperty(fc.noShrink(fc.noBias(steps)), async (chosen) => {
      for (const [act, n] of chosen) await acts[act](n);
      expect(await admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });
      const ran = await dump(server);
      for (const table of TABLES) expect(ran[table]).not.toEqual([]);
      await server.storage.sql(TABLES.map((table) => `DELETE FROM "${table}"`).join(";"));
      await rebuildRecord(server.app.store, () => {});
      expect(await dump(server)).toEqual(ran);
    });
    await fc.assert(rebuildsAlike, { seed: 12, numRuns: 4 });
  }, 180_000);

  it("fail verification by name when a row is changed, missing or made up, until they are rebuilt", async () => {
    const world = await start(provider);
    const { server, admin, approver, agent } = world;
    const { id } = await fill(world);
    const spare = await server.agent();
    await admin.ok("DELETE", `/keys/${spare.keyId}`);
    const tamperings = [
      [
        `UPDATE "Decision" SET "agentName" = 'other' WHERE "id" = '${id}'`,
        `Decision row ${id} differs from its events in agentName.`,
      ],
      [
        `UPDATE "Answer" SET "personId" = '${approver.id}' WHERE "decisionId" = '${id}'`,
        `Answer row ${id} 1 0 differs from its events in personId.`,
      ],
      [
        `DELETE FROM "Answer" WHERE "decisionId" = '${id}'; DELETE FROM "Decision" WHERE "id" = '${id}'`,
        `Decision row ${id} is missing.`,
      ],
      [`UPDATE "ConfirmedValue" SET "value" = '"us"'`, `ConfirmedValue row ${id} "region" differs`],
      [`DELETE FROM "RuleUse"`, "few-twiddles is missing."],
      [
        `INSERT INTO "RuleUse" VALUES ('dec_none', 'few-twiddles', 'default', '2999')`,
        "RuleUse row dec_none follows from no event.",
      ],
      [
        `UPDATE "Project" SET "policy" = replace("policy", '"approvals":2', '"approvals":1')`,
        "Project row default differs from its events in policy.",
      ],
      [
        `UPDATE "Skill" SET "definition" = replace("definition", 'production', 'read')`,
        "Skill row * deploy 1 differs from its events in definition.",
      ],
      [
        `UPDATE "Agent" SET "trusted" = true WHERE "id" = '${agent.id}'`,
        `Agent row ${agent.id} differs from its events in trusted.`,
      ],
      [`UPDATE "User" SET "role" = 'admin'`, `User row ${approver.id} differs from its events in role.`],
      [`UPDATE "ApiKey" SET "revokedAt" = NULL`, `ApiKey row ${spare.keyId} differs from its events in revokedAt.`],
      [`DELETE FROM "ApiKey" WHERE "id" = '${spare.keyId}'`, `ApiKey row ${spare.keyId} is missing.`],
      [
        `INSERT INTO "Grant" VALUES ('grant_x', 'default', 'rm', 'Nobody', '${id}', '2026', '2999', NULL, NULL, NULL, NULL, NULL)`,
        "Grant row grant_x follows from no event.",
      ],
      [`UPDATE "DailySum" SET "count" = "count" + 1 WHERE "kind" = 'volume'`, "DailySum row volume"],
      [`DELETE FROM "DailySum" WHERE "kind" = 'block'`, "DailySum row block"],
      [
        `INSERT INTO "DailySum" VALUES ('band', '2020-01-01', 'default', '0', 1)`,
        "DailySum row band 2020-01-01 default",
      ],
      [`UPDATE "DailyRepeat" SET "approved" = 0`, "DailyRepeat row"],
      [`DELETE FROM "Escalation"`, "Escalation row default is missing."],
    ];
    for (const [sql, reason] of tamperings) {
      await server.storage.sql(sql);
      expect(await admin.ok("GET", "/audit/verify")).toMatchObject({
        ok: false,
        reason: expect.stringContaining(reason),
      });
      expect(await rebuildRecord(server.app.store, () => {})).toBeGreaterThan(0);
      expect(await admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });
    }
  }, 120_000);

  it("keep a replay from showing green, and are rebuilt by a command while the server runs", async () => {
    const world = await start(provider);
    const { server, admin } = world;
    const { id } = await fill(world);
    await server.storage.sql(`UPDATE "Answer" SET "said" = 'no' WHERE "decisionId" = '${id}'`);
    const replay = () => admin.ok("GET", `/decisions/${id}/replay`);
    expect(await replay()).toMatchObject({ verified: false, reason: expect.stringContaining("Answer row") });
    // Signing checks the chain alone, and must not turn the page green.
    await admin.ok("GET", "/audit/verify");
    await admin.ok("GET", "/audit/checkpoint");
    expect((await admin.ok("GET", "/audit/status")).lastVerification.ok).toBe(false);

    const rebuild = () => runCli(["audit", "rebuild"], server.storage.env);
    expect(await rebuild()).toMatchObject({ code: 0, stdout: "Rows put right: 2.\n" });
    expect((await replay()).verified).toBe(true);
    expect((await admin.ok("GET", "/audit/events")).items[0].event).toMatchObject({ type: "record.rebuilt" });

    await editData(server.storage, (await replay()).steps[0].event.seq, (text) => text.replace("default", "other"));
    expect(await rebuild()).toMatchObject({ code: 1, stderr: expect.stringContaining("nothing was rebuilt") });
  });

  it("raise no alarm while agents and people are at work", async () => {
    const { admin, agent } = await start(provider);
    let isWorking = true;
    const verifications = [];
    const verifying = (async () => {
      while (isWorking) verifications.push(await admin.ok("GET", "/audit/verify"));
    })();
    const work = async (_, worker) => {
      for (let n = 0; n < 6; n++) {
        const { id } = await admin.answer(await agent.ask(shell(`frobnicate ${worker} ${n}`)), "1");
        await agent.ok("POST", `/decisions/${id}/outcome`, { status: "succeeded" });
        await admin.ok("PUT", "/projects/default/escalation", { remindAfterSeconds: 900 + n });
      }
    };
    await Promise.all(Array.from({ length: 6 }, work)).finally(() => (isWorking = false));
    await verifying;
    expect(verifications.filter(({ ok }) => !ok)).toEqual([]);
  });
});
