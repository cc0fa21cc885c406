import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, it } from "vitest";
import { ServerProcess } from "./support/process";
import { createStorage } from "./support/storage";

const MIB = 1024 ** 2;
let server;
let agent;

beforeAll(async () => {
  server = await ServerProcess.start(await createStorage(), { env: { NODE_OPTIONS: "--max-old-space-size=192" } });
  agent = await server.agent();
});

afterAll(async () => {
  await server.stop();
  await server.storage.remove();
});

/** Sends the start of a body and never its end, so only a server that refuses early can answer. */
async function refusalOfUnfinished(headers, bytes) {
  const sending = request(`${server.url}/api/v1/decisions`, {
    method: "POST",
    headers: { authorization: `Bearer ${agent.key}`, ...headers },
  });
  sending.on("error", () => {}).write(Buffer.alloc(bytes, " "));
  const [response] = await once(sending, "response");
  const { code } = JSON.parse(await text(response));
  sending.destroy();
  return [response.statusCode, code];
}

it("refuses a body by its declared length, unread", async () => {
  expect(await refusalOfUnfinished({ "content-length": 2000 * MIB }, 10)).toEqual([413, "too_large"]);
});

it("refuses a chunked body as soon as it passes the limit", async () => {
  expect(await refusalOfUnfinished({}, 4 * MIB + 1)).toEqual([413, "too_large"]);
});

it.each([
  ["nesting", "/decisions", `{"metadata":${"[".repeat(MIB)}${"]".repeat(MIB)}}`],
  ["questions", "/decisions", `{"questions":[${"{},".repeat(MIB)}{}]}`],
  ["options", "/decisions", `{"questions":[{"id":"a","title":"a","options":[${"0,".repeat(MIB)}0]}]}`],
  ["effects", "/decisions", `{"title":"a","effects":[${"0,".repeat(MIB)}0]}`],
  ["items of a batch", "/batches", `{"items":[${"{},".repeat(MIB)}{}]}`],
])("refuses a million %s, and lives", async (_name, path, body) => {
  const reply = await agent.post(path, body);
  expect([reply.status, reply.text.length < 5000]).toEqual([422, true]);
  expect(reply.body.errors[0].message).toMatch(/<=\d+ items|limit of/);
  expect((await agent.get("/api/health")).status).toBe(200);
});

it("takes an action just under the limit whole", async () => {
  const content = "x".repeat(4 * MIB - 1000);
  const { id } = await agent.ask({ action: { tool: "upload", input: { content } } });
  expect((await agent.decision({ id })).action.input.content === content).toBe(true);
});
