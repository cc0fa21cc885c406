import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { onTestFinished } from "vitest";
import { ApiClient } from "./client";
import { TestServer } from "./server";

/** It has none of the first one's memory, as after a restart. */
export async function anotherServer({ storage }: TestServer): Promise<TestServer> {
  const other = await new TestServer().start(storage);
  onTestFinished(() => other.running.stop());
  return other;
}

export function via({ url }: TestServer, { key }: ApiClient): ApiClient {
  return new ApiClient(url, key);
}

/** Undefined if the call is refused. */
export async function confirmOverMcp({ url }: TestServer, { key }: ApiClient, request: object): Promise<unknown> {
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/api/mcp", url), { requestInit }));
  onTestFinished(() => client.close());
  return (await client.callTool({ name: "confirm", arguments: { waitSeconds: 0, ...request } })).structuredContent;
}
