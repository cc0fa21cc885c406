import { randomUUID } from "node:crypto";
import type { OutcomeReport } from "@/lib/contract/commands";
import type { Json, JsonObject } from "@/lib/contract/json";
import type { ClaimedApproval } from "@/lib/sdk/client";
import { isObject } from "@/lib/sdk/is-object";
import { Admission } from "./admission";
import { isAmbiguous } from "./ambiguity";
import { type ElicitationMode, Elicitations } from "./elicitations";
import type { Inbox } from "./inbox";
import { type Ends, errorLine, INVALID_REQUEST, objectIn, parseLine, resultLine } from "./lines";
import { Tasks } from "./tasks";
import { NEEDS_OWN_ID, ToolCalls } from "./tool-calls";
import { ToolCatalogue } from "./tool-catalogue";

const PARSE_ERROR = -32700;
const INTERNAL_ERROR = -32603;
const HEADER_MISMATCH = -32020;

export interface GateOptions extends Ends, Omit<Inbox, "runId"> {
  /** How long one request of the client's is held; 0 for no limit. */
  holdSeconds: number;
  preflight?: boolean;
  elicitation?: ElicitationMode;
}

/** Sits between an MCP client and server. It picks out the lines that are Sayso's affair, and relays the rest as they came. */
export class Gate {
  readonly #catalogue: ToolCatalogue;
  readonly #elicitations: Elicitations;
  readonly #calls: ToolCalls;
  readonly #tasks = new Tasks((claimed, outcome) => this.#report(claimed, outcome));
  /** The server's requests that wait in the inbox, by their ids. */
  readonly #eliciting = new Map<Json | undefined, AbortController>();
  /** The ids of the client's requests, other than calls, that have no reply yet. */
  readonly #relayed = new Set<Json | undefined>();
  readonly #unfinished = new Set<Promise<unknown>>();
  /** From `initialize`, which the 2026-07-28 revision does not have. */
  #capabilities: Json | undefined;

