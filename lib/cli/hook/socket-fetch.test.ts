import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { type AddressInfo, createServer, type Server } from "node:net";
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { socketFetch } from "./socket-fetch";

async function post(server: Server, body: string, signal = new AbortController().signal) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/api?wait=1`;
  return socketFetch(url, { method: "POST", headers: { authorization: "Bearer key" }, body, signal });
}

const replying = (reply: string) => createServer((socket) => socket.once("data", () => socket.end(reply)));

it.each(["whole", "in chunks"])("gets a large text from an HTTP server that sends it %s", async (how) => {
  const sent = "größe 🙂\r\n0\r\n\r\n";
  const server = createHttpServer(async (request, response) => {
    const bytes = Buffer.from(
      `${request.url} ${request.headers.authorization} ${(await text(request)).repeat(50_000)}`,
    );
    response.setHeader("Retry-After", "3").statusCode = 429;
    const cut = how === "whole" ? 0 : 26;
    if (cut > 0) response.write(bytes.subarray(0, cut));
    response.end(bytes.subarray(cut));
  });
  const reply = await post(server, sent);
  expect([reply.status, reply.headers.get("retry-after"), reply.headers.get("other")]).toEqual([429, "3", null]);
  expect((await reply.text()) === `/api?wait=1 Bearer key ${sent.repeat(50_000)}`).toBe(true);
});

it.each([
  "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}",
  "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{\r\n1;note\r\n}\r\n0\r\n",
])("takes %j, and no part of it", async (whole) => {
  expect(await (await post(replying(whole), "")).text()).toBe("{}");
  for (let length = 0; length < whole.length; length++)
    await expect(post(replying(whole.slice(0, length)), "")).rejects.toThrow("not whole");
});

it.each(["HTTP/1.1 101 Switching Protocols\r\n\r\n{}", "220 mail\r\n\r\n{}"])("refuses %j", (reply) =>
  expect(post(replying(reply), "")).rejects.toThrow("not HTTP"),
);

it("hangs up when it is told to", async () => {
  const controller = new AbortController();
  const server = createServer((socket) => socket.on("data", () => controller.abort(new Error("Too late"))));
  await expect(post(server, "", controller.signal)).rejects.toThrow("Too late");
});
