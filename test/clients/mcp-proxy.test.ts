import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, it, onTestFinished } from "vitest";
import { Gate } from "@/lib/cli/proxy/gate";
import { DEFAULT_POLICY } from "@/lib/contract/policy";
import { Sayso } from "@/lib/sdk";
import type { Fetch } from "@/lib/sdk/connection";
import { CLI } from "@/test/support/process";
import { useServer } from "@/test/support/server";
import { eventually, newAgent, startCli, temporaryFolder } from "./support";

const server = useServer();
const FILE_SERVER = resolve("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");

describe("the official client, through the proxy, to the filesystem server", () => {
  async function connect(...flags: string[]) {
    const [agent, folder] = [await newAgent(server), temporaryFolder()];
    const args = [CLI, "mcp-proxy", "--name", "files", ...flags, "--", process.execPath, FILE_SERVER, folder];
    const client = new Client({ name: "test", version: "1" });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args, env: agent.env, stderr: "ignore" }),
    );
    onTestFinished(() => client.close());
    await client.listTools();
    const note = join(folder, "note.txt");
    const write = (signal?: AbortSignal) =>
      client.callTool({ name: "write_file", arguments: { path: note, content: "hello" } }, { signal });
    return { agent, folder, note, client, write };
  }

  it("runs a routine call unasked, holds a gated one until approved, and never runs a denied one", async () => {
    const { agent, folder, note, client, write } = await connect();
    await server.admin.ok("PUT", "/projects/default/policy", { ...DEFAULT_POLICY, trustedServers: ["files"] });
    writeFileSync(join(folder, "old.txt"), "old words");
    expect(
      JSON.stringify(await client.callTool({ name: "read_text_file", arguments: { path: join(folder, "old.txt") } })),
    ).toContain("old words");

    const [denied] = await Promise.all([write(), agent.deny("Not in there")]);
    expect(denied).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("Not in there") }] });

    const writing = write();
    expect((await agent.pending()).action).toMatchObject({ server: "files", annotations: { readOnlyHint: false } });
    await client.ping();
    expect(readdirSync(folder)).toEqual(["old.txt"]);
    await agent.reply("yes");
    expect((await writing).isError).toBeFalsy();
    expect(readFileSync(note, "utf8")).toBe("hello");
    await eventually(async () =>
      expect(await agent.latest()).toMatchObject({ claimedAt: expect.any(String), outcome: { status: "succeeded" } }),
    );
  });

  it("passes on a question, and takes the reply from an argument that the tool never gets", async () => {
    const { agent, note, client, write } = await connect();
    const [asked] = await Promise.all([write(), agent.askBack("Why there?")]);
    expect(asked).toMatchObject({
      isError: true,
      content: [{ text: expect.stringMatching(/Why there\?[^]*"sayso_reply"/) }],
    });
    const input = { path: note, content: "hello" };
    const replying = client.callTool({ name: "write_file", arguments: { sayso_reply: "You said so", ...input } });
    const { action, thread } = await agent.reply("yes");
    expect([action.input, thread[0].explanation, thread[0].changes]).toEqual([input, "You said so", []]);
    expect((await replying).isError).toBeFalsy();
    expect(readFileSync(note, "utf8")).toBe("hello");
  });

  it("forwards the person's edit, and tells the model", async () => {
    const { agent, note, write } = await connect();
    const [result] = await Promise.all([write(), agent.editAndApprove({ path: note, content: "goodbye" })]);
    expect(readFileSync(note, "utf8")).toBe("goodbye");
    expect(JSON.stringify(result.content)).toContain("edited");
  });

  it("names a missing path to the model, and has a person mend a wrong choice", async () => {
    const { agent, folder, client } = await connect();
    const list = (input: Record<string, unknown>) =>
      client.callTool({ name: "list_directory_with_sizes", arguments: input });
    expect(await list({})).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('"path" is required') }],
    });
    expect(await agent.decisions()).toEqual([]);
    const [listed] = await Promise.all([list({ path: folder, sortBy: "biggest" }), agent.reply({ sortBy: "size" })]);
    expect(JSON.stringify(listed.content)).toMatch(/Total: 0 files.*The person chose sortBy/);
  });

  it("lets the model come back to a slow answer, which is good for one call", async () => {
    const { agent, folder, write } = await connect("--hold", "2s");
    expect(JSON.stringify(await write())).toContain("Call this tool again");
    await agent.reply("yes");
    expect(readdirSync(folder)).toEqual([]);
    await eventually(async () => expect((await write()).isError).toBeFalsy());
    expect(await agent.decisions()).toHaveLength(1);
    expect(JSON.stringify(await write())).toContain("Call this tool again");
  });

  it("withdraws a request when its call is cancelled or the client leaves", async () => {
    const { agent, folder, client, write } = await connect();
    const controller = new AbortController();
    const calls = Promise.allSettled([write(controller.signal), write()]);
    await agent.pending(2);
    controller.abort();
    await eventually(async () => expect(await agent.decisions("&status=cancelled")).toHaveLength(1));
    await Promise.all([client.close(), calls]);
    await eventually(async () => expect(await agent.decisions("&status=cancelled")).toHaveLength(2));
    expect(readdirSync(folder)).toEqual([]);
  });
});

