import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import type { Json, JsonObject } from "@/lib/contract/json";
import { isObject } from "@/lib/sdk/is-object";

/** For all the pages of one listing. */
const LISTING_MS = 5000;
const FRESH_MS = 60_000;
const MAX_PAGES = 100;

/** What the server has said of its tools, learnt from every listing that passes through the proxy. */
export class ToolCatalogue {
  readonly #tools = new Map<string, JsonObject>();
  /** Listings that have no reply yet. One that the proxy asked for itself has a function that waits for it. */
  readonly #listings = new Map<Json | undefined, ((result: JsonObject | undefined) => void) | null>();
  #heardAt = -Infinity;
  #own: { startedAt: number; done: Promise<void> } | undefined;

  constructor(private readonly toServer: (line: string) => void) {}

  expectListing(id: Json | undefined): void {
    this.#listings.set(id, null);
  }

  forget(): void {
    this.#tools.clear();
    this.#own = undefined;
  }

  /** Lets go of the calls that wait for a listing. */
  close(): void {
    for (const waiting of this.#listings.values()) waiting?.(undefined);
  }

  /** Takes a reply from the server. True if it answers the proxy's own request, and so is not for the client. */
  hear(id: Json | undefined, result: JsonObject | undefined): boolean {
    const waiting = this.#listings.get(id);
    if (!this.#listings.delete(id)) return false;
    for (const tool of [result?.tools].flat().filter(isObject)) {
      if (typeof tool.name === "string") this.#tools.set(tool.name, tool);
    }
    if (result) this.#heardAt = performance.now();
    waiting?.(result);
    return Boolean(waiting);
  }

  /** `hear`, for a request that will get no reply. The server may be back by the next call, which then asks again. */
  lose(id: Json | undefined): boolean {
    const isOwn = this.hear(id, undefined);
    if (isOwn) this.#own = undefined;
    return isOwn;
  }

  annotationsOf(name: string): JsonObject | undefined {
    const annotations = this.#tools.get(name)?.annotations;
    return isObject(annotations) ? annotations : undefined;
  }

  listedSchemaOf(name: string): JsonObject | undefined {
    const schema = this.#tools.get(name)?.inputSchema;
    return isObject(schema) ? schema : undefined;
  }

  /** Asks the server, if no listing has named the tool. `meta` is the call's own, which names its revision. */
  async schemaOf(name: string, meta: Json | undefined): Promise<JsonObject | undefined> {
    if (this.#tools.has(name)) return this.listedSchemaOf(name);
    await this.#listAll(meta);
    return this.listedSchemaOf(name);
  }

  /** Lists the tools again, unless the server has just done so. */
  async refresh(meta: Json | undefined): Promise<void> {
    if (performance.now() - this.#heardAt > FRESH_MS) await this.#listAll(meta);
  }

  /** Calls share one listing, so a server that gives none delays only the first. */
  #listAll(meta: Json | undefined): Promise<void> {
    if (!this.#own || performance.now() - this.#own.startedAt > FRESH_MS)
      this.#own = { startedAt: performance.now(), done: this.#listPages(meta) };
    return this.#own.done;
  }

  async #listPages(meta: Json | undefined): Promise<void> {
    const deadline = setTimeout(LISTING_MS, undefined, { ref: false });
    let cursor: Json | undefined;
    for (let page = 0; page < MAX_PAGES; page++) {
      cursor = (await Promise.race([this.#list(cursor, meta), deadline]))?.nextCursor;
      if (typeof cursor !== "string") return;
    }
  }

  #list(cursor: Json | undefined, meta: Json | undefined): Promise<JsonObject | undefined> {
    const id = `sayso-${randomUUID()}`;
    const _meta = isObject(meta) ? { ...meta, progressToken: undefined } : undefined;
    return new Promise((resolve) => {
      this.#listings.set(id, resolve);
      this.toServer(JSON.stringify({ jsonrpc: "2.0", id, method: "tools/list", params: { cursor, _meta } }));
    });
  }
}
