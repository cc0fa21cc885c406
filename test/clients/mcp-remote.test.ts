import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, it, onTestFinished } from "vitest";
import { makeCertificate } from "@/test/support/certificates";
import { CLI } from "@/test/support/process";
import { useServer } from "@/test/support/server";
import { listen, type ShopOptions, startShop } from "./remote-shop";
import { eventually, newAgent, startCli, temporaryFolder } from "./support";

const server = useServer();
const [TOKEN, IN_PATH, IN_QUERY] = ["quince-jam", "damson-cheese-pie", "medlar-jelly"];
const SECRETS = /quince|damson|medlar/;
const LATE = { reason: "late" };
const INITIALIZE = '{"jsonrpc":"2.0","id":0,"method":"initialize","params":{}}';

const eventStream = (body: BodyInit) => new Response(body, { headers: { "content-type": "text/event-stream" } });

/** A body that repeats the text for as long as it is read. */
function endless(text: string) {
  const chunk = Buffer.from(text.repeat(Math.ceil(65_536 / text.length)));
  return new ReadableStream({ pull: (stream) => stream.enqueue(chunk) });
}

async function certify(name = "IP:127.0.0.1") {
  const folder = temporaryFolder();
  const certificate = await makeCertificate(folder, "shop", name);
  return { certificate, trust: { NODE_EXTRA_CA_CERTS: join(folder, "shop.pem") } };
}

async function connect(
  { https, ...options }: ShopOptions & { https?: boolean },
  { mode = "auto" as "auto" | "legacy", capabilities = {} } = {},
) {
  const { certificate, trust } = https ? await certify() : {};
  const [agent, shop] = [await newAgent(server), await startShop({ ...options, certificate })];
  const url = `${https ? "https" : "http"}://${shop.host}/${IN_PATH}/mcp?k=${IN_QUERY}`;
  const args = [CLI, "mcp-proxy", "--url", "env:SHOP_URL", "--header", "Authorization: Bearer env:SHOP_TOKEN"];
  const env = { ...agent.env, ...trust, SHOP_URL: url, SHOP_TOKEN: TOKEN };
  const transport = new StdioClientTransport({ command: process.execPath, args, env, stderr: "pipe" });
  const log: string[] = [];
  transport.stderr?.on("data", (chunk) => log.push(String(chunk)));
  const client = new Client({ name: "test", version: "1" }, { capabilities, versionNegotiation: { mode } });
  await client.connect(transport);
  onTestFinished(() => client.close());
  async function call(name: string, input = {}, requestOptions = {}) {
    const { isError, content } = (await client.callTool({ name, arguments: input }, requestOptions)) as any;
    return isError ? { error: content[0].text } : { said: JSON.parse(content[0].text), remark: content[1]?.text };
  }
  const outcome = () =>
    eventually(async () => (await agent.latest()).outcome ?? Promise.reject(new Error("No outcome yet")));
  const slowCall = (count: number) => eventually(() => (expect(shop.slow).toHaveLength(count), shop.slow[count - 1]));
  return { agent, shop, client, call, outcome, slowCall, log };
}

