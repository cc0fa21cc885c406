import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, it, onTestFinished, vi } from "vitest";
import { readAddress } from "./address";
import { RemoteServer } from "./remote-server";

it("reads a stream no faster than the client reads", async () => {
  const event = `data: {"jsonrpc":"2.0","method":"notifications/message"}\n\n`;
  const http = createServer((_request, response) =>
    response.writeHead(200, { "content-type": "text/event-stream" }).write(event.repeat(100)),
  ).listen(0, "127.0.0.1");
  onTestFinished(() => http.close().closeAllConnections());
  await once(http, "listening");
  const address = readAddress(`http://127.0.0.1:${(http.address() as AddressInfo).port}`, [], {});
  const gate = { fromServer: vi.fn(), lose: vi.fn(), schemaOf: vi.fn() };
  let read = () => {};
  const remote = new RemoteServer(address, gate, () => new Promise<void>((resolve) => (read = resolve)));
  onTestFinished(() => remote.close());

  remote.send('{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen"}');
  for (const count of [1, 2, 3]) {
    await vi.waitFor(() => expect(gate.fromServer).toHaveBeenCalledTimes(count), { timeout: 45_000 });
    read();
  }
});
