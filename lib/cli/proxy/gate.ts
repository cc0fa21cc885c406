import type { Json, JsonObject } from "@/lib/contract/json";
import { canonicalJson } from "@/lib/core/record/canonical";
import type { Client, ClaimedApproval } from "@/lib/sdk/client";
import { explainRefusal, remarkOn } from "@/lib/sdk/errors";
import { isObject } from "@/lib/sdk/is-object";
import { maskRepeats } from "@/lib/core/secrets/sent";
import { isAmbiguous } from "./ambiguity";
import { Approvals, StillWaiting, type Patience } from "./approvals";
import { objectionToEdit } from "./check-edit";
import { ToolCatalogue } from "./tool-catalogue";

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
const INVALID_PARAMS = -32602;
/** Requests carry this from the 2026-07-28 revision on, whose results must name their type. */
const REVISION_KEY = "io.modelcontextprotocol/protocolVersion";

export interface GateOptions extends Patience {
  client: Client;
  /** The name that people and policy know the server by. What a server calls itself is not believed. */
  server: string;
  toServer(line: string): void;
  toClient(line: string): void;
}

interface ProxiedCall {
  tool: string;
  input: JsonObject;
}

/** Sits between an MCP client and server. It holds `tools/call`, and relays every other line as it came. */
export class Gate {
  readonly #approvals: Approvals;
  readonly #catalogue: ToolCatalogue;
  readonly #held = new Map<Json | undefined, AbortController>();
  readonly #running = new Map<Json | undefined, ProxiedCall & { claimed: ClaimedApproval }>();
  /** Approved calls that the server paused to ask for input. The client repeats those under a new id. */
  readonly #paused = new Map<string, ClaimedApproval>();
  readonly #unfinished = new Set<Promise<unknown>>();

  constructor(private readonly options: GateOptions) {
    this.#approvals = new Approvals(options.client, options);
    this.#catalogue = new ToolCatalogue((line) => options.toServer(line));
  }

  fromClient(line: string): void {
    if (line.trim() === "") return;
    const message = parse(line);
    // The server might read a tool call in what cannot be read here.
    if (message === undefined) return this.#refuse(null, PARSE_ERROR, "The line is not JSON.");
    if (!isObject(message))
      return this.#refuse(null, INVALID_REQUEST, "Send one JSON-RPC message a line, not a batch.");
    if (isAmbiguous(line, message))
      return this.#refuse(null, INVALID_REQUEST, "A key of the message is repeated, or in the wrong letter case.");

    if (message.method === "tools/call") return this.#track(this.#hold(message));
    if (message.method === "tools/list") this.#catalogue.expectListing(message.id);
    if (message.method === "notifications/cancelled" && isObject(message.params)) {
      const held = this.#held.get(message.params.requestId);
      if (held) return held.abort();
      this.#running.delete(message.params.requestId);
    }
    // To JSON a carriage return is a space, but some servers would start a new message at it.
    this.options.toServer(line.replaceAll("\r", ""));
  }