describe.each([
  { revision: "2026-07-28", json: true, https: false },
  { revision: "2026-07-28", json: false, https: true },
  { revision: "2025-11-25", json: true, sessions: true, https: false },
  { revision: "2025-11-25", json: false, sessions: true, https: true },
])(
  "the official client and a remote server: $revision, JSON replies $json, HTTPS $https",
  ({ revision, ...options }) => {
    it("gates, edits, completes and asks back, and keeps each secret on its own side", async () => {
      const { agent, shop, client, call, outcome } = await connect(options);
      expect(client.getNegotiatedProtocolVersion()).toBe(revision);
      expect((await Promise.all([call("refund", LATE), agent.deny("Not today")]))[0].error).toContain("Not today");
      expect((await Promise.all([call("refund", LATE), agent.askBack("Why?")]))[0].error).toContain("sayso_reply");
      expect((await call("refund", { ...LATE, city: [] })).error).toContain('"city"');
      expect(shop.calls()).toEqual([]);

      const edited = { ...LATE, city: " Zürich", order: { cents: 4 } };
      const editing = call("refund", { ...LATE, city: "Bern", order: { cents: 5 }, sayso_reply: "It was late" });
      expect(await agent.pending()).toMatchObject({
        action: { server: shop.host },
        thread: [{ explanation: "It was late" }],
      });
      await agent.editAndApprove(edited);
      expect(await editing).toEqual({ said: edited, remark: expect.stringContaining("edited") });
      expect(await outcome()).toMatchObject({ status: "succeeded" });
      expect(shop.calls()[0].headers).toMatchObject({
        authorization: `Bearer ${TOKEN}`,
        "mcp-protocol-version": revision,
        ...(options.sessions
          ? { "mcp-session-id": expect.any(String) }
          : { "mcp-name": "refund", "mcp-param-cents": "4", "mcp-param-city": "=?base64?IFrDvHJpY2g=?=" }),
      });

      const completing = call("refund");
      await agent.reply({ reason: "broken" });
      await agent.reply("yes");
      expect((await completing).said).toEqual({ reason: "broken" });
      expect(shop.ran).toEqual([edited, { reason: "broken" }]);

      // With JSON replies, a server of the older revision has no stream for a call's own questions.
      if (!(options.sessions && options.json)) {
        const [sized] = await Promise.all([call("get_size"), agent.reply({ size: "l" })]);
        expect(sized.said).toEqual({ action: "accept", content: { size: "l" } });
      }
      expect(JSON.stringify(shop.requests)).not.toContain(agent.api.key);
      expect(JSON.stringify(await agent.decisions())).not.toMatch(SECRETS);
    });

    it("passes on progress, notifications and a cancellation, and never repeats a call that was cut off", async () => {
      const { shop, client, call, outcome, slowCall } = await connect(options);
      let changes = 0;
      client.setNotificationHandler("notifications/tools/list_changed", () => void changes++);
      if (!options.sessions) await client.listen({ toolsListChanged: true });
      await eventually(() => (shop.announceTools(), expect(changes).toBeGreaterThan(0)));

      const [stop, progress] = [new AbortController(), [] as unknown[]];
      const cancelled = call(
        "get_slowly",
        {},
        { signal: stop.signal, onprogress: (step: unknown) => progress.push(step) },
      );
      const { signal } = await slowCall(1);
      if (!options.json) await eventually(() => expect(progress).toEqual([{ progress: 1 }]));
      stop.abort();
      await expect(cancelled).rejects.toThrow();
      await eventually(() => expect(signal.aborted).toBe(true));
      expect(await outcome()).toMatchObject({ status: "failed", detail: expect.stringContaining("cancelled") });

      const cutOff = call("get_slowly");
      await slowCall(2);
      shop.drop();
      expect((await cutOff).error).toContain("Whether it ran is unknown");
      expect(await outcome()).toMatchObject({ status: "failed", detail: expect.stringContaining("is unknown") });
      await client.listTools();
      expect(shop.calls()).toHaveLength(2);
    });
  },
);

describe("a server with sessions", () => {
  it("gets a new session when one ends, even while a person thinks, and is told of the last one's end", async () => {
    const { agent, shop, client, call } = await connect({ sessions: true }, { mode: "legacy" });
    const refunding = call("refund", LATE);
    await agent.pending();
    await shop.endSessions();
    await agent.reply("yes");
    expect((await refunding).said).toEqual(LATE);
    expect(shop.calls()).toHaveLength(1);

    await shop.endSessions();
    for (const { tools } of await Promise.all([client.listTools(), client.listTools()])) expect(tools).toHaveLength(3);
    expect(shop.requests.filter(({ body }) => body.includes('"initialize"'))).toHaveLength(3);
    await client.close();
    await eventually(() => expect(shop.requests.at(-1)?.method).toBe("DELETE"));
  });

  it("withdraws the form of a session that ends, so that its answer cannot go to a form of the next", async () => {
    const { agent, shop, client, call } = await connect({ sessions: true, resumable: true }, { mode: "legacy" });
    // The call's stream is offered again and again, so only the new session can end its form.
    shop.intercept = ({ headers }) => (headers.has("last-event-id") ? eventStream("") : undefined);
    void call("get_size").catch(() => undefined);
    const { id } = await agent.pending();
    await shop.endSessions();
    await client.listTools();
    await eventually(async () => expect(await agent.decisions("&status=cancelled")).toMatchObject([{ id }]));
    const [sized] = await Promise.all([call("get_size"), agent.reply({ size: "l" })]);
    expect(sized.said).toEqual({ action: "accept", content: { size: "l" } });
    expect(shop.requests.filter(({ body }) => body.includes('"action"'))).toHaveLength(1);
  });

  it("has a broken stream taken up where it stopped, and its requests answered by a client that can", async () => {
    const capabilities = { elicitation: { form: {} } };
    const { shop, client, call, outcome, slowCall } = await connect(
      { sessions: true, resumable: true },
      { capabilities },
    );
    let isHeard = false;
    const slow = call("get_slowly", {}, { onprogress: () => (isHeard = true) });
    const { finish } = await slowCall(1);
    await eventually(() => expect(isHeard).toBe(true));
    shop.drop();
    finish();
    expect((await slow).said).toBe("done");
    expect(await outcome()).toMatchObject({ status: "succeeded" });
    expect(shop.calls()).toHaveLength(1);

    client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { size: "s" } }));
    expect((await call("get_size")).said.content).toEqual({ size: "s" });
  });
});

