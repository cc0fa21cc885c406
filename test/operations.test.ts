import { once } from "node:events";
import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { statfs } from "node:fs/promises";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { readConfig } from "@/lib/server/config";
import { Authenticator } from "./support/authenticator";
import { Browser } from "./support/browser";
import { readIntactChain } from "./support/chain";
import { ApiClient, PASSWORD, shell } from "./support/client";
import { runCli, ServerProcess } from "./support/process";
import { startPushDevice, verifyVapid } from "./support/push";
import { ALLOW_LOOPBACK } from "./support/receivers";
import { TestServer, useServer } from "./support/server";
import { createStorage, PROVIDERS } from "./support/storage";

vi.mock("node:fs/promises", async (original) => {
  const real = await original();
  return { ...real, statfs: vi.fn(real.statfs) };
});

const GATE = { title: "Deploy checkout", effects: ["production"] };

async function temporaryStorage(provider) {
  const storage = await createStorage(provider);
  onTestFinished(storage.remove);
  return storage;
}

describe("watching a server", () => {
  const server = useServer();

  it("counts pending decisions and requests for Prometheus", async () => {
    await (await server.agent()).ask(GATE);
    const { text } = await server.admin.get("/api/metrics");
    expect(text).toContain("\nsayso_pending_decisions 1\n");
    expect(text).toContain('sayso_request_seconds_count{method="POST",route="/api/v1/decisions",status="201"} 1');
  });

  it("is unhealthy on a full disk, and warns of one that is nearly full", async () => {
    statfs.mockResolvedValueOnce({ bavail: 0, bsize: 4096 });
    expect((await server.anonymous.get("/api/health")).status).toBe(503);
    statfs.mockResolvedValueOnce({ bavail: 100_000, bsize: 4096 }).mockResolvedValueOnce({ bavail: 1e6, bsize: 4096 });
    expect((await server.anonymous.get("/api/health")).body).toMatchObject({
      status: "ok",
      warnings: [expect.stringMatching(/disk/)],
    });
    expect((await server.anonymous.get("/api/health")).body.warnings).toEqual([]);
  });
});

it("turns away a client that asks again while it is stopping, so that nobody can hold up the exit", async () => {
  const { running } = await new TestServer().start(await temporaryStorage());
  const head = "GET /api/health HTTP/1.1\r\nHost: 127.0.0.1\r\n";
  const socket = connect(running.port, "127.0.0.1");
  // With a second request begun, the connection is never idle.
  socket.write(`${head}\r\n${head}`);
  await once(socket, "readable");
  const stopped = running.stop();
  socket.write("\r\n");
  expect((await text(socket)).match(/HTTP\/1.1 \d+/g)).toEqual(["HTTP/1.1 200", "HTTP/1.1 503"]);
  await stopped;
});

it("takes a reminder for the default project before any agent has a key", async () => {
  const server = await new TestServer().start(await temporaryStorage());
  onTestFinished(server.running.stop);
  const admin = await server.person("admin");
  await admin.ok("PUT", "/projects/default/escalation", { remindAfterSeconds: 900 });
  expect((await admin.get("/escalations")).body.items).toMatchObject([{ project: "default", remindAfterSeconds: 900 }]);
});

it.each(PROVIDERS)("is unhealthy from a write that finds no room until one succeeds, on %s", async (provider) => {
  const server = await new TestServer().start(await temporaryStorage(provider));
  onTestFinished(server.running.stop);
  const { store } = server.app;
  const agent = await server.agent();
  const limit = (sql) => store.write(({ tx }) => tx.$queryRawUnsafe(sql));
  if (provider === "sqlite") await limit("PRAGMA max_page_count = 1");
  else {
    await server.storage.sql(`
      CREATE FUNCTION full_disk() RETURNS trigger AS $$ BEGIN RAISE disk_full; END $$ LANGUAGE plpgsql;
      CREATE TRIGGER fail BEFORE INSERT ON "Event" EXECUTE FUNCTION full_disk();
      CREATE TRIGGER fail BEFORE INSERT ON "Presence" EXECUTE FUNCTION full_disk()`);
  }
  const health = async () => (await server.anonymous.get("/api/health")).status;
  const incompressible = Array.from({ length: 8000 }, (_, n) => (n * n * 7919) % 99_991).join(" ");
  expect((await agent.post("/decisions", { ...GATE, details: incompressible })).status).toBe(503);
  expect(await health()).toBe(503);
  // A commit that has nothing to write shows nothing about the disk.
  await store.write(() => {});
  expect(await health()).toBe(503);

  // Long after the failure, health makes a write of its own.
  const longAgo = vi.spyOn(store, "diskFailedAt").mockReturnValue(-Infinity);
  expect(await health()).toBe(503);
  if (provider === "sqlite") await limit("PRAGMA max_page_count = 1000000");
  else await server.storage.sql("DROP FUNCTION full_disk CASCADE");
  expect(await health()).toBe(200);
  longAgo.mockRestore();
  expect(store.diskFailedAt()).toBeNull();
});

