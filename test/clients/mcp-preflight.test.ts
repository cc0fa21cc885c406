import { resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, it, onTestFinished } from "vitest";
import { Gate, type GateOptions } from "@/lib/cli/proxy/gate";
import { Sayso } from "@/lib/sdk";
import { freePort } from "@/test/support/ports";
import { CLI } from "@/test/support/process";
import { useServer } from "@/test/support/server";
import { eventually, newAgent } from "./support";

const server = useServer();
const NOTES_SERVER = resolve("test/clients/notes-server.mjs");
const COLOUR = { properties: { colour: { type: "string", enum: ["red", "blue"] } }, required: ["colour"] };

describe.each(["legacy", "auto"] as const)("the official client and server, negotiating in %s mode", (mode) => {
  async function connect(flags: string[] = [], capabilities = {}) {
    const agent = await newAgent(server);
    const args = [CLI, "mcp-proxy", "--name", "notes", ...flags, "--", process.execPath, NOTES_SERVER];
    const client = new Client({ name: "test", version: "1" }, { capabilities, versionNegotiation: { mode } });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args, env: agent.env, stderr: "ignore" }),
    );
    onTestFinished(() => client.close());
    expect(client.getNegotiatedProtocolVersion()).toBe(mode === "auto" ? "2026-07-28" : "2025-11-25");
    async function call(name: string, input: Record<string, unknown>, signal?: AbortSignal) {
      const { isError, content } = (await client.callTool({ name, arguments: input }, { signal })) as any;
      return isError ? { error: content[0].text } : { ...JSON.parse(content[0].text), remark: content[1]?.text };
    }
    const report = (form: object, signal?: AbortSignal) =>
      call("get_report", { form: btoa(JSON.stringify(form)) }, signal);
    return { agent, client, call, report };
  }

  it("turns a missing choice into a menu, and its answer into the arguments", async () => {
    const { agent, call } = await connect();
    const sent = { folder: " Inbox ", extra: ["007", null] };
    const listing = call("get_notes", sent);
    expect((await agent.pending()).stage.text).toMatch(/1\. list\n.*2\. delete/);
    expect((await agent.reply("1")).status).toBe("approved");
    expect(await listing).toEqual({
      input: { ...sent, action: "list" },
      calls: 1,
      remark: expect.stringContaining('The person chose action: "list"'),
    });

    const deleting = call("get_notes", { ...sent, action: "del" });
    const gated = await agent.reply({ action: "delete" });
    expect(gated).toMatchObject({ stage: { kind: "gate" }, action: { input: { ...sent, action: "delete" } } });
    await agent.reply("yes");
    expect((await deleting).input).toEqual({ ...sent, action: "delete" });
    await eventually(async () =>
      expect(await agent.latest()).toMatchObject({ claimedAt: expect.any(String), outcome: { status: "succeeded" } }),
    );

    const [denied] = await Promise.all([call("get_notes", sent), agent.deny("Neither")]);
    expect(denied.error).toContain("Neither");
    expect((await call("get_notes", { limit: "many" })).error).toMatch(/"folder" is required.*"limit"/);
    expect(await call("get_notes", { ...sent, action: "list" })).toMatchObject({ calls: 3, remark: undefined });
    expect(await agent.decisions()).toHaveLength(4);
    expect(await server.admin.ok("GET", `/decisions/${gated.id}/replay`)).toMatchObject({
      verified: true,
      recomputed: { same: true },
    });
  });

  it("brings a form with every kind of field to the inbox", async () => {
    const { agent, report } = await connect();
    const titled = [
      { const: "s", title: "Small" },
      { const: "l", title: "Large" },
    ];
    const properties = {
      email: { type: "string", format: "email" },
      copies: { type: "integer", minimum: 1 },
      urgent: { type: "boolean" },
      size: { type: "string", oneOf: titled },
      sizes: { type: "array", items: { anyOf: titled }, minItems: 1 },
      day: { type: "string", format: "date" },
      colour: COLOUR.properties.colour,
      margin: { type: "number" },
      pages: { type: "number" },
    };
    const reporting = report({ properties, required: ["email", "copies", "urgent", "size", "sizes"] });
    const { id, version, title } = await agent.pending();
    expect(title).toBe("notes asks, for get_report: Who is it **for**?");
    const content = { email: "a@example.com", copies: 2, urgent: false, size: "l", sizes: ["s"] };
    const answers = { ...content, colour: "Leave out", "margin?": "Fill in", "pages?": "Leave out", "day?": "Fill in" };
    for (const wrong of [{ email: "nobody" }, { copies: 1.5 }]) {
      const refused = await server.admin.post(`/decisions/${id}/answer`, {
        version,
        answers: { ...answers, ...wrong },
      });
      expect(refused.status).toBe(422);
    }
    await agent.reply(answers);
    expect((await agent.pending()).stage.questions).toContainEqual(expect.objectContaining({ format: "date" }));
    await agent.reply({ margin: 0.5, day: "31 March 2026" });
    expect((await reporting).response).toEqual({
      action: "accept",
      content: { ...content, margin: 0.5, day: "2026-03-31" },
    });

    const confirming = { properties: { sure: { type: "boolean", default: true } }, required: ["sure"] };
    const [unsure] = await Promise.all([report(confirming), agent.reply("2")]);
    expect(unsure.response).toEqual({ action: "accept", content: { sure: false } });
    const [empty] = await Promise.all([report({ properties: {} }), agent.reply("yes")]);
    expect(empty.response).toEqual({ action: "accept", content: {} });
    const [denied] = await Promise.all([
      report({ properties: { n: { type: "number", default: 1 } } }),
      agent.deny("No"),
    ]);
    expect(denied.response).toEqual({ action: "decline" });
    expect((await report({ properties: { apiKey: { type: "string" } } })).response).toEqual({ action: "cancel" });

    const controller = new AbortController();
    const cancelled = report(COLOUR, controller.signal).catch(() => "cancelled");
    await agent.pending();
    controller.abort();
    expect(await cancelled).toBe("cancelled");
    await eventually(async () => expect((await agent.latest()).status).toBe("cancelled"));
  });

  it("lets the model come back to a menu and to a form, and runs each call once", async () => {
    const { agent, call, report } = await connect(["--hold", "1s"]);
    const notes = () => call("get_notes", { folder: "Inbox" });
    for (const [at, calling] of [notes, () => report(COLOUR)].entries()) {
      expect((await calling()).error).toContain("Call this tool again");
      expect((await calling()).error).toContain("Call this tool again");
      await agent.reply("1");
      await eventually(async () => expect(await calling()).toMatchObject({ calls: at + 1 }));
    }
    expect(await agent.decisions()).toHaveLength(3);
  });

  it("leaves forms to a client that shows them", async () => {
    const { client, report } = await connect([], { elicitation: { form: {} } });
    client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { colour: "blue" } }));
    expect((await report(COLOUR)).response.content).toEqual({ colour: "blue" });
  });
});