  constructor(private readonly options: GateOptions) {
    const inbox = { ...options, runId: `mcp-${randomUUID()}` };
    this.#catalogue = new ToolCatalogue((line) => options.toServer(line));
    this.#elicitations = new Elicitations(inbox, options.elicitation ?? "auto");
    this.#calls = new ToolCalls({
      ...options,
      admission: new Admission(inbox, this.#catalogue, options.preflight ?? true),
      elicitations: this.#elicitations,
      tasks: this.#tasks,
      report: (claimed, outcome) => this.#report(claimed, outcome),
      track: (work) => this.#track(work),
    });
  }

  fromClient(given: string): void {
    if (given.trim() === "") return;
    const message = parseLine(given);
    // The server might read a tool call in what cannot be read here.
    if (message === undefined) return this.#refuse(PARSE_ERROR, "The line is not JSON.");
    if (!isObject(message)) return this.#refuse(INVALID_REQUEST, "Send one JSON-RPC message a line, not a batch.");
    if (isAmbiguous(given, message))
      return this.#refuse(INVALID_REQUEST, "A key of the message is repeated, or in the wrong letter case.");

    // To JSON a carriage return is a space, but some servers would start a new message at it.
    const line = given.replaceAll("\r", "");
    const params = objectIn(message.params);
    const isRequest = message.id !== undefined && message.method !== undefined;
    const isCall = message.method === "tools/call";
    // The reply to another request would be taken for the call's, and recorded as its outcome.
    if (isRequest && (this.#calls.has(message.id) || (isCall && this.#relayed.has(message.id))))
      return this.#refuse(INVALID_REQUEST, NEEDS_OWN_ID);
    if (isCall) return this.#calls.start(line, message);
    if (isRequest) this.#relayed.add(message.id);
    if (message.method === "notifications/cancelled") {
      if (this.#calls.cancel(params.requestId, line)) return;
      this.#relayed.delete(params.requestId);
    }
    if (message.method === "tools/list") this.#catalogue.expectListing(message.id);
    this.#tasks.expect(message);
    if (message.method !== "initialize") return this.options.toServer(line);
    this.#capabilities = params.capabilities;
    this.options.toServer(this.#elicitations.declareIn(line, ["params", "capabilities"], params.capabilities));
  }

  fromServer(line: string): void {
    const message = parseLine(line);
    if (!isObject(message)) this.options.toClient(line);
    else if (!this.#takes(line, message)) this.options.toClient(this.#tasks.hear(line, message));
  }

  /** Answers, in the server's place, a request that it will not reply to. */
  lose(id: Json, cause: string): void {
    this.#tasks.forget(id);
    this.#relayed.delete(id);
    if (this.#catalogue.lose(id) || this.#calls.lose(id, cause)) return;
    this.options.toClient(errorLine(id, INTERNAL_ERROR, cause));
  }

  schemaOf(tool: string, meta: Json | undefined): Promise<JsonObject | undefined> {
    return this.#catalogue.schemaOf(tool, meta);
  }

  /** Withdraws whatever still waits for a person, and finishes reporting outcomes. */
  async close(): Promise<void> {
    this.#calls.close();
    this.#catalogue.close();
    for (const waiting of this.#eliciting.values()) waiting.abort();
    while (this.#unfinished.size > 0) await Promise.all(this.#unfinished);
  }

  /** `close`, once the server can say no more: what it left unfinished is recorded as that. */
  end(): Promise<void> {
    this.#calls.end();
    this.#tasks.end();
    return this.close();
  }

  #report({ decision }: ClaimedApproval, outcome: OutcomeReport): void {
    const { client, hideSecrets } = this.options;
    const detail = outcome.detail && (hideSecrets?.(outcome.detail) ?? outcome.detail);
    this.#track(client.report(decision.id, { ...outcome, detail }));
  }

  /** True if the server's message goes no further as it is. */
  #takes(line: string, message: JsonObject): boolean {
    const { id, method, result, error, params } = message;
    // Headers are made from the tool's schema, so it has changed.
    if (objectIn(error).code === HEADER_MISMATCH) this.#catalogue.forget();
    // The server numbers its own requests, so only a message without a method is a reply.
    if (method === undefined) {
      this.#relayed.delete(id);
      return this.#catalogue.hear(id, isObject(result) ? result : undefined) || this.#calls.hear(line, message);
    }
    if (method === "notifications/tools/list_changed") this.#catalogue.forget();
    if (method === "notifications/cancelled") {
      const { requestId } = objectIn(params);
      this.#eliciting.get(requestId)?.abort();
      return this.#eliciting.delete(requestId);
    }
    if (id === undefined || !this.#elicitations.takes(message, this.#capabilities)) return false;
    this.#track(this.#elicit(id, objectIn(params)));
    return true;
  }

  /** Nothing says which call such a request is for, so it is taken to be for all that run, and ends with the last. */
  async #elicit(id: Json, params: JsonObject): Promise<void> {
    const calls = this.#calls.running;
    const waiting = new AbortController();
    const endWithCalls = (): void => void (calls.every(({ cancelled }) => cancelled.aborted) && waiting.abort());
    for (const { cancelled } of calls) cancelled.addEventListener("abort", endWithCalls, { signal: waiting.signal });
    this.#eliciting.set(id, waiting);
    const result = await this.#elicitations.answer(params, calls, waiting.signal);
    waiting.abort();
    // The server may have withdrawn it, and since used its id for another.
    if (this.#eliciting.get(id) !== waiting) return;
    this.#eliciting.delete(id);
    this.options.toServer(resultLine(id, result));
  }

  #refuse(code: number, message: string): void {
    this.options.toClient(errorLine(null, code, message));
  }

  #track(work: Promise<unknown>): void {
    this.#unfinished.add(work);
    void work.finally(() => this.#unfinished.delete(work));
  }
}