  fromServer(line: string): void {
    const message = parse(line);
    // The server numbers its own requests, so only a message without a method is a reply.
    const isReply = isObject(message) && message.method === undefined;
    if (isReply && this.#catalogue.hear(message.id, isObject(message.result) ? message.result : undefined)) return;
    const changed = isObject(message) ? this.#observe(message) : undefined;
    this.options.toClient(changed ? JSON.stringify(changed) : line);
  }

  /** Withdraws whatever still waits for a person, and finishes reporting outcomes. */
  async close(): Promise<void> {
    for (const held of this.#held.values()) held.abort();
    await Promise.all([...this.#unfinished, this.#approvals.withdrawParked()]);
  }

  async #hold(message: JsonObject): Promise<void> {
    const { id, params } = message;
    if ((typeof id !== "string" && typeof id !== "number") || this.#held.has(id) || this.#running.has(id)) {
      return this.#refuse(null, INVALID_REQUEST, "A tool call needs an id of its own.");
    }
    const input = isObject(params) ? (params.arguments ?? {}) : undefined;
    if (!isObject(params) || typeof params.name !== "string" || !isObject(input)) {
      return this.#refuse(id, INVALID_PARAMS, "A tool call needs a name, and its arguments must be an object.");
    }

    const call = { tool: params.name, input };
    const held = new AbortController();
    this.#held.set(id, held);
    try {
      const action = { ...call, server: this.options.server, annotations: this.#catalogue.annotationsOf(call.tool) };
      const schema = this.#catalogue.listedSchemaOf(call.tool);
      const claimed = this.#resume(call, params) ?? (await this.#approvals.obtain(action, schema, held.signal));
      if (claimed.decision.edited) await this.#requireValidEdit(call.tool, claimed, params._meta);
      held.signal.throwIfAborted();
      this.#running.set(id, { ...call, claimed });
      // Written afresh, so that the server gets exactly what was judged, even from a line with a repeated key.
      this.options.toServer(JSON.stringify({ ...message, params: { ...params, arguments: claimed.input } }));
    } catch (error) {
      if (!held.signal.aborted)
        this.options.toClient(JSON.stringify({ jsonrpc: "2.0", id, result: notRun(error, params) }));
    } finally {
      this.#held.delete(id);
    }
  }

  async #requireValidEdit(tool: string, { decision, input }: ClaimedApproval, meta: Json | undefined): Promise<void> {
    const objection = await objectionToEdit(input, await this.#catalogue.schemaOf(tool, meta));
    if (objection === undefined) return;
    await this.options.client.report(decision.id, { status: "failed", detail: `Not run. ${objection}` });
    throw new Error(objection);
  }

  #resume(call: ProxiedCall, { requestState, inputResponses }: JsonObject): ClaimedApproval | undefined {
    if (requestState === undefined && inputResponses === undefined) return undefined;
    const key = pauseKey(call, requestState);
    const claimed = this.#paused.get(key);
    this.#paused.delete(key);
    return claimed;
  }

  /** Returns the message only if it has to change. */
  #observe(message: JsonObject): JsonObject | undefined {
    if (message.method === "notifications/tools/list_changed") this.#catalogue.forget();
    if (message.method !== undefined) return undefined;
    const result = isObject(message.result) ? message.result : undefined;
    const call = this.#running.get(message.id);
    if (!call) return undefined;
    this.#running.delete(message.id);
    if (result?.resultType === "input_required") this.#paused.set(pauseKey(call, result.requestState), call.claimed);
    if (result && !Array.isArray(result.content)) return undefined;

    const { decision } = call.claimed;
    const hasFailed = !result || result.isError === true;
    // Each string is masked before it is written as JSON, which would spell a quote in a password another way.
    const withMasks = (_key: string, value: Json): Json =>
      typeof value === "string" ? maskRepeats(value, decision.action?.input, call.claimed.input) : value;
    const said = hasFailed ? JSON.stringify(message.error ?? result?.content, withMasks) : undefined;
    // A password that is a number is no string until now.
    const detail = said && maskRepeats(said, decision.action?.input, call.claimed.input);
    this.#track(this.options.client.report(decision.id, { status: hasFailed ? "failed" : "succeeded", detail }));
    const remark = remarkOn(decision);
    if (!remark || !Array.isArray(result?.content)) return undefined;
    return {
      ...message,
      result: { ...result, content: [...result.content, { type: "text", text: `Sayso: ${remark}` }] },
    };
  }

  #refuse(id: Json, code: number, message: string): void {
    this.options.toClient(JSON.stringify({ jsonrpc: "2.0", id, error: { code, message: `Sayso: ${message}` } }));
  }

  #track(work: Promise<unknown>): void {
    this.#unfinished.add(work);
    void work.finally(() => this.#unfinished.delete(work));
  }
}

function notRun(error: unknown, { _meta }: JsonObject): JsonObject {
  const text = error instanceof StillWaiting ? `Sayso: ${error.message}` : explainRefusal(error);
  const namesType = isObject(_meta) && REVISION_KEY in _meta;
  return { ...(namesType && { resultType: "complete" }), isError: true, content: [{ type: "text", text }] };
}

function pauseKey({ tool, input }: ProxiedCall, requestState: Json | undefined): string {
  return canonicalJson([tool, input, JSON.stringify(requestState ?? null)]);
}

function parse(line: string): Json | undefined {
  try {
    return JSON.parse(line) as Json;
  } catch {
    return undefined;
  }
}
