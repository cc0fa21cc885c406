import { describe, expect, it } from "vitest";
import { setupLink } from "./set-up";
import { storedEvents } from "@/test/support/chain";
import { ApiClient, PASSWORD } from "@/test/support/client";
import { TestServer, useServer } from "@/test/support/server";
import { createStorage, PROVIDERS } from "@/test/support/storage";

const GATE = { title: "Deploy checkout", effects: ["production"] };

async function signIn(server, email, password = PASSWORD) {
  const reply = await server.anonymous.post("/sign-in", { email, password });
  const cookie = reply.headers.get("set-cookie")?.split(";")[0];
  const send = (method, path, body, headers = { origin: server.url }) =>
    server.anonymous.send(method, path, body, { cookie, ...headers });
  return { ...reply, send };
}

describe.each(PROVIDERS)("access on %s", (provider) => {
  const server = useServer(provider);

  it("creates the first admin with the printed link, once", async () => {
    const fresh = await new TestServer().start(await createStorage(provider));
    const token = new URL((await setupLink(fresh.app))!).searchParams.get("token");
    const setUp = (email, given = token) =>
      fresh.anonymous.post("/setup", { token: given, email, name: "Admin", password: PASSWORD });
    expect((await setUp("guess@example.com", "0".repeat(40))).status).toBe(403);
    const raced = await Promise.all([setUp("one@example.com"), setUp("two@example.com")]);
    expect(raced.map(({ status }) => status).sort()).toEqual([201, 403]);
    expect([await setupLink(fresh.app), (await fresh.anonymous.get("/setup")).body]).toEqual([null, { needed: false }]);
    await fresh.running.stop();
    await fresh.storage.remove();
  });

  it("signs in however the email is typed, records it, and signs out for good", async () => {
    const person = await server.person("approver");
    const browser = await signIn(server, ` ${person.email.toUpperCase()} `);
    expect(browser.headers.get("set-cookie")).toMatch(/HttpOnly; SameSite=Lax/);
    expect((await browser.send("GET", "/me")).body).toMatchObject({ email: person.email, role: "approver" });
    await browser.send("POST", "/sign-out");
    expect((await browser.send("GET", "/me")).status).toBe(401);
    expect(await server.storage.sql(`SELECT type FROM "Event" WHERE actor = '${person.id}' ORDER BY seq`)).toEqual([
      { type: "user.signed_in" },
      { type: "user.signed_out" },
    ]);
  });

  it("throttles guesses, whatever X-Forwarded-For says", async () => {
    const { email } = await server.person("approver");
    const guesses = await Promise.all(
      Array.from({ length: 8 }, (_, n) =>
        server.anonymous.post("/sign-in", { email, password: `guess ${n}` }, { "x-forwarded-for": `192.0.2.${n}` }),
      ),
    );
    expect(guesses.map(({ status }) => status).sort()).toEqual([401, 401, 401, 401, 401, 429, 429, 429]);
    const locked = await signIn(server, email);
    expect([locked.status, Number(locked.headers.get("retry-after")) > 0]).toEqual([429, true]);
  });

  it("has no open sign-up", async () => {
    const body = { email: "new@example.com", name: "New", password: PASSWORD };
    for (const path of ["/api/auth/sign-up/email", "/api/auth/update-user"])
      expect((await server.anonymous.post(path, body)).status).toBe(404);
  });

  it("refuses a cookie sent from another site, or from no stated one", async () => {
    const { id } = await (await server.agent()).ask(GATE);
    const browser = await signIn(server, server.admin.email);
    const answer = (headers) => browser.send("POST", `/decisions/${id}/answer`, { version: 1, reply: "1" }, headers);
    for (const headers of [
      { origin: "https://elsewhere.example" },
      { origin: "http://127.0.0.1:1" },
      { origin: "null" },
      {},
    ]) {
      expect((await answer(headers)).status).toBe(403);
    }
    expect((await answer({ origin: server.url })).body.status).toBe("approved");
  });

  it("shows an agent its own decisions with any of its keys, and nobody else's", async () => {
    const [first, second, other] = [await server.agent("twin"), await server.agent("twin"), await server.agent()];
    const { id } = await first.ask(GATE);
    expect((await second.get(`/decisions/${id}`)).status).toBe(200);
    expect((await other.get(`/decisions/${id}`)).status).toBe(404);
    expect((await other.post(`/decisions/${id}/cancel`)).status).toBe(404);
    expect((await other.get("/decisions?agent=twin")).body.items).toEqual([]);
    expect((await other.post("/decisions", { ...GATE, parentId: id })).body.errors).toMatchObject([
      { path: "parentId" },
    ]);
  });

  it("keeps an approver to their projects", async () => {
    const approver = await server.person("approver", { projects: ["shop"] });
    const inside = await (await server.agent("till", { project: "shop" })).ask(GATE);
    const outside = await (await server.agent("payroll", { project: "finance" })).ask(GATE);
    expect((await approver.get("/decisions")).body.items.map(({ id }) => id)).toEqual([inside.id]);
    expect((await approver.get("/decisions?project=finance")).body.items).toEqual([]);
    expect((await approver.post(`/decisions/${outside.id}/deny`)).status).toBe(404);
    expect((await approver.get("/projects")).body.items).toEqual([{ name: "shop", agents: ["till"], state: "active" }]);
  });

  it("stores only a key's hash, and a revoked key stops at once", async () => {
    const { id, key } = await server.admin.ok("POST", "/keys", { agent: "Release-Bot " });
    const agent = new ApiClient(server.url, key);
    expect((await agent.get("/me")).body).toMatchObject({ kind: "agent", name: "release-bot", project: "default" });
    const stored = [await server.storage.sql('SELECT * FROM "ApiKey"'), await storedEvents(server.storage)];
    expect(JSON.stringify(stored)).not.toContain(key);
    await server.admin.ok("DELETE", `/keys/${id}`);
    expect((await agent.get("/me")).status).toBe(401);
  });

  it("lets people make and revoke only their own keys", async () => {
    const [approver, agent] = [await server.person("approver"), await server.agent()];
    expect((await approver.post("/keys", { agent: "mine" })).status).toBe(403);
    expect((await approver.send("DELETE", `/keys/${agent.keyId}`)).status).toBe(404);
    await approver.ok("POST", "/keys");
    expect((await approver.get("/keys")).body.items.map(({ owner }) => owner.id)).toEqual([approver.id, approver.id]);
  });
});