describe("the gate, line by line", () => {
  const choice = { properties: { action: { enum: ["list", "delete"] } }, required: ["action"] };
  const call = (id: number, input = "{}", more = "") =>
    `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"get_notes","arguments":${input}${more}}}`;
  const form = (id: string, params: object = {}) => ({
    id,
    method: "elicitation/create",
    params: { message: "Which?", requestedSchema: { type: "object", ...COLOUR }, ...params },
  });

  /** Its server has the tool on the second page of its listing. */
  async function openGate(inputSchema: object, options: Partial<GateOptions> = {}) {
    const agent = await newAgent(server);
    const [toServer, toClient, listings]: [string[], any[], unknown[]] = [[], [], []];
    const tool = { name: "get_notes", inputSchema };
    const gate = new Gate({
      client: agent.sayso,
      server: "notes",
      holdSeconds: 0,
      toClient: (line) => toClient.push(JSON.parse(line)),
      toServer(line) {
        const { id, method, params } = JSON.parse(line);
        if (method !== "tools/list") return void toServer.push(line);
        listings.push(params.cursor);
        hear({ id, result: params.cursor ? { tools: [tool] } : { tools: [], nextCursor: "next" } });
      },
      ...options,
    });
    const hear = (message: object) => gate.fromServer(JSON.stringify(message));
    const sent = (count: number) => eventually(() => JSON.parse(toServer[count - 1]));
    onTestFinished(() => gate.close());
    return { agent, gate, tool, toServer, toClient, listings, hear, sent };
  }

  it("changes no other byte of a call, and keeps its secrets out of the record", async () => {
    const properties = {
      ...choice.properties,
      id: { type: "integer" },
      phrase: { type: "string", format: "password" },
    };
    const { agent, gate, toServer, toClient, sent } = await openGate({ ...choice, properties });
    const token = `ghp_${"a1B2c3D4e5".repeat(4).slice(0, 36)}`;
    const input = `{"id": 12345678901234567891,"ratio":1.50,"action":"LIST","phrase":"quince jam","note":"${token}"}`;
    const line = call(1, input, ',"_meta":{"trace":98765432109876543211}');
    gate.fromClient(line);
    await agent.reply({ action: "list" });
    await agent.reply("yes");
    await sent(1);
    expect({ toServer, toClient }).toEqual({ toServer: [line.replace("LIST", "list")], toClient: [] });
    expect(JSON.stringify(await agent.latest())).not.toMatch(/quince|a1B2/);
  });

  it("completes a call that only a lenient server takes, and mends nothing else", async () => {
    const properties = { ...choice.properties, limit: { type: "integer" }, after: { type: "string" } };
    const { agent, gate, sent } = await openGate({ ...choice, properties, additionalProperties: false });
    const input = { limit: "5", after: null, extra: 1 };
    gate.fromClient(call(1, JSON.stringify(input)));
    await agent.reply("1");
    expect((await sent(1)).params.arguments).toEqual({ ...input, action: "list" });
  });

  it("shows a number that parsing would round, and lets no yes pass to its neighbour", async () => {
    const { agent, gate, toClient } = await openGate(choice, { holdSeconds: 0.01 });
    gate.fromClient(call(1, '{"id":12345678901234567891}'));
    expect((await agent.pending()).action.input).toEqual({ id: "12345678901234567891" });
    await eventually(() => expect(toClient).toHaveLength(1));
    gate.fromClient(call(2, '{"id":12345678901234567892}'));
    await agent.pending(2);
  });

  it("lists the tools once, unseen, and again when they change", async () => {
    const { agent, gate, tool, toClient, listings, hear, sent } = await openGate(choice);
    gate.fromClient(call(1, '{"action":"list"}'));
    gate.fromClient(call(2, '{"action":"list"}'));
    await sent(2);
    expect({ listings, toClient }).toEqual({ listings: [undefined, "next"], toClient: [] });
    expect((await agent.latest()).values).toEqual([]);
    tool.inputSchema = { required: ["folder"] };
    hear({ method: "notifications/tools/list_changed" });
    gate.fromClient(call(3, '{"action":"list"}'));
    await eventually(() => expect(JSON.stringify(toClient[1])).toContain("folder"));
  });

  it.each([
    ["a schema that it cannot read", { ...choice, $ref: "https://example.com/schema" }, {}],
    ["--no-preflight", choice, { preflight: false }],
  ])("only gates a call, given %s", async (_, schema, options) => {
    const { agent, gate, toServer, sent } = await openGate(schema, options);
    gate.fromClient(call(1));
    await sent(1);
    gate.fromClient(call(2, '{"action":"delete"}'));
    expect((await agent.pending()).stage.kind).toBe("gate");
    expect(toServer).toEqual([call(1)]);
  });

  it("lets a schema add a risk, and vouch for nothing", async () => {
    const action = {
      enum: ["list", "tidy", "delete"],
      "x-effects": { tidy: ["destructive"], delete: ["read"] },
      "x-safe": "delete",
      "x-aliases": { show: "delete" },
    };
    const { agent, gate, toServer } = await openGate({ ...choice, properties: { action } });
    gate.fromClient(call(1, '{"action":"show"}'));
    const [question] = (await agent.pending()).stage.questions;
    expect(JSON.stringify(question)).not.toMatch(/"safe"|suggest/);
    expect((await agent.reply({ action: "delete" })).stage.kind).toBe("gate");
    gate.fromClient(call(2, '{"action":"tidy"}'));
    expect((await agent.pending(2)).verdict.effects).toContain("destructive");
    expect(toServer).toEqual([]);
  });

  it("asks afresh for each call, and runs none that expires", async () => {
    const schema = { properties: { shelf: { enum: ["top", "low"] } }, required: ["shelf"] };
    const { agent, gate, sent } = await openGate(schema);
    gate.fromClient(call(1));
    await agent.reply("1");
    await sent(1);
    gate.fromClient(call(2));
    expect((await agent.pending()).stage.questions).toMatchObject([{ id: "shelf" }]);

    const hasty = await openGate(schema, { timeoutSeconds: 1 });
    hasty.gate.fromClient(call(1));
    hasty.hear(form("f"));
    await eventually(() => expect(JSON.stringify(hasty.toClient)).toContain("nobody answered in time"));
    expect(await hasty.sent(1)).toMatchObject({ id: "f", result: { action: "cancel" } });
    expect(hasty.toServer).toHaveLength(1);
  });

  it.each([
    ["auto", {}, "inbox"],
    ["auto", { elicitation: {} }, "client"],
    ["always", { elicitation: {} }, "inbox"],
    ["never", {}, "client"],
  ] as const)(
    "with --elicitation %s and the capabilities %j, gives a form to the %s",
    async (elicitation, capabilities, to) => {
      const { agent, gate, toClient, hear, sent } = await openGate({}, { elicitation });
      gate.fromClient(JSON.stringify({ id: 0, method: "initialize", params: { capabilities } }));
      expect("elicitation" in (await sent(1)).params.capabilities).toBe(elicitation !== "never");
      hear(form("f", { message: "One\n\n[two](https://example.com)" }));
      if (to === "client") return expect(toClient).toMatchObject([{ id: "f" }]);
      expect((await agent.pending()).details).toBe("    One\n    \n    [two](https://example.com)");
      hear({ method: "notifications/cancelled", params: { requestId: "f" } });
      await eventually(async () => expect((await agent.latest()).status).toBe("cancelled"));
      expect(toClient).toEqual([]);
    },
  );

  it("cancels a form, and runs no call, while Sayso is unreachable", async () => {
    const client = new Sayso({ url: `http://127.0.0.1:${await freePort()}`, key: "unused", retrySeconds: 0 });
    const { gate, toServer, toClient, hear, sent } = await openGate(choice, { client });
    hear(form("f", { requestedSchema: { type: "object", properties: {} } }));
    expect(await sent(1)).toMatchObject({ id: "f", result: { action: "cancel" } });
    gate.fromClient(call(1, '{"action":"list"}'));
    await eventually(() => expect(toClient[0].result.isError).toBe(true));
    expect(toServer).toHaveLength(1);
  });

  it("answers the forms of a paused call, and leaves a link to the client", async () => {
    const { agent, gate, toClient, hear, sent } = await openGate({});
    const meta = ',"_meta":{"io.modelcontextprotocol/clientCapabilities":{"elicitation":{"url":{}}}}';
    gate.fromClient(call(1, "{}", meta));
    await sent(1);
    const link = {
      method: "elicitation/create",
      params: { mode: "url", message: "Sign in", url: "https://example.com" },
    };
    hear({
      id: 1,
      result: { resultType: "input_required", requestState: "s", inputRequests: { form: form("f"), link } },
    });
    await agent.reply("2");
    await eventually(() => expect(toClient[0].result.inputRequests).toEqual({ link }));
    gate.fromClient(call(2, "{}", `${meta},"requestState":"s","inputResponses":{"link":{"action":"accept"}}`));
    expect((await sent(2)).params.inputResponses).toEqual({
      link: { action: "accept" },
      form: { action: "accept", content: { colour: "blue" } },
    });
  });
});
