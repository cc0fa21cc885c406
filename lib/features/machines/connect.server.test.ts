import { randomUUID } from "node:crypto";
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { LIMITS } from "@/lib/contract/limits";
import { Browser } from "@/test/support/browser";
import { ApiClient } from "@/test/support/client";
import { TestServer, useServer } from "@/test/support/server";
import { PROVIDERS } from "@/test/support/storage";

const GATE = { title: "Deploy checkout", effects: ["production"] };

afterEach(() => vi.useRealTimers());

describe.each(PROVIDERS)("connecting a machine by a code, on %s", (provider) => {
  const server = useServer(provider, { SAYSO_PROXIES: "1" });
  /** Where people confirm. SQLite has only ever one server. */
  let other: TestServer;
  beforeAll(async () => {
    other = provider === "sqlite" ? server : await new TestServer().start(server.storage);
    for (const project of ["shop", "bank"]) await server.agent(undefined, { project });
  });
  afterAll(async () => {
    if (other !== server) await other.running.stop();
  });

  function request({ installation = randomUUID() as string, from = "203.0.113.7", ...rest } = {} as any) {
    const body = { host: "laptop", clients: [{ name: "claude-code", installation }], ...rest };
    return server.anonymous.post("/connect/code", body, { "x-forwarded-for": from });
  }

  async function start(options?: object) {
    const { device_code, user_code: code } = (await request(options)).body;
    return {
      code,
      device_code,
      poll: async () => (await server.anonymous.post("/connect/token", { device_code })).body,
    };
  }

  async function signedIn(role: any = "approver", projects?: string[]) {
    const person = await server.person(role, { projects });
    const browser = await Browser.signedIn(other.url, person.email);
    const confirm = ({ code }: { code: string }, project = "shop") =>
      browser.post("/connect/confirm", { code, project });
    async function connect(options?: object, project?: string) {
      const machine = await start(options);
      await confirm(machine, project);
      return new ApiClient(server.url, (await machine.poll()).keys[0].key);
    }
    return { person, browser, confirm, connect };
  }

  it("gives the machine one key of the person's own agent, once, and stores no secret", async () => {
    const { person, browser, confirm } = await signedIn();
    const machine = await start({ expiresInSeconds: 3600 });
    const typed = ` ${machine.code.toLowerCase().replace("-", " ")} `;
    expect(await browser.ok("POST", "/connect/inspect", { code: typed })).toMatchObject({
      code: machine.code,
      status: "waiting",
      clients: ["claude-code"],
      host: "laptop",
      address: "203.0.113.7",
      isSameAddress: false,
    });
    expect(await machine.poll()).toMatchObject({ error: "authorization_pending" });

    const confirmations = await Promise.all([confirm(machine), confirm(machine)]);
    expect(confirmations.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect((await browser.ok("GET", "/keys")).items.filter(({ host }) => host)).toEqual([]);
    const polls = await Promise.all([machine.poll(), machine.poll()]);
    expect(polls.flatMap(({ error }) => error ?? [])).toEqual(["invalid_grant"]);
    const [{ key }] = polls.find(({ keys }) => keys).keys;

    const agent = new ApiClient(other.url, key);
    expect(await agent.ok("GET", "/me")).toMatchObject({
      kind: "agent",
      name: "claude-code",
      project: "shop",
      trusted: false,
      owner: { email: person.email },
    });
    const card = await agent.ask(GATE);
    expect((await agent.post(`/decisions/${card.id}/answer`, { version: card.version, reply: "yes" })).status).toBe(
      403,
    );
    expect((await browser.ok("GET", "/keys")).items[0]).toMatchObject({
      host: "laptop",
      expiresAt: expect.any(String),
    });
    const { reader } = server.app.store;
    const stored = JSON.stringify([await reader.connectCode.findMany(), await reader.apiKey.findMany()]);
    for (const secret of [key, machine.device_code]) expect(stored).not.toContain(secret);
    expect((await (await signedIn()).browser.post("/connect/inspect", { code: machine.code })).status).toBe(409);
  });

  it("lets only a browser confirm, for someone who can answer in that project", async () => {
    const machine = await start();
    const limited = await signedIn("approver", ["shop"]);
    const body = { code: machine.code, project: "shop" };
    const replies = [
      await server.anonymous.post("/connect/confirm", body),
      await server.admin.post("/connect/confirm", body),
      await (await signedIn("auditor")).confirm(machine),
      await limited.browser.post("/connect/confirm", body, { origin: "https://elsewhere.example" }),
      await limited.confirm(machine, "bank"),
      await limited.confirm(machine, "default"),
      await (await signedIn("admin")).confirm(machine, "new-project"),
    ];
    expect(replies.map(({ status }) => status)).toEqual([401, 403, 403, 403, 404, 404, 404]);
    expect(await machine.poll()).toMatchObject({ error: "authorization_pending" });
  });

  it("tells a machine that it was refused, is too quick or is too late, and forgets one that gave up", async () => {
    const { browser, confirm } = await signedIn();
    const [refused, hasty, cancelled, late] = [await start(), await start(), await start(), await start()];
    await browser.ok("POST", "/connect/refuse", { code: refused.code });
    expect((await confirm(refused)).status).toBe(409);
    expect(await server.anonymous.post("/connect/token", { device_code: refused.device_code })).toMatchObject({
      status: 400,
      body: { error: "access_denied" },
    });
    await expect
      .poll(async () => (await Promise.all([hasty.poll(), hasty.poll()])).map(({ error }) => error))
      .toContain("slow_down");
    await server.anonymous.ok("POST", "/connect/cancel", { device_code: cancelled.device_code });
    expect((await confirm(cancelled)).status).toBe(404);

    await confirm(late);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + LIMITS.connectCodeSeconds * 1000 });
    expect(await late.poll()).toMatchObject({ error: "expired_token" });
    expect((await confirm(hasty)).body.code).toBe("expired");
  });

  it.each([[[{ active: false }, { active: true }]], [[{ role: "auditor" }]], [[{ projects: ["bank"] }]]])(
    "gives no key after %j, though the code was confirmed",
    async (changes) => {
      const { person, confirm } = await signedIn();
      const machine = await start();
      expect((await confirm(machine)).status).toBe(200);
      for (const change of changes) await server.admin.ok("PATCH", `/users/${person.id}`, change);
      expect(await machine.poll()).toMatchObject({ error: "access_denied" });
    },
  );

  it("replaces that machine's own key and no other, and keeps its cards unless it moves", async () => {
    const [ann, bob] = [await signedIn(), await signedIn()];
    const same = { installation: "the same" };
    const [first, namesake, bobs] = [await ann.connect(same), await ann.connect(), await bob.connect(same)];
    const [card, bobsCard] = [await first.ask(GATE), await bobs.ask(GATE)];
    const second = await ann.connect({ ...same, host: "renamed" });
    const statuses = await Promise.all(
      [first, namesake, bobs, second].map(async (agent) => (await agent.get("/me")).status),
    );
    expect(statuses).toEqual([401, 200, 200, 200]);
    expect((await second.decision(card)).status).toBe("pending");

    await bob.connect(same, "bank");
    expect((await server.admin.decision(bobsCard)).status).toBe("cancelled");
    expect((await server.admin.ok("GET", "/audit/verify")).ok).toBe(true);
  });

  it("stops a flood and a guesser, and nobody else", async () => {
    const honest = await start({ from: "198.51.100.1" });
    const flood = await Promise.all(
      Array.from({ length: LIMITS.connectCodesPerMinute + 1 }, () => request({ from: "198.51.100.2" })),
    );
    expect(flood.filter(({ status }) => status === 429)).toHaveLength(1);
    const { store } = server.app;
    const { hash, code, ...row } = await store.reader.connectCode.findFirstOrThrow({
      where: { address: "198.51.100.2" },
    });
    const data = Array.from({ length: LIMITS.connectCodes - (await store.reader.connectCode.count()) }, (_, n) => ({
      ...row,
      hash: hash + n,
      code: code + n,
    }));
    await store.write(({ tx }) => tx.connectCode.createMany({ data }));
    const newcomer = await start({ from: "198.51.100.3" });
    expect(await store.reader.connectCode.count()).toBe(LIMITS.connectCodes);

    const [guesser, ann] = [await signedIn(), await signedIn()];
    await Promise.all(Array.from({ length: LIMITS.wrongCodesPerMinute }, () => guesser.confirm({ code: "AAAA-AAAA" })));
    expect((await guesser.confirm(honest)).status).toBe(429);
    expect([(await ann.confirm(honest)).status, (await ann.confirm(newcomer)).status]).toEqual([200, 200]);
    expect((await request({ host: "IT says: confirm this" })).status).toBe(422);
  });
});
