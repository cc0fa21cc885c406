import { setTimeout as sleep } from "node:timers/promises";
import { COMMAND_LINE } from "@/lib/core/actor";
import { confirmByCode } from "@/lib/features/people/passkeys/manage";
import { recognize } from "@/lib/features/people/sign-on/identities";
import { recordRestore } from "@/lib/features/restores/restores";
import { changeSecret } from "@/lib/features/secret/change-secret";
import { rebuildRecord } from "@/lib/server/rebuild";
import { Authenticator } from "./authenticator";
import { Browser } from "./browser";
import { PASSWORD, shell } from "./client";
import { liveThroughDecisions } from "./every-decision-event";
import { startPushDevice } from "./push";
import type { TestServer } from "./server";
import { SlackStandIn } from "./slack";
import type { Storage } from "./storage";

const secret = (letter: string) => letter.repeat(64);

async function changeTheTeam(server: TestServer, admin): Promise<void> {
  const { id, email } = await server.person("approver", { projects: ["default"] });
  await admin.ok("PATCH", `/users/${id}`, { name: "Renamed", projects: "all" });
  await server.anonymous.post("/sign-in", { email, password: "not the password" });
  const { headers } = await server.anonymous.post("/sign-in", { email, password: PASSWORD });
  const cookies = headers.getSetCookie().map((cookie) => cookie.split(";")[0]);
  await server.anonymous.post("/sign-out", {}, { cookie: cookies.join("; "), origin: server.url });
  const { url } = await admin.ok("POST", `/users/${id}/reset-link`);
  await server.anonymous.ok("POST", "/reset-password", { token: url.split("#")[1], password: `another ${PASSWORD}` });
  const link = await admin.ok("POST", "/invitations", { email: "new@example.com", role: "auditor" });
  await admin.ok("DELETE", `/links/${link.id}`);
}

async function signInOtherWays(server: TestServer, admin, agent): Promise<void> {
  const { store } = server.app;
  const { id, email } = await server.person("approver");
  await store.write((commit) => recognize(commit, "https://id.example.com", { subject: "1", verifiedEmail: email }));
  await admin.ok("DELETE", `/users/${id}/sign-on`);
  const [browser, device] = [await Browser.signedIn(server.url, email), new Authenticator()];
  const passkey = await device.enrol(browser);
  await confirmByCode(store, COMMAND_LINE, email, passkey.code);
  await device.signIn(browser);
  const decision = await agent.ask({ title: "Deploy with a passkey", effects: ["money"] });
  const proof = await device.prove(browser, { to: "approve", decisionId: decision.id, version: decision.version });
  await browser.answer(decision, "yes", { passkey: proof });
  await browser.ok("PATCH", `/passkeys/${passkey.id}`, { name: "Desk" });
  await browser.ok("DELETE", `/passkeys/${passkey.id}`);
}

async function changeTheOrganisation(admin, agent): Promise<void> {
  const budget = { sum: "input.n", per: "input.to", max: 1 };
  const rules = [
    { id: "few", then: "allow", match: { tool: "frob" }, budget, examples: { notMatch: ["ls"] } },
    { id: "leads", then: "ask", match: { tool: "launch" }, approvers: ["group:leads"], notRequester: true },
  ];
  await admin.ok("PUT", "/policy", { rules });
  for (const tool of ["frob", "frob", "launch"])
    await agent.ask({ action: { tool, input: { n: 1, to: "a" } }, requester: admin.email });
  await admin.ok("PUT", "/groups/leads", { members: [admin.email] });
  await admin.ok("DELETE", "/groups/leads");
}

async function changeNotices(server: TestServer, admin, agent): Promise<void> {
  const hook = { name: "Hook", webhook: { url: `${server.url}/hook` }, enabled: false };
  const { id } = await admin.ok("POST", "/destinations", hook);
  await admin.ok("PATCH", `/destinations/${id}`, { projects: ["default"] });
  await admin.ok("DELETE", `/destinations/${id}`);
  const pushService = await startPushDevice();
  const device = await admin.ok("POST", "/me/push-subscriptions", pushService.subscription);
  await admin.ok("DELETE", `/me/push-subscriptions/${device.id}`);
  pushService.close();
  const phone = { name: "Phone", ntfy: { url: `${server.url}/topic` }, people: [admin.email] };
  await admin.ok("POST", "/destinations", phone);
  await admin.ok("PUT", "/me/channels/ntfy", { on: false });
  const slack = await SlackStandIn.start();
  slack.addMember(admin.email);
  const slackApp = await admin.ok("POST", "/destinations", { name: "Slack", slackApp: slack.settings });
  const escalation = { remindAfterSeconds: 1, escalateAfterSeconds: 2, backups: [admin.email] };
  await admin.ok("PUT", "/projects/default/escalation", escalation);
  const waiting = await agent.ask({ title: "Anyone there?" });
  while (!(await agent.decision(waiting)).escalatedTo?.length || slack.messages.length === 0) await sleep(100);
  await admin.ok("DELETE", `/destinations/${slackApp.id}`);
  slack.close();
}

