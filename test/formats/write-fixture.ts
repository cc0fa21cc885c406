// After a release changes what is stored: `npx tsx test/formats/write-fixture.ts NUMBER`.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { COMMAND_LINE } from "@/lib/core/actor";
import { changeSecret } from "@/lib/features/secret/change-secret";
import { Authenticator } from "../support/authenticator";
import { Browser } from "../support/browser";
import { ApiClient, shell } from "../support/client";
import { liveThroughEverything } from "../support/every-event";
import { findPostgresql, startCluster } from "../support/postgresql";
import { startPushDevice } from "../support/push";
import { TestServer } from "../support/server";
import { createStorage, type Storage } from "../support/storage";
import { FIXTURE_SETTINGS, FIXTURES } from "./settings";

const folder = join(FIXTURES, `format-${Number(process.argv[2])}`);

const SAVED_FILES = {
  "keys.json": "/audit/keys",
  "checkpoint.json": "/audit/checkpoint",
  "export.jsonl": "/audit/export",
  "decisions.json": "/decisions?limit=1000",
};
const SAVED_REPLIES = [
  ...["/agents", "/destinations", "/escalations", "/grants", "/groups", "/links", "/me/sign-in-methods"],
  ...["/me/push-subscriptions", "/policy", "/projects", "/retention", "/runs", "/skills", "/users"],
];

async function restart(server: TestServer, env: Record<string, string>): Promise<void> {
  await server.running.stop();
  await server.start(server.storage, env);
}

/** One of each thing that was removed again on the way, or that a later release must carry on with. */
async function leaveInForce(server: TestServer): Promise<{ adminKey?: string }> {
  const admin = await server.person("admin", { name: "Keeper" });
  const agent = await server.agent("night-shift", { owner: admin.email });
  const pushService = await startPushDevice();
  await admin.ok("POST", "/me/push-subscriptions", pushService.subscription);
  // Whoever opens the fixture must have no address to send to.
  for (const { id, channel } of (await admin.ok("GET", "/destinations")).items) {
    if (channel === "push") await admin.ok("PATCH", `/destinations/${id}`, { enabled: false });
    else await admin.ok("DELETE", `/destinations/${id}`);
  }
  pushService.close();
  await admin.ok("POST", "/destinations", { name: "Off", webhook: { url: `${server.url}/in` }, enabled: false });
  await admin.ok("PUT", "/projects/default/escalation", { remindAfterSeconds: 3600 });
  await admin.ok("PUT", "/groups/leads", { members: [admin.email] });
  await admin.ok("POST", "/invitations", { email: "invited@example.com", role: "approver" });
  await new Authenticator().enrol(await Browser.signedIn(server.url, admin.email));

  const daily = { id: "daily", then: "allow", match: { tool: "page_oncall" }, maxPerDay: 5 };
  await admin.ok("PUT", "/policy", { rules: [...(await admin.ok("GET", "/policy")).rules, daily] });
  await agent.ask({ action: { tool: "page_oncall", input: {} } });
  const scoped = { ...shell("git push origin night"), runId: "night" };
  await admin.answer(await agent.ask(scoped), "1", { remember: "run" });
  const refund = { action: { tool: "refund", input: { cents: 70_000 } } };
  const halfSigned = await admin.answer(await agent.ask(refund), "yes");
  const toClaim = shell("npm publish");
  const unclaimed = await admin.answer(await agent.ask(toClaim), "yes");
  await agent.ask({ title: "Still open", skill: "deploy", timeoutSeconds: 0 });
  await admin.ok("POST", "/runs/support/pause");
  return { adminKey: admin.key, agentKey: agent.key, scoped, halfSigned: halfSigned.id, unclaimed: unclaimed.id };
}

async function fill(storage: Storage): Promise<void> {
  const server = new TestServer();
  await liveThroughEverything(server, storage);
  const { SAYSO_SECRET } = FIXTURE_SETTINGS;
  await changeSecret(server.app, COMMAND_LINE, { from: "", to: SAYSO_SECRET, isLost: true });
  await restart(server, { SAYSO_SECRET, SAYSO_ALLOW_PRIVATE_DESTINATIONS: "true" });
  const inForce = await leaveInForce(server);
  await restart(server, FIXTURE_SETTINGS);

  const admin = new ApiClient(server.url, inForce.adminKey);
  const save = (file: string, text: string): void => writeFileSync(join(folder, storage.provider, file), text);
  mkdirSync(join(folder, storage.provider));
  for (const [file, path] of Object.entries(SAVED_FILES)) save(file, (await admin.get(path)).text);
  const replies = await Promise.all(SAVED_REPLIES.map(async (path) => [path, await admin.ok("GET", path)]));
  save("in-force.json", JSON.stringify({ ...inForce, replies: Object.fromEntries(replies) }));
  await server.running.stop();
}

// It fails if the folder exists: a released fixture is never written again.
mkdirSync(folder);
const sqlite = await createStorage("sqlite");
await fill(sqlite);
await sqlite.sql(`VACUUM INTO '${join(folder, "sqlite/sayso.db")}'`);
await sqlite.remove();

const cluster = await startCluster();
const postgresql = await createStorage("postgresql", cluster.url);
await fill(postgresql);
const dumpArguments = ["--inserts", "--no-owner", postgresql.env.SAYSO_DATABASE_URL!];
const dump = execFileSync(join(findPostgresql()!, "pg_dump"), dumpArguments, { encoding: "utf8" });
// Lines that start with a backslash are psql's own commands, which a driver cannot run.
writeFileSync(join(folder, "postgresql/dump.sql"), dump.replace(/^(\\|--).*\n|^\n/gm, ""));
await postgresql.remove();
await cluster.remove();