describe("the proxy's process", () => {
  it("relays other lines as they came, keeps the key from the server, and exits as it does", async () => {
    const { env } = await newAgent(server);
    const line = '{"jsonrpc":"2.0", "id":12345678901234567890,"method":"new/thing","params":{"text":"a\u2028b"}}\n';
    const echo = "process.stdin.pipe(process.stdout); process.exitCode = process.env.SAYSO_KEY ? 1 : 7";
    expect(await startCli(["mcp-proxy", process.execPath, "-e", echo], { env, input: line })).toMatchObject({
      code: 7,
      stdout: line,
    });
  });

  it("relays one message as one line, whatever ends lines for the server", async () => {
    const { env } = await newAgent(server);
    const call = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"refund"}}';
    const input = `\uFEFF{"method":"ping","params":\r${call}\r}\r\n`;
    const { stdout } = await startCli(["mcp-proxy", "cat"], { env, input });
    expect(stdout).toBe(`{"method":"ping","params":${call}}\n`);
  });

  it("starts a batch file through cmd.exe on Windows, with its arguments as text", async () => {
    const [{ env }, folder] = [await newAgent(server), temporaryFolder()];
    writeFileSync(join(folder, "npx.CMD"), "");
    writeFileSync(join(folder, "windows.cjs"), 'Object.defineProperty(process, "platform", { value: "win32" })');
    // `echo` stands in for cmd.exe, and prints what it would be given.
    const windows = { NODE_OPTIONS: "--require ./windows.cjs", PATHEXT: ".CMD", comspec: "/bin/echo" };
    const { stdout } = await startCli(["mcp-proxy", "npx", "a&b"], { env: { ...env, ...windows }, cwd: folder });
    expect(stdout).toContain(`/c ""${join(folder, "npx.CMD")}" "a&b""`);
  });

  it("says so when the server cannot be started", async () => {
    const { env } = await newAgent(server);
    expect(await startCli(["mcp-proxy", "no-such-server"], { env, input: null })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("no-such-server"),
    });
  });
});