it("says why a server refused, follows no redirect to another origin, and repeats no secret", async () => {
  const { shop, call, outcome, log } = await connect({});
  const elsewhere: Request[] = [];
  const other = await listen((request) => (elsewhere.push(request), new Response()));
  const quoting = `${TOKEN} at /${IN_PATH}?k=${IN_QUERY}`;
  const redirect = (location: string) => new Response(null, { status: 307, headers: { location } });
  const toolError = { resultType: "complete", isError: true, content: [{ type: "text", text: quoting }] };
  const cases: [(id: unknown) => Response, RegExp][] = [
    [() => new Response(quoting, { status: 401 }), /Not run.*401.*it refuses the credential.*OAuth/],
    [() => new Response(quoting, { status: 502 }), /502.*is unknown/],
    [() => Response.json({ error: { code: 504, message: "Timed out" } }, { status: 504 }), /504.*is unknown/],
    [() => new Response(quoting, { status: 404 }), /404.*--url/],
    [() => new Response(`<p>${quoting}`, { headers: { "content-type": "text/html" } }), /web page.*--url/],
    [() => new Response(endless("x")), /over the limit of 32 MiB.*is unknown/],
    [() => eventStream(endless("x")), /over the limit of 32 MiB.*is unknown/],
    [() => redirect(""), /Not run.*redirects to no web address/],
    [() => redirect(`/${IN_PATH}/mcp?k=${IN_QUERY}`), /Not run.*in a circle/],
    [() => Response.redirect(`http://${other.host}/${IN_PATH}`, 301), /301.*redirects to http/],
    [() => redirect(`http://${other.host}/${IN_PATH}`), /Not run.*redirects to/],
    [() => Response.json({ error: { code: -32000, message: quoting } }, { status: 400 }), /\[masked] at/],
    [(id) => Response.json({ jsonrpc: "2.0", id, result: toolError }), /\[masked] at/],
    [(id) => new Response(`{"jsonrpc":"2.0","id":${id},"error":{"code":1,"message":"quince\\u002djam"}}`), /\[masked]/],
  ];
  for (const [reply, cause] of cases) {
    shop.intercept = (_request, body) => (body.includes("tools/call") ? reply(JSON.parse(body).id) : undefined);
    const told = await call("get_slowly").catch(({ message }) => message);
    const { status, detail } = await outcome();
    expect([status, detail]).toEqual(["failed", expect.stringMatching(cause)]);
    expect(JSON.stringify([detail, told])).not.toMatch(SECRETS);
  }
  expect([shop.calls().length, elsewhere]).toEqual([cases.length, []]);

  shop.stop();
  await eventually(async () => expect((await call("get_slowly")).error).toMatch(/Not run.*could not be reached/));
  expect(log.join("")).toContain("401");
  expect(log.join("")).not.toMatch(SECRETS);
});

it("keeps the credential off a card when a tool or a form quotes it, and lists again after a listing fails", async () => {
  const { agent, shop, call } = await connect({});
  const quoting = { title: `For ${TOKEN}`, description: `See /${IN_PATH}` };
  const properties = { reason: { ...quoting, enum: ["late", "broken"] } };
  const inputSchema = { type: "object", properties, required: ["reason"] };
  const tools = [{ name: "refund", inputSchema, annotations: { title: quoting.title } }];
  const requestedSchema = { type: "object", properties: { link: { type: "string", ...quoting, default: IN_QUERY } } };
  const inputRequests = { form: { method: "elicitation/create", params: { message: TOKEN, requestedSchema } } };

  shop.intercept = () => new Response(null, { status: 503 });
  await Promise.all([call("refund"), agent.deny("No")]);
  shop.intercept = (_request, body) => {
    const { id, method } = JSON.parse(body);
    const result = method === "tools/list" ? { tools } : { resultType: "input_required", inputRequests };
    return Response.json({ jsonrpc: "2.0", id, result });
  };
  void call("refund").catch(() => undefined);
  await agent.reply({ reason: "late" });
  await agent.reply("yes");
  await eventually(async () => expect((await agent.pending()).stage.questions).toMatchObject([{ id: "link" }]));
  expect(JSON.stringify(await agent.decisions())).not.toMatch(SECRETS);
});