it("keeps the data private in a folder that others can read, and mends what was not", async () => {
  const storage = await temporaryStorage();
  const files = ["sayso.db", "sayso.db-wal", "sayso.db-shm", "secret"].map((name) => join(storage.dataDir, name));
  const modes = () => files.map((file) => statSync(file).mode & 0o777);
  chmodSync(storage.dataDir, 0o755);
  const server = await ServerProcess.start(storage);
  onTestFinished(() => server.stop());
  expect(modes()).toEqual([0o600, 0o600, 0o600, 0o600]);

  await server.stop("SIGKILL");
  for (const file of files) chmodSync(file, 0o644);
  await server.start();
  expect(modes()).toEqual([0o600, 0o600, 0o600, 0o600]);

  const folder = join(storage.dataDir, "backup");
  mkdirSync(folder, { mode: 0o755 });
  await server.cli(["backup", folder]);
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o600, 0o600]);
});

describe("settings", () => {
  it("ignore DATABASE_URL, take blanks as unset, and keep the generated secret private and stable", async () => {
    const { dataDir } = await temporaryStorage();
    const environment = { SAYSO_DATA_DIR: ` ${dataDir}\r`, DATABASE_URL: "postgresql://127.0.0.1/other", PORT: "" };
    const config = readConfig(environment);
    expect(config).toMatchObject({
      dataDir,
      port: 4100,
      publicUrl: "http://127.0.0.1:4100",
      database: { provider: "sqlite" },
    });
    expect([readConfig(environment).secret, statSync(join(dataDir, "secret")).mode & 0o777]).toEqual([
      config.secret,
      0o600,
    ]);
  });

  it.each([
    [{}, 0],
    [{ SAYSO_PUBLIC_URL: "http://localhost:4100", SAYSO_HOST: "::1" }, 0],
    [{ SAYSO_PUBLIC_URL: "http://sayso.example.com:4100", SAYSO_HOST: "0.0.0.0" }, 0],
    [{ SAYSO_PUBLIC_URL: "http://sayso.example.com" }, 1],
    [{ SAYSO_PUBLIC_URL: "https://sayso.example.com", SAYSO_HOST: "0.0.0.0" }, 1],
    [{ SAYSO_PUBLIC_URL: "https://sayso.example.com", SAYSO_PROXIES: "0" }, 0],
  ])("expect a proxy only where there must be one: %j", async (environment, proxies) => {
    expect(readConfig({ ...(await temporaryStorage()).env, ...environment }).proxies).toBe(proxies);
  });

  it.each([
    [{ PORT: "eighty" }, /PORT: Expected a whole number/],
    [{ SAYSO_PUBLIC_URL: "sayso.example.com" }, /SAYSO_PUBLIC_URL: Expected an address/],
    [{ SAYSO_PUBLIC_URL: "https://example.com/sayso" }, /leave out the path/],
    [{ SAYSO_DATABASE_URL: "mysql://127.0.0.1/sayso" }, /postgresql:\/\//],
    [{ SAYSO_DATABASE_URL: "postgresql://127.0.0.1/sayso" }, /set SAYSO_SECRET/],
  ])("refuse %j and name the cause", (environment, cause) => {
    expect(() => readConfig(environment)).toThrow(cause);
  });
});

it("adds people and keys from the command line, and logs each request under its id", async () => {
  const server = await ServerProcess.start(await temporaryStorage(), { env: { SAYSO_LOG_LEVEL: "debug" } });
  onTestFinished(() => server.stop());
  const add = ["user", "add", " Lead@Example.com", "--role", "Auditor", "--password-stdin"];
  await server.cli(add, `\ufeff${PASSWORD}\r\n`);
  await expect(server.cli(add, PASSWORD)).rejects.toThrow("already has an account");
  await expect(server.cli(["key", "create", "--user", "nobody@example.com"])).rejects.toThrow("No active account");
  await expect(server.cli(["key", "create"])).rejects.toThrow("Give either");

  const signedIn = await new ApiClient(server.url).post("/sign-in", { email: "lead@example.com", password: PASSWORD });
  expect(signedIn.status).toBe(200);
  await new ApiClient(server.url).get("/nowhere");
  await expect.poll(() => server.output).toContain('"status":404,"code":"not_found"');
  const requestId = signedIn.headers.get("x-request-id");
  await expect.poll(() => server.output).toContain(requestId);
  const line = server.output.split("\n").find((text) => text.includes(requestId));
  expect(JSON.parse(line)).toMatchObject({ method: "POST", route: "/api/v1/sign-in", status: 200 });
  expect(server.output).not.toContain(PASSWORD);
});

it.runIf(PROVIDERS.includes("postgresql"))(
  "moves from SQLite to PostgreSQL with keys, sign-ins, passkeys, machines, guests and pending decisions",
  async () => {
    const [from, to] = [await temporaryStorage("sqlite"), await temporaryStorage("postgresql")];
    const before = await ServerProcess.start(from, { env: ALLOW_LOOPBACK });
    const [agent, admin] = [await before.agent("release-bot", "--trusted"), await before.person("admin")];
    const signedIn = await new ApiClient(before.url).post("/sign-in", { email: admin.email, password: PASSWORD });
    const device = new Authenticator();
    const browser = await Browser.signedIn(before.url, admin.email);
    await before.cli(["user", "confirm-passkey", admin.email, (await device.enrol(browser)).code]);
    const [guest, bystander] = [await before.person("approver", "Gil"), await before.person("approver", "Cas")];
    const connectMachine = async (url: string) => {
      const [machine, owner] = [new ApiClient(url), await Browser.signedIn(url, admin.email)];
      const clients = [{ name: "codex", installation: "one" }];
      const { user_code: code, device_code } = await machine.ok("POST", "/connect/code", { host: "laptop", clients });
      await owner.ok("POST", "/connect/confirm", { code, project: "default" });
      return new ApiClient(url, (await machine.ok("POST", "/connect/token", { device_code })).keys[0].key);
    };
    const rules = [{ id: "lent", then: "ask", match: { agent: "codex" }, approvers: [guest.email] }];
    await admin.ok("PUT", "/policy", { rules });
    const machine = await connectMachine(before.url);
    const lent = await machine.ask(GATE);
    const pending = await agent.ask({ ...GATE, details: "NUL \0 and 😀" });
    await Promise.all(Array.from({ length: 260 }, () => agent.ask({ title: "Read", effects: ["read"] })));
    const succeed = async (client, { id }) => client.ok("POST", `/decisions/${id}/outcome`, { status: "succeeded" });
    await succeed(agent, await admin.answer(await agent.ask(shell("git push origin main")), "yes"));

    const phone = await startPushDevice();
    onTestFinished(phone.close);
    await browser.ok("POST", "/me/push-subscriptions", phone.subscription);
    const { publicKey } = await browser.ok("GET", "/me/push-subscriptions");

    await (await ServerProcess.start(to)).stop();
    const move = () => runCli(["move", "--to", to.env.SAYSO_DATABASE_URL], from.env);
    expect(await move()).toMatchObject({ code: 1, stderr: expect.stringContaining("Stop the server first") });
    await before.stop();
    expect(await move()).toMatchObject({ code: 0, stdout: expect.stringContaining("verifies") });
    expect(await move()).toMatchObject({ code: 1, stderr: expect.stringContaining("already holds") });
    expect(await readIntactChain(to)).toEqual(await readIntactChain(from));

    const after = await ServerProcess.start(to, {
      env: { ...ALLOW_LOOPBACK, SAYSO_SECRET: readFileSync(join(from.dataDir, "secret"), "utf8") },
    });
    onTestFinished(() => after.stop());
    const sameBrowser = new Browser(after.url, browser.cookies);
    const [{ id: phoneId }] = (await sameBrowser.ok("GET", "/me/push-subscriptions")).items;
    expect(await sameBrowser.ok("POST", `/me/push-subscriptions/${phoneId}/test`)).toEqual({ error: null });
    expect(verifyVapid(phone.pushes.at(-1).headers.authorization).publicKey).toBe(publicKey);
    const cookie = signedIn.headers.get("set-cookie").split(";")[0];
    expect((await new ApiClient(after.url).send("GET", "/me", undefined, { cookie })).body.email).toBe(admin.email);
    expect((await device.signIn(new Browser(after.url))).status).toBe(200);
    expect((await new ApiClient(after.url, agent.key).get("/me")).body.trusted).toBe(true);
    expect(await new ApiClient(after.url, admin.key).answer(pending, "1")).toMatchObject({
      status: "approved",
      details: pending.details,
    });
    const idsFor = async ({ key }) =>
      (await new ApiClient(after.url, key).ok("GET", "/decisions?agent=codex")).items.map(({ id }) => id);
    expect([await idsFor(machine), await idsFor(guest), await idsFor(bystander)]).toEqual([[lent.id], [lent.id], []]);
    await connectMachine(after.url);
    expect((await new ApiClient(after.url, machine.key).get("/me")).status).toBe(401);
    const { passkeys } = await new ApiClient(after.url, admin.key).ok("GET", "/me/sign-in-methods");
    expect(passkeys).toMatchObject([{ confirmedAt: expect.any(String) }]);
    const moved = new ApiClient(after.url, agent.key);
    const pushed = await moved.ask(shell("git push origin main"));
    await succeed(moved, await new ApiClient(after.url, admin.key).answer(pushed, "yes"));
    expect(await new ApiClient(after.url, admin.key).ok("GET", "/audit/verify")).toMatchObject({ ok: true });

    // The old folder has fallen behind, so a server that is started on it by mistake honours nothing in it.
    await before.start();
    onTestFinished(() => before.stop());
    expect((await agent.decision(pending)).status).toBe("cancelled");
  },
  // Three servers and three moves, each a process of its own.
  180_000,
);
