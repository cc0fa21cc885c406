import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface ScriptedCall {
  name: string;
  input: object;
  /** Codex keeps some tools in one. */
  namespace?: string;
}

/** A call, or a way to make one from the request that asks for it. */
export type Step = ScriptedCall | ((request: string) => ScriptedCall);

export interface MockModel {
  url: string;
  /** The body of every request, to see what the model was told. */
  requests: string[];
  /** Resolves once the client has come back with the result of the last call. */
  finished: Promise<unknown>;
  close(): void;
}

/** The events of one streamed turn, which makes the call or, without one, ends the conversation. */
type Turn = (id: string, call?: ScriptedCall) => object[];

const anthropic: Turn = (id, call) => [
  {
    type: "message_start",
    message: {
      id: `msg_${id}`,
      type: "message",
      role: "assistant",
      model: "mock",
      content: [],
      usage: { input_tokens: 1, output_tokens: 1 },
    },
  },
  {
    type: "content_block_start",
    index: 0,
    content_block: call
      ? { type: "tool_use", id: `toolu_${id}`, name: call.name, input: {} }
      : { type: "text", text: "" },
  },
  {
    type: "content_block_delta",
    index: 0,
    delta: call
      ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
      : { type: "text_delta", text: "Done" },
  },
  { type: "content_block_stop", index: 0 },
  { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: { output_tokens: 1 } },
  { type: "message_stop" },
];

const responses: Turn = (id, call) => [
  { type: "response.created", response: { id } },
  {
    type: "response.output_item.done",
    item: call
      ? {
          type: "function_call",
          call_id: `call_${id}`,
          name: call.name,
          namespace: call.namespace,
          arguments: JSON.stringify(call.input),
        }
      : { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done" }] },
  },
  { type: "response.completed", response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
];

const chatCompletions: Turn = (id, call) => {
  const toolCall = call && {
    index: 0,
    id: `call_${id}`,
    type: "function",
    function: { name: call.name, arguments: JSON.stringify(call.input) },
  };
  const delta = { role: "assistant", ...(toolCall ? { tool_calls: [toolCall] } : { content: "Done" }) };
  const choice = { index: 0, delta, finish_reason: call ? "tool_calls" : "stop" };
  return [{ id, object: "chat.completion.chunk", created: 0, model: "mock", choices: [choice] }];
};

const gemini: Turn = (_id, call) => {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: "Done" };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
};

const APIS: [path: RegExp, turn: Turn][] = [
  [/\/messages(\?|$)/, anthropic],
  [/\/responses$/, responses],
  [/\/chat\/completions$/, chatCompletions],
  [/:streamGenerateContent/, gemini],
];

function stream(response: ServerResponse, events: object[]): void {
  const named = (event: object): string => ("type" in event ? `event: ${event.type}\n` : "");
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map((event) => `${named(event)}data: ${JSON.stringify(event)}\n\n`).join(""));
}

/** A model on loopback that makes these calls, one a turn, in whichever vendor's format it is spoken to. */
export async function startMockModel(steps: Step[], thinkingMs = 0): Promise<MockModel> {
  const requests: string[] = [];
  const remaining = [...steps];
  let lastTool: string | undefined;
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const turn = APIS.find(([path]) => path.test(request.url ?? ""))?.[1];
    if (!turn) return void response.writeHead(404).end();
    requests.push(body);
    const [step] = remaining;
    const call = typeof step === "function" ? step(body) : step;
    // Clients also use the model for chores, such as naming the session, and offer no tools then.
    const isOffered = body.includes(`"name":"${call?.name}"`);
    if (isOffered) lastTool = remaining.shift() && call?.name;
    else if (!step && body.includes(`"name":"${lastTool}"`)) server.emit("finished");
    const events = turn(String(requests.length), isOffered ? call : undefined);
    setTimeout(stream, thinkingMs, response, events);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, requests, finished: once(server, "finished"), close: () => server.close().closeAllConnections() };
}
