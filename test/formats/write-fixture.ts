// After a release changes what is stored: `npm run build cli && npx tsx test/formats/write-fixture.ts NUMBER`.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ApiClient, shell } from "../support/client";
import { findPostgresql, startCluster } from "../support/postgresql";
import { ServerProcess } from "../support/process";
import { createStorage, type Storage } from "../support/storage";
import { FIXTURE_SETTINGS, FIXTURES } from "./settings";

const folder = join(FIXTURES, `format-${Number(process.argv[2])}`);
const DEPLOY = {
  effects: ["production"],
  schema: { type: "object", required: ["region"], properties: { region: { enum: ["eu", "us"] } } },
};
const refund = (cents: number) => ({ action: { tool: "refund", input: { cents } }, runId: "support" });

async function liveThroughEveryKindOfEvent(agent: ApiClient, admin: ApiClient, approver: ApiClient): Promise<void> {
  await admin.ok("PUT", "/skills/deploy", DEPLOY);
  const rules = [
    { id: "two-people", then: "ask", match: { tool: "refund" }, approvals: 2 },
    { id: "no-destroy", then: "deny", match: { command: "terraform destroy *" } },
  ];
  await admin.ok("PUT", "/projects/default/policy", { stakes: "normal", threshold: 80, rules, trustedServers: [] });
  await agent.ask(shell("git status"));
  await agent.ask(shell("terraform destroy -auto-approve"));

  const staged = await agent.ask({ skill: "deploy", runId: "release" });
  await admin.ok("POST", `/decisions/${staged.id}/seen`, { version: 1 });
  await admin.post(`/decisions/${staged.id}/answer`, { version: 1, reply: "7" });
  const { version } = await admin.answer(staged, "1");
  await admin.answer(
    await admin.answer(await admin.ok("POST", `/decisions/${staged.id}/back`, { version }), "2"),
    "yes",
  );
  await agent.ok("POST", `/decisions/${staged.id}/outcome`, { status: "failed", detail: "No capacity" });

  const large = await agent.ask({ ...refund(90_000), editable: true });
  const edited = await admin.ok("POST", `/decisions/${large.id}/answer`, { version: 1, input: { cents: 60_000 } });
  await approver.answer(await admin.answer(edited, "yes"), "yes");
  await agent.ok("POST", `/decisions/${large.id}/claim`, { action: refund(60_000).action });

  await admin.answer(await agent.ask(shell("frobnicate widgets")), "yes", { remember: true });
  await approver.ok("POST", `/decisions/${(await agent.ask(shell("git push origin main"))).id}/deny`, {
    note: "Später 😀",
  });
  await agent.ok("POST", `/decisions/${(await agent.ask({ title: "Withdrawn" })).id}/cancel`);
  await agent.decision(await agent.ask({ title: "Ignored", timeoutSeconds: 1 }), 5);
  await agent.ask({ title: "Still open", skill: "deploy", timeoutSeconds: 0 });
}

async function fill(storage: Storage): Promise<void> {
  const server = await ServerProcess.start(storage, { env: FIXTURE_SETTINGS });
  const admin = await server.person("admin");
  await liveThroughEveryKindOfEvent(await server.agent(), admin, await server.person("approver"));
  const saved = {
    "keys.json": "/audit/keys",
    "checkpoint.json": "/audit/checkpoint",
    "export.jsonl": "/audit/export",
    "decisions.json": "/decisions",
  };
  mkdirSync(join(folder, storage.provider), { recursive: true });
  for (const [file, path] of Object.entries(saved))
    writeFileSync(join(folder, storage.provider, file), (await admin.get(path)).text);
  await server.stop();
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
