import { describe, expect, it } from "vitest";
import { shell } from "./support/client";
import { useServer } from "./support/server";

const REGION = { type: "object", required: ["region"], properties: { region: { enum: ["eu", "us"] } } };
const SMALL = { path: "parameters.cents", op: "<", value: 5000 };
const refund = (input) => ({ tool: "refund", input });
const deploy = (input) => ({ tool: "deploy", input });

describe("what is approved is what runs", () => {
  const server = useServer();

  async function agentUnder(project, rules = []) {
    const agent = await server.agent("bot", { project });
    await server.admin.ok("PUT", `/projects/${project}/policy`, { rules });
    return agent;
  }

  const smallRefunds = (project) =>
    agentUnder(project, [
      { id: "small", then: "allow", match: { tool: "refund" }, waives: ["money", "external"], where: [SMALL] },
    ]);

  it("denies an action when the person picks another value than the action's", async () => {
    const agent = await smallRefunds("fixed");
    const action = refund({ cents: 900_000 });
    const denied = await server.admin.answer(await agent.ask({ action, values: { cents: 100 } }), { cents: 100 });
    expect(denied).toMatchObject({ status: "denied", result: { note: expect.stringMatching(/cents to "?100/) } });
    expect((await agent.post(`/decisions/${denied.id}/claim`, { action })).body.code).toBe("not_approved");
    const kept = await server.admin.answer(await agent.ask({ action, values: { cents: 100 } }), { cents: 900_000 });
    expect(kept.stage.kind).toBe("gate");
  });

  it("edits an editable action to the person's pick, and shows it again", async () => {
    const agent = await smallRefunds("editable");
    const request = { action: refund({ cents: 900_000, order: 7 }), values: { cents: 100 }, editable: true };
    const gate = await server.admin.answer(await agent.ask(request), { cents: 100 });
    expect(gate).toMatchObject({ stage: { kind: "gate" }, action: { input: { cents: 100, order: 7 } } });
    const { id, result } = await server.admin.answer(gate, "yes");
    expect((await agent.post(`/decisions/${id}/claim`, { action: request.action })).body.code).toBe("action_mismatch");
    await agent.ok("POST", `/decisions/${id}/claim`, { action: refund(result.input) });
    expect(await server.admin.ok("GET", `/decisions/${id}/replay`)).toMatchObject({
      verified: true,
      recomputed: { same: true },
    });
  });

  it("refuses a pick that breaks the schema, rather than deny the action over it", async () => {
    const schema = { properties: { tag: { type: "string", pattern: "^v" } }, required: ["tag"] };
    const asked = await (await server.agent()).ask({ action: deploy({ tag: "latest" }), schema });
    const reply = await server.admin.post(`/decisions/${asked.id}/answer`, { version: 1, answers: { tag: "2.0" } });
    expect([reply.body.code, (await server.admin.decision(asked)).status]).toEqual(["invalid_reply", "pending"]);
  });

  it("drops an earlier answer that an edit contradicts", async () => {
    const agent = await agentUnder("contradicted");
    const { id, version } = await server.admin.answer(
      await agent.ask({ action: deploy({}), schema: REGION, editable: true }),
      "1",
    );
    const edited = await server.admin.ok("POST", `/decisions/${id}/answer`, { version, input: { region: "us" } });
    expect((await server.admin.answer(edited, "yes")).result).toMatchObject({
      parameters: { region: "us" },
      input: { region: "us" },
    });
  });

  it("does not let a value beside the action satisfy an allow rule", async () => {
    const agent = await smallRefunds("beside");
    expect((await agent.ask({ action: refund({ amount: 900_000 }), values: { cents: 100 } })).status).toBe("pending");
    expect((await agent.ask({ action: refund({ cents: 100 }), values: { cents: 100 } })).status).toBe("approved");
  });

  it("asks for a parameter before a deny rule judges it", async () => {
    const where = [{ path: "parameters.region", op: "==", value: "us" }];
    const agent = await agentUnder("regions", [{ id: "not-us", then: "deny", match: { tool: "deploy" }, where }]);
    const pick = async (region) =>
      server.admin.answer(await agent.ask({ action: deploy({}), schema: REGION }), { region });
    expect([(await pick("us")).status, (await pick("eu")).stage.kind]).toEqual(["denied", "gate"]);
    expect((await agent.ask({ action: deploy({}) })).status).toBe("denied");
  });

  it("asks again after two denials once the parameters are corrected", async () => {
    const agent = await server.agent();
    const ask = (region) => agent.ask({ action: deploy({}), schema: REGION, values: { region }, runId: "r" });
    for (let n = 0; n < 2; n++) await server.admin.ok("POST", `/decisions/${(await ask("us")).id}/deny`);
    expect([(await ask("us")).status, (await ask("eu")).status]).toEqual(["denied", "pending"]);
  });

  it("treats a lone menu of Yes and No as a gate", async () => {
    const ask = async () =>
      (await server.agent()).ask({ questions: [{ id: "go", title: "Delete?", options: ["No", "Yes"] }] });
    expect((await server.admin.answer(await ask(), "2")).status).toBe("denied");
    expect((await server.admin.answer(await ask(), "1")).result.parameters).toEqual({ go: "Yes" });
  });

  it.each(["API_KEY= bin/drop-tables-2024.sh", "rm -rf secret=a1b2/../../../../srv/data"])(
    "masks no program or path in %s",
    async (command) => {
      expect((await (await server.agent()).ask(shell(command))).action.input.command).toBe(command);
    },
  );

  it("needs the typed word when a mask hides the program that would run", async () => {
    const { stage } = await (
      await server.agent()
    ).ask(shell("echo -----BEGIN PRIVATE KEY-----\n/usr/local/bin/wipeall now"));
    expect(stage).toMatchObject({
      requireExplicitYes: true,
      text: expect.stringContaining("whose name looks like a secret"),
    });
  });

  it("records no token from a widely spaced flag or a claim's Idempotency-Key", async () => {
    const agent = await server.agent();
    const [flag, key] = ["Spac1b2C3d4E5f6G7h8I9", `ghp_${"a1B2".repeat(9)}`];
    const request = shell(`frobnicate --token  "${flag}"`);
    const { id } = await server.admin.answer(await agent.ask(request), "yes");
    expect((await agent.post(`/decisions/${id}/claim`, request, { "idempotency-key": key })).status).toBe(200);
    expect((await server.admin.get("/audit/export")).text).not.toMatch(new RegExp(`${flag}|${key}`));
  });
});