describe("the gate", () => {
  /** Its server answers a listing at once, with one tool. */
  async function openGate({ fetch, inputSchema = {} }: { fetch?: Fetch; inputSchema?: object } = {}) {
    const agent = await newAgent(server);
    const [toServer, toClient]: [any[], any[]] = [[], []];
    const gate = new Gate({
      client: new Sayso({ url: server.url, key: agent.api.key, fetch }),
      server: "shop",
      holdSeconds: 0,
      toServer(line) {
        const message = JSON.parse(line);
        if (message.method !== "tools/list") return void toServer.push(message);
        gate.fromServer(JSON.stringify({ id: message.id, result: { tools: [{ name: "refund", inputSchema }] } }));
      },
      toClient: (line) => toClient.push(JSON.parse(line)),
    });
    onTestFinished(() => gate.close());
    return { agent, gate, toServer, toClient };
  }
  const call = (id: unknown, params: object = {}) =>
    JSON.stringify({
      jsonrpc: "2.0",
      id,
      method: "tools/call",
      params: { name: "refund", arguments: { cents: 5 }, ...params },
    });

  it.each([
    `[${call(1)}]`,
    call(undefined),
    call(1).slice(0, -1),
    call(1, { arguments: "all" }),
    call(1).replace(/}$/, ',"method":"ping"}'),
    call(1).replace('"cents":5', '"cents":500,"cents":5'),
    call(1).replace("5", `${"[".repeat(100)}${"]".repeat(100)}`),
    call(1).replace("method", "Method"),
    call(1, { Arguments: { cents: 500 } }),
  ])("refuses %s", async (line) => {
    const { gate, toServer, toClient } = await openGate();
    gate.fromClient(line);
    expect({ toServer, toClient }).toMatchObject({
      toServer: [],
      toClient: [{ error: { message: expect.stringContaining("Sayso") } }],
    });
  });

  it("lets no other request share a call's id, whose reply would pass for the call's", async () => {
    const { agent, gate, toServer, toClient } = await openGate();
    const ping = (id: number) => JSON.stringify({ id, method: "ping" });
    for (const line of [ping(1), call(1), call(2), call(2), ping(2)]) gate.fromClient(line);
    await agent.reply("yes");
    await eventually(() => expect(toServer).toHaveLength(2));
    gate.fromClient(ping(2));
    expect(toServer).toMatchObject([
      { id: 1, method: "ping" },
      { id: 2, method: "tools/call" },
    ]);
    expect(toClient).toMatchObject(Array(4).fill({ error: { message: expect.stringContaining("id of its own") } }));

    gate.fromServer('{"id":1,"result":{}}');
    gate.fromClient(call(1));
    await agent.pending();
  });

  it.each([
    ["late", [{ id: 1, params: { arguments: { cents: 5, reason: "late" } } }], []],
    ["a whim", [], [{ id: 1, result: { isError: true, content: [{ text: expect.stringContaining("reason") }] } }]],
  ])("checks the edit %j against the tool's schema", async (reason, forwarded, refused) => {
    const inputSchema = { type: "object", properties: { reason: { enum: ["broken", "late"] } } };
    const { agent, gate, toServer, toClient } = await openGate({ inputSchema });
    gate.fromClient(call(1, { arguments: { cents: 5, reason: "broken" } }));
    await agent.editAndApprove({ cents: 5, reason });
    await eventually(() => expect({ toServer, toClient }).toMatchObject({ toServer: forwarded, toClient: refused }));
  });

  it.each(["quince jam", 'quince "jam"'])("keeps %s, a password by its schema, out of the record", async (phrase) => {
    const inputSchema = { type: "object", properties: { phrase: { type: "string", format: "password" } } };
    const { agent, gate, toServer } = await openGate({ inputSchema });
    gate.fromClient(call(1, { arguments: { phrase } }));
    await agent.reply("yes");
    await eventually(() => expect(toServer[0].params.arguments).toEqual({ phrase }));
    gate.fromServer(JSON.stringify({ jsonrpc: "2.0", id: 1, error: { code: 1, message: `${phrase} is wrong` } }));
    await eventually(async () => expect((await agent.latest()).outcome.detail).toContain("[masked] is wrong"));
    expect(JSON.stringify(await agent.latest())).not.toContain("quince");
  });

  const task = (status: string, more = {}) => ({ taskId: "t", status, ...more });
  const [newer, older] = [{ resultType: "task", ...task("working") }, { task: task("working") }];
  const [done, broken] = [{ content: [] }, { isError: true, content: [{ type: "text", text: "No stock" }] }];
  const [succeeded, failed] = [
    { status: "succeeded" },
    { status: "failed", detail: expect.stringContaining("No stock") },
  ];
  it.each<[object, [string, object][], object]>([
    [newer, [["tasks/get", task("completed", { result: done })]], succeeded],
    [newer, [["tasks/get", task("completed", { result: broken })]], failed],
    [newer, [["notifications/tasks", task("failed", { error: { code: 1, message: "No stock" } })]], failed],
    [newer, [["tasks/get", task("working")]], { ending: "unknown" }],
    [
      older,
      [
        ["tasks/get", task("completed")],
        ["tasks/result", broken],
      ],
      failed,
    ],
    [older, [["notifications/tasks/status", task("completed")]], succeeded],
    [older, [["tasks/cancel", task("cancelled", { statusMessage: "No stock" })]], failed],
    [{ structuredContent: {} }, [], succeeded],
    [{ resultType: "input_required", requestState: "s" }, [], { status: "failed" }],
  ])("records the outcome of %j after %j", async (result, steps, outcome) => {
    const { agent, gate, toServer, toClient } = await openGate();
    gate.fromClient(call(1));
    await agent.reply("yes");
    await eventually(() => expect(toServer).toHaveLength(1));
    gate.fromServer(JSON.stringify({ id: 1, result }));
    for (const [method, said] of steps) {
      const isAsked = method.startsWith("tasks/");
      if (isAsked) gate.fromClient(JSON.stringify({ id: 2, method, params: { taskId: "t" } }));
      gate.fromServer(JSON.stringify(isAsked ? { id: 2, result: said } : { method, params: said }));
    }
    await gate.end();
    expect(toClient).toHaveLength(1 + steps.length);
    const recorded = (await agent.latest()).outcome;
    expect(recorded).toMatchObject(outcome);
    expect(recorded.ending !== undefined).toBe("ending" in outcome);
  });

  it("tells the model of an edit in the result of its task", async () => {
    const { agent, gate, toServer, toClient } = await openGate();
    gate.fromClient(call(1));
    await agent.editAndApprove({ cents: 4 });
    await eventually(() => expect(toServer).toHaveLength(1));
    gate.fromServer(JSON.stringify({ id: 1, result: newer }));
    gate.fromClient(JSON.stringify({ id: 2, method: "tasks/get", params: { taskId: "t" } }));
    gate.fromServer(JSON.stringify({ id: 2, result: task("completed", { result: done }) }));
    expect(toClient[1].result.result.content).toMatchObject([{ text: expect.stringContaining("edited") }]);
  });

  it("withdraws a request that it can no longer wait for", async () => {
    const { agent, gate, toClient } = await openGate({
      fetch: async (url, init) => (init.method === "GET" ? new Response("", { status: 500 }) : fetch(url, init)),
    });
    gate.fromClient(call(1));
    await eventually(() => expect(toClient).toMatchObject([{ result: { isError: true } }]));
    expect((await agent.latest()).status).toBe("cancelled");
  });

  it("names the result's type in a denial to a client of the newer revision", async () => {
    const { agent, gate, toClient } = await openGate();
    gate.fromClient(call("a", { _meta: { "io.modelcontextprotocol/protocolVersion": "2026-07-28" } }));
    await agent.deny("No");
    await eventually(() =>
      expect(toClient).toMatchObject([{ id: "a", result: { resultType: "complete", isError: true } }]),
    );
  });

  it("lets a call that the server paused for input go on once, with the same arguments and state", async () => {
    const { agent, gate, toServer } = await openGate();
    gate.fromClient(call(1));
    await agent.reply("yes");
    await eventually(() => expect(toServer).toHaveLength(1));
    gate.fromServer(
      JSON.stringify({ jsonrpc: "2.0", id: 1, result: { resultType: "input_required", requestState: "s1" } }),
    );

    const resumed = { requestState: "s1", inputResponses: { reason: "late" } };
    gate.fromClient(call(2, { ...resumed, arguments: { cents: 500 } }));
    gate.fromClient(call(3, { ...resumed, requestState: "s2" }));
    gate.fromClient(call(4, resumed));
    gate.fromClient(call(5, resumed));
    await agent.pending(3);
    expect(toServer).toMatchObject([{ id: 1 }, { id: 4, params: resumed }]);
  });
});