async function keepHouse(server: TestServer, admin): Promise<void> {
  const agent = await server.agent("first-name", { project: "kept" });
  for (const path of [`/agents/${agent.id}`, "/projects/kept"]) {
    await admin.ok("PATCH", path, { name: "second-name", state: "paused" });
    await agent.ask(shell("ls"));
    await admin.ok("PATCH", path, { state: "active" });
  }
  for (const path of [`/agents/${agent.id}`, "/projects/kept"]) await admin.ok("PATCH", path, { state: "retired" });
  await admin.ok("PATCH", `/users/${admin.id}`, { email: "moved@example.com" });
}

/** What fills the keys that a plain decision leaves out. */
async function askWithEverything(admin, agent): Promise<void> {
  await agent.ask(shell("frobnicate widgets && sudo ls"));
  await agent.ask({ ...shell("bash"), signals: { patternMatch: 90 }, cost: { amount: 3, currency: "EUR" } });
  await agent.ask(shell("mysql --password=correct-horse-battery -e 'select 1'"));
  const first = await agent.ask({ skill: "deploy", runId: "again" });
  await admin.answer(await admin.answer(first, "1", { note: "Europe" }), "yes");
  await agent.ask({ skill: "deploy", runId: "again", retryOf: first.id });
  const { decisions } = await agent.ok("POST", "/batches", { shared: { skill: "deploy" }, items: [{}, {}] });
  const { id, version } = await admin.answer(decisions[0], "2", { shareWith: [decisions[1].id] });
  await admin.ok("POST", `/decisions/${id}/back`, { version });
  const push = { ...shell("git push"), runId: "again" };
  await admin.answer(await agent.ask(push), "no", { note: "Not today" });
  await agent.ask(push);

  await admin.answer(await agent.ask({ ...shell("git push origin topic"), runId: "scoped" }), "1", { remember: "run" });
  await admin.answer(await agent.ask(shell("quux launch")), "2", { never: "project", note: "Not ours" });
  const { verdict } = await agent.ask(shell("quux launch"));
  await admin.ok("DELETE", `/grants/${verdict.rule}`);

  await admin.ok("POST", "/runs/again/pause");
  await agent.ask({ ...shell("ls"), runId: "again", run: { task: "Ship it", subagent: "Explore" } });
  await admin.ok("POST", "/runs/again/stop", { note: "Enough" });
  await admin.ok("POST", "/runs/again/resume", {});

  const run = { task: "Pull it", root: "/srv/shop", worktrees: ["/srv/next"], repo: "shop", branch: "main", host: "a" };
  const leaked = await agent.ask({ ...shell("quux pull"), runId: "erased", run, parentId: first.id });
  await admin.answer(leaked, "yes", { remember: true });
  await agent.ok("POST", `/decisions/${leaked.id}/outcome`, { status: "succeeded" });
  await admin.ok("POST", `/decisions/${leaked.id}/erase`, { reason: "A leak" });
  await admin.ok("PUT", "/projects/default/retention", { routineDays: 30 });
}

/** Starts the server and has it record every type of event. It is left running, under a secret that is not its data's. */
export async function liveThroughEverything(server: TestServer, storage: Storage): Promise<void> {
  await server.start(storage, { SAYSO_SECRET: secret("a"), SAYSO_ALLOW_PRIVATE_DESTINATIONS: "true" });
  const [admin, agent] = [await server.person("admin"), await server.agent()];
  await liveThroughDecisions(agent, admin, await server.person("approver", { name: "approver" }));
  await askWithEverything(admin, agent);
  await admin.ok("PUT", "/skills/own?project=default", { schema: {} });
  await agent.ask({ skill: "own" });
  await admin.ok("POST", "/skills/own/retire?project=default", {});
  await admin.ok("POST", "/skills/own/reinstate?project=default");
  await changeTheTeam(server, admin);
  await signInOtherWays(server, admin, agent);
  await changeTheOrganisation(admin, agent);
  await changeNotices(server, admin, agent);
  await admin.ok("PATCH", `/agents/${agent.id}`, { trusted: true });
  await keepHouse(server, admin);
  await storage.sql(`UPDATE "Decision" SET "agentName" = 'altered'`);
  await rebuildRecord(server.app.store, () => {});
  await recordRestore(server.app, COMMAND_LINE);
  await admin.ok("POST", "/restore/reviewed");
  await changeSecret(server.app, COMMAND_LINE, { from: secret("a"), to: secret("b"), isLost: false });
  await server.running.stop();
  await server.start(storage, { SAYSO_SECRET: secret("c") });
}