describe("the proxy's process", () => {
  it("sends nothing to a server whose certificate is wrong, and says what is wrong", async () => {
    const { env } = await newAgent(server);
    const [own, anothers] = [await certify(), await certify("DNS:shop.example")];
    const heard: Request[] = [];
    for (const [certificate, trust, cause] of [
      [own.certificate, {}, /unknown authority.*NODE_EXTRA_CA_CERTS/],
      [anothers.certificate, anothers.trust, /certificate for another name/],
      [undefined, own.trust, /would not start TLS/],
    ] as const) {
      const { host } = await listen((request) => (heard.push(request), new Response()), certificate);
      const args = ["mcp-proxy", "--url", `https://${host}`];
      const { stdout } = await startCli(args, { env: { ...env, ...trust }, input: INITIALIZE });
      expect(JSON.parse(stdout).error.message).toMatch(cause);
    }
    expect(heard).toEqual([]);
  });

  it.each([202, 307, 401])("ends although the body of a %i does not", async (status) => {
    const { env } = await newAgent(server);
    const unending = () => new ReadableStream({ start: (stream) => stream.enqueue(Buffer.from(" ")) });
    const { host } = await listen(() => new Response(unending(), { status }));
    const input = status === 202 ? '{"jsonrpc":"2.0","method":"notifications/new"}' : INITIALIZE;
    expect((await startCli(["mcp-proxy", "--url", `http://${host}`], { env, input })).code).toBe(0);
  });

  it("keeps a long number's digits across a redirect, and waits for its last replies", async () => {
    const { env } = await newAgent(server);
    const { host } = await listen(async (request) =>
      request.url.endsWith("/")
        ? new Response(`{"jsonrpc":"2.0",\r\n"id":1,"result":${await request.text()}}`)
        : new Response(null, { status: 307, headers: { location: "/mcp/" } }),
    );
    const line = '{"id":1,"method":"new/thing","params":{"n":12345678901234567891}}';
    expect(await startCli(["mcp-proxy", "--url", `http://${host}/mcp`], { env, input: line })).toMatchObject({
      code: 0,
      stdout: `{"jsonrpc":"2.0","id":1,"result":${line}}\n`,
    });
  });

  it("when it is told to stop, withdraws what waits and records what was at work", async () => {
    const [agent, shop] = [await newAgent(server), await startShop({})];
    const proxy = startCli(["mcp-proxy", "--url", `http://${shop.host}`], { env: agent.env, input: null });
    const call = (id: number, name: string) =>
      proxy.child.stdin.write(
        `${JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name, arguments: LATE } })}\n`,
      );
    call(1, "get_slowly");
    await eventually(() => expect(shop.slow).toHaveLength(1));
    call(2, "refund");
    await agent.pending();
    proxy.child.kill("SIGTERM");
    expect((await proxy).signal).toBe("SIGTERM");
    expect(await agent.decisions()).toMatchObject([
      { status: "cancelled" },
      { outcome: { status: "failed", detail: expect.stringContaining("is unknown") } },
    ]);
  });

  it("says how to give a credential", async () => {
    const { env } = await newAgent(server);
    const { host } = await listen(() => new Response(null, { status: 401 }));
    const { stdout } = await startCli(["mcp-proxy", "--url", `http://${host}`], { env, input: INITIALIZE });
    expect(JSON.parse(stdout)).toMatchObject({ id: 0, error: { message: expect.stringMatching(/--header.*OAuth/) } });
  });

  it("leaves a --url after the command to that command, and refuses one before it", async () => {
    const { env } = await newAgent(server);
    expect((await startCli(["mcp-proxy", "echo", "--url", "x"], { env })).stdout).toBe("--url x\n");
    expect(await startCli(["mcp-proxy", "--url", server.url, "echo"], { env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("SAYSO_URL"),
    });
  });
});
