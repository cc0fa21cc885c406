// A remote MCP server on the official package, which notes every request that reaches it.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import {
  createMcpHandler,
  type EventStore,
  fromJsonSchema,
  inputRequired,
  type JSONRPCMessage,
  McpServer,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import type { Certificate } from "@/test/support/certificates";

export interface ShopOptions {
  /** Keeps sessions, and so serves only the revisions that have them. */
  sessions?: boolean;
  json?: boolean;
  /** Numbers its events, so that a stream can be taken up again. */
  resumable?: boolean;
  /** Serves HTTPS. */
  certificate?: Certificate;
}

const said = (value: unknown) => ({ content: [{ type: "text" as const, text: JSON.stringify(value) }] });

function keptEvents(): EventStore {
  const events: [string, JSONRPCMessage][] = [];
  return {
    storeEvent: async (stream, message) => String(events.push([stream, message])),
    async replayEventsAfter(last, { send }) {
      const [stream] = events[Number(last) - 1];
      for (const [at, [of, message]] of events.entries())
        if (at >= Number(last) && of === stream) await send(String(at + 1), message);
      return stream;
    },
  };
}

export async function listen(fetch: (request: Request) => Response | Promise<Response>, certificate?: Certificate) {
  const listener = getRequestListener(fetch, { overrideGlobalObjects: false });
  const http = (certificate ? createSecureServer(certificate, listener) : createServer(listener)).listen(
    0,
    "127.0.0.1",
  );
  const stop = () => void http.close().closeAllConnections();
  onTestFinished(stop);
  await once(http, "listening");
  return { host: `127.0.0.1:${(http.address() as AddressInfo).port}`, stop, drop: () => http.closeAllConnections() };
}

export async function startShop({ sessions, json, resumable, certificate }: ShopOptions) {
  const transports = new Map<string | null, WebStandardStreamableHTTPServerTransport>();
  const servers: McpServer[] = [];
  const shop = {
    requests: [] as { method: string; url: string; headers: Record<string, string>; body: string }[],
    /** The arguments of each tool that ran. */
    ran: [] as unknown[],
    /** One for each slow call that is at work. */
    slow: [] as { finish(): void; signal: AbortSignal }[],
    /** Answers in the server's place. */
    intercept: undefined as ((request: Request, body: string) => Response | undefined) | undefined,
    calls: () => shop.requests.filter(({ body }) => body.includes('"tools/call"')),
    async endSessions() {
      await Promise.all([...transports.values()].map((transport) => transport.close()));
      transports.clear();
    },
    announceTools: () => (sessions ? servers.at(-1)?.sendToolListChanged() : handler.notify.toolsChanged()),
  };

  function newServer(): McpServer {
    const server = new McpServer({ name: "shop", version: "1" });
    const mirrored = (type: string, name: string) => ({ type, "x-mcp-header": name });
    const properties = {
      city: mirrored("string", "City"),
      order: { type: "object", properties: { cents: mirrored("integer", "Cents") } },
      reason: { ...mirrored("string", "Reason"), enum: ["late", "broken"] },
    };
    const refund = fromJsonSchema({ type: "object", properties, required: ["reason"] } as object);
    server.registerTool("refund", { inputSchema: refund }, (input) => (shop.ran.push(input), said(input)));
    const inputSchema = fromJsonSchema({ type: "object" });
    server.registerTool("get_slowly", { inputSchema }, async (input, { mcpReq }) => {
      shop.ran.push(input);
      const progressToken = mcpReq._meta?.progressToken;
      if (progressToken !== undefined)
        await mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress: 1 } });
      await new Promise<void>((finish) => shop.slow.push({ finish, signal: mcpReq.signal }));
      return said("done");
    });
    server.registerTool("get_size", { inputSchema }, (_input, { mcpReq }) => {
      if (mcpReq.inputResponses?.form) return said(mcpReq.inputResponses.form);
      const size = { type: "string" as const, enum: ["s", "l"] };
      const requestedSchema = { type: "object" as const, properties: { size }, required: ["size"] };
      return inputRequired({ inputRequests: { form: inputRequired.elicit({ message: "Size?", requestedSchema }) } });
    });
    servers.push(server);
    return server;
  }

  const handler = createMcpHandler(newServer, { responseMode: json ? "json" : "sse", logger: { warn() {} } });
  async function inSession(request: Request): Promise<Response> {
    const id = request.headers.get("mcp-session-id");
    if (id) return transports.get(id)?.handleRequest(request) ?? new Response("No such session", { status: 404 });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (opened) => void transports.set(opened, transport),
      enableJsonResponse: json,
      ...(resumable && { eventStore: keptEvents(), retryInterval: 100 }),
    });
    await newServer().connect(transport);
    return transport.handleRequest(request);
  }

  const listening = await listen(async (request) => {
    const { method, url, headers } = request;
    const body = await request.clone().text();
    shop.requests.push({ method, url, headers: Object.fromEntries(headers), body });
    return shop.intercept?.(request, body) ?? (sessions ? inSession(request) : handler.fetch(request));
  }, certificate);
  onTestFinished(shop.endSessions);
  return Object.assign(shop, listening);
}
