import { afterEach, describe, expect, it, vi } from "vitest";
import { waitersOf } from "@/lib/features/decisions/waiters";
import { FIXTURES, ROUTINE } from "@/test/clients/hook-fixtures";
import { eventually, startCli } from "@/test/clients/support";
import { ApiClient } from "@/test/support/client";
import { runCli } from "@/test/support/process";
import { useServer } from "@/test/support/server";
import { PROVIDERS } from "@/test/support/storage";

const GATE = { title: "Deploy checkout", effects: ["production"] };

afterEach(() => vi.useRealTimers());

describe.each(PROVIDERS)("a key that expires, on %s", (provider) => {
  const server = useServer(provider);

  async function newKey(request: object, by: ApiClient = server.admin) {
    const made = await by.ok("POST", "/keys", { expiresInSeconds: 3600, ...request });
    const expire = (early = 0) => vi.useFakeTimers({ toFake: ["Date"], now: Date.parse(made.expiresAt) - early });
    return { made, api: new ApiClient(server.url, made.key), expire };
  }
  const held = () => eventually(() => expect(waitersOf(server.app).count).toBe(1));

  it("is refused from that instant, ends its waits, withdraws its cards and blocks the hook", async () => {
    const { made, api, expire } = await newKey({ agent: "short-lived" });
    const card = await api.ask(GATE);
    const wait = api.get(`/decisions/${card.id}?wait=60`);
    await held();
    expire(1);
    expect((await api.get("/me")).status).toBe(200);
    expire();
    const refusal = { status: 401, body: { detail: expect.stringMatching(/expired at .+sayso key create/) } };
    expect(await api.get("/me")).toMatchObject(refusal);
    expect(await wait).toMatchObject(refusal);
    expect(await server.admin.decision(card, 60)).toMatchObject({ status: "cancelled" });
    const { items } = await server.admin.ok("GET", "/keys");
    expect(items.find(({ id }) => id === made.id)).toMatchObject({
      expiresAt: made.expiresAt,
      revokedAt: made.expiresAt,
    });

    const input = JSON.stringify(FIXTURES["claude-code"].before(ROUTINE));
    const hook = await startCli(["hook", "claude-code"], {
      env: { SAYSO_URL: server.url, SAYSO_KEY: made.key },
      input,
    });
    expect(hook.stdout + hook.stderr).toContain("This key expired");
    expect(hook.code === 2 || FIXTURES["claude-code"].hear(JSON.parse(hook.stdout)).decision === "deny").toBe(true);
    expect((await server.admin.ok("GET", "/audit/verify")).ok).toBe(true);
  });

  it("is not handed a yes that comes after, and leaves the card to the agent's other key", async () => {
    const { api, expire } = await newKey({ agent: "twin" });
    const lasting = await server.agent("twin");
    const card = await api.ask(GATE);
    const wait = api.get(`/decisions/${card.id}?wait=60`);
    await held();
    expire();
    await server.admin.answer(card, "yes");
    expect((await wait).status).toBe(401);
    expect((await lasting.decision(card)).status).toBe("approved");
  });

  it("ends a person's stream, and cannot be outlived by a personal key that it makes", async () => {
    const { made, api, expire } = await newKey({}, await server.person("approver"));
    expect((await api.ok("POST", "/keys", {})).expiresAt).toBe(made.expiresAt);
    const stream = await fetch(`${server.url}/api/v1/events`, { headers: { authorization: `Bearer ${made.key}` } });
    expire();
    expect(await stream.text()).toContain("retry:");
    expect((await api.get("/me")).body.detail).toContain("Settings → Account");
  });

  it("is made only when asked for, on the command line too", async () => {
    expect((await server.admin.ok("POST", "/keys", { agent: "lasting" })).expiresAt).toBeNull();
    const create = (expires: string) =>
      runCli(["key", "create", "--user", server.admin.email, "--json", "--expires", expires], server.storage.env);
    const { createdAt, expiresAt } = JSON.parse((await create("90 Days")).stdout);
    expect(Date.parse(expiresAt) - Date.parse(createdAt)).toBe(90 * 86_400_000);
    expect(await create("90")).toMatchObject({ code: 1, stderr: expect.stringContaining("Add a unit") });
  });
});
