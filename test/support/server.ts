import { afterAll, beforeAll } from "vitest";
import type { Role } from "@/lib/contract/access";
import { COMMAND_LINE } from "@/lib/core/actor";
import { type RunningServer, startServer } from "@/lib/server/listen";
import { addUser } from "@/lib/features/people/add-user";
import { createAgentKey, createPersonalKey } from "@/lib/features/agents/create-key";
import { ApiClient, PASSWORD } from "./client";
import { createStorage, type Provider, type Storage } from "./storage";

let namesGiven = 0;

/** The API on a real port and a real database, in this process. It serves no pages. */
export class TestServer {
  storage!: Storage;
  running!: RunningServer;
  /** An admin who exists from the start, for a server made by `useServer`. */
  admin!: ApiClient & { id: string; email: string; name: string };

  get url(): string {
    return `http://127.0.0.1:${this.running.port}`;
  }

  get app() {
    return this.running.app;
  }

  get anonymous(): ApiClient {
    return new ApiClient(this.url);
  }

  async start(storage: Storage, env: Record<string, string> = {}): Promise<this> {
    this.storage = storage;
    this.running = await startServer({ PORT: "0", SAYSO_LOG_LEVEL: "error", ...storage.env, ...env });
    return this;
  }

  async agent(name = `agent-${++namesGiven}`, options: { project?: string; trusted?: boolean; owner?: string } = {}) {
    const { key, id, owner } = await createAgentKey(this.app.store, COMMAND_LINE, { agent: name, ...options });
    return Object.assign(new ApiClient(this.url, key), { id: owner.id, keyId: id, name });
  }

  /** A new person with a personal key. Their password is `PASSWORD`. */
  async person(role: Role, options: { name?: string; projects?: string[] } = {}) {
    const { name = `${role} ${++namesGiven}`, projects } = options;
    const email = `${name.toLowerCase().replaceAll(" ", "-")}@example.com`;
    const id = await addUser(this.app.store, { email, name, role, projects, password: PASSWORD }, { by: COMMAND_LINE });
    const { key } = await createPersonalKey(this.app.store, COMMAND_LINE, email);
    return Object.assign(new ApiClient(this.url, key), { id, email, name });
  }
}

/** A server for the tests of the enclosing `describe`. Use it inside `describe.each(PROVIDERS)`. */
export function useServer(provider: Provider = "sqlite", env: Record<string, string> = {}): TestServer {
  const server = new TestServer();
  beforeAll(async () => {
    await server.start(await createStorage(provider), env);
    server.admin = await server.person("admin");
  });
  afterAll(async () => {
    await server.running.stop();
    await server.storage.remove();
  });
  return server;
}
