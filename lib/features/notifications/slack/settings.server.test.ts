import { describe, expect, it, onTestFinished } from "vitest";
import { SendFailure } from "@/lib/features/notifications/sending/failure";
import { storedEvents } from "@/test/support/chain";
import { addDestination, closedAfterTest, eventually } from "@/test/support/notices";
import { ALLOW_LOOPBACK, startSilentServer } from "@/test/support/receivers";
import { TestServer, useServer } from "@/test/support/server";
import { SlackStandIn, wordsOf } from "@/test/support/slack";
import { addSlackApp } from "@/test/support/slack-app";
import { createStorage } from "@/test/support/storage";
import { transportTo } from "./client";

describe("a Slack app's settings", () => {
  const server = useServer("sqlite", ALLOW_LOOPBACK);

  it("takes tokens as they are pasted, names the one that is wrong, and never gives one back", async () => {
    const slack = closedAfterTest(await SlackStandIn.start());
    const { botToken, appToken, apiUrl } = slack.settings;
    const add = (slackApp: object) =>
      server.admin.post("/destinations", { name: "Slack", slackApp: { apiUrl, ...slackApp } });
    const refused = [
      await add({ botToken: "xoxp-1-a-user-token", appToken }),
      await add({ botToken, appToken: botToken }),
    ];
    expect(refused.map(({ body }) => body.errors[0].path)).toEqual(["slackApp.botToken", "slackApp.appToken"]);

    const added = await add({ botToken: ` "${appToken}"\r\n`, appToken: `\ufeff${botToken} ` });
    const path = `/destinations/${added.body.id}`;
    const member = slack.addMember(server.admin.email);
    const tested = await server.admin.post(`${path}/test`);
    expect(tested.body).toMatchObject({ status: "sent", recipient: server.admin.email });
    expect(wordsOf(slack.messagesTo(member))).toContain("Notices arrive here");
    const listed = await server.admin.get("/destinations");
    expect(listed.body.items).toMatchObject([
      { channel: "slackApp", host: "127.0.0.1", digestSeconds: 0, socket: { state: "connected" } },
    ]);

    const elsewhere = closedAfterTest(await SlackStandIn.start());
    const moved = await server.admin.send("PATCH", path, { slackApp: { apiUrl: elsewhere.settings.apiUrl } });
    expect([moved.status, elsewhere.calls]).toEqual([422, []]);
    const stored = [await storedEvents(server.storage), await server.storage.sql('SELECT * FROM "Destination"')];
    expect(JSON.stringify([refused, added, tested, listed, moved, stored])).not.toMatch(/xox[bp]-1|xapp-1/);
    await server.admin.ok("DELETE", path);
  });

  it("says in plain words why a test failed", async () => {
    const slack = await addSlackApp(server.admin);
    const cause = async () => (await slack.test()).error;
    expect(await cause()).toContain(`${server.admin.email} is not in the Slack workspace`);
    slack.addMember(server.admin.email);
    const { botToken, appToken, scopes } = slack;
    slack.scopes = ["chat:write", "users:read"];
    expect(await cause()).toContain("lacks im:write and users:read.email");
    Object.assign(slack, { scopes, botToken: "xoxb-new" });
    expect(await cause()).toContain("Slack refused the bot token");
    Object.assign(slack, { botToken, appToken: "xapp-new" }).dropSockets();
    await eventually(async () => expect((await slack.current()).socket.state).toBe("failing"));
    expect(await cause()).toContain("Slack refused the app-level token");
    slack.appToken = appToken;
    expect(await cause()).toBeNull();
    slack.appToken = "xapp-1-A0ANOTHER-1";
    await server.admin.ok("PATCH", `/destinations/${slack.id}`, { slackApp: slack.settings });
    expect(await cause()).toContain("different apps");
  });

  it("opens, moves and closes its socket as the destination changes", async () => {
    const slack = await addSlackApp(server.admin);
    const change = (body: object) => server.admin.ok("PATCH", `/destinations/${slack.id}`, body);
    await change({ enabled: false });
    await slack.connected(0);
    expect(await slack.current()).not.toHaveProperty("socket");
    await change({ enabled: true });
    await slack.connected(1);
    const next = closedAfterTest(await SlackStandIn.start());
    await change({ slackApp: next.settings });
    await eventually(() => expect([slack.sockets.length, next.sockets.length]).toEqual([0, 1]));
    await server.admin.ok("DELETE", `/destinations/${slack.id}`);
    await eventually(() => expect(next.sockets).toEqual([]));
  });

  it("stops while Slack hangs, and connects to no private address once those are not allowed", async () => {
    const storage = await createStorage();
    const slack = closedAfterTest(await SlackStandIn.start());
    const silent = closedAfterTest(await startSilentServer());
    slack.socketUrl = `ws://127.0.0.1:${silent.port}`;
    const own = await new TestServer().start(storage, ALLOW_LOOPBACK);
    const first = await own.person("admin");
    const byName = { ...slack.settings, apiUrl: `http://localhost:${slack.port}/api/` };
    for (const slackApp of [slack.settings, byName]) await addDestination(first, { slackApp });
    await eventually(() => expect(silent.sockets).toHaveLength(2));
    await own.running.stop();
    await eventually(() => expect(silent.sockets.filter((socket) => !socket.resume().destroyed)).toEqual([]));

    slack.calls.length = 0;
    await own.start(storage);
    onTestFinished(() => own.running.stop().then(() => storage.remove()));
    const admin = await own.person("admin");
    const hasOneReader = expect.stringContaining("private address");
    await eventually(async () =>
      expect((await admin.ok("GET", "/destinations")).items).toMatchObject([
        { socket: { error: hasOneReader } },
        { socket: { error: hasOneReader } },
      ]),
    );
    for (const { id } of (await admin.ok("GET", "/destinations")).items)
      expect((await admin.ok("POST", `/destinations/${id}/test`)).error).toEqual(hasOneReader);
    const added = await admin.post("/destinations", { name: "Slack", slackApp: slack.settings });
    expect([added.body.errors, slack.calls]).toEqual([[{ path: "slackApp.apiUrl", message: hasOneReader }], []]);
  });

  it("checks the socket's address as it does the API's", async () => {
    const { WebSocket } = await import("undici");
    const { settings } = closedAfterTest(await SlackStandIn.start());
    const silent = closedAfterTest(await startSilentServer());
    for (const host of ["127.0.0.1", "localhost"]) {
      const causes: unknown[] = [];
      const network = { allowPrivate: false, signal: new AbortController().signal };
      const { dispatcher } = await transportTo(settings, network, (cause) => causes.push(cause));
      await new Promise((resolve) => (new WebSocket(`ws://${host}:${silent.port}`, { dispatcher }).onerror = resolve));
      expect([causes, silent.sockets]).toEqual([[expect.any(SendFailure)], []]);
    }
  });
});
