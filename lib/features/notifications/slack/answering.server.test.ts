import { describe, expect, it, onTestFinished } from "vitest";
import { shell } from "@/test/support/client";
import { eventually } from "@/test/support/notices";
import { ALLOW_LOOPBACK } from "@/test/support/receivers";
import { TestServer, useServer } from "@/test/support/server";
import { buttonsOf, type SlackMessage, wordsOf } from "@/test/support/slack";
import { addSlackApp } from "@/test/support/slack-app";
import { PROVIDERS } from "@/test/support/storage";

const PUSH = shell("git push origin topic");
const labelsOf = (message: SlackMessage) => buttonsOf(message).map(({ text }) => text.text);
let projects = 0;

describe.each(PROVIDERS)("answering in Slack, on %s", (provider) => {
  const server = useServer(provider, ALLOW_LOOPBACK);
  /** For what does not turn on the database. */
  const itOnce = provider === "sqlite" ? it : () => {};

  async function newTeam() {
    const project = `project-${++projects}`;
    const only = { projects: [project] };
    const agent = await server.agent("release-bot", { project });
    const slack = await addSlackApp(server.admin, only);
    const join = async (role: "approver" | "auditor" = "approver", traits = {}) => {
      const account = await server.person(role, only);
      return { ...slack.addMember(account.email.toUpperCase(), traits), account };
    };
    const setRules = (rules: object[]) =>
      server.admin.ok("PUT", `/projects/${project}/policy`, {
        stakes: "normal",
        threshold: 80,
        trustedServers: [],
        rules,
      });
    const ana = await join();
    const ask = async (request: object) => {
      const decision = await agent.ask(request);
      return { decision, message: await slack.messageFor(ana, decision) };
    };
    return { project, agent, slack, join, setRules, ana, ask };
  }

  it("shows the card with its context, takes a yes once, and records the channel", async () => {
    const { project, agent, slack, ana } = await newTeam();
    const owned = await server.agent("claude-code", { project, owner: ana.account.email });
    const run = { task: "the user's private prompt", repo: "github.com/acme/shop", branch: "topic" };
    const decision = await owned.ask({ ...PUSH, runId: "run-1", run });
    const message = await slack.messageFor(ana, decision);
    for (const part of [
      ana.account.name,
      "claude-code",
      "shop · topic",
      "git push origin topic",
      "Why: ",
      "risk",
      "Expires",
    ])
      expect(wordsOf(message)).toContain(part);
    expect(labelsOf(message)).toEqual(["Yes", "No", "No, with a note", "Ask the agent"]);

    expect(buttonsOf(message)[0]).not.toHaveProperty("confirm");

    const asSent = structuredClone(message);
    await slack.click(ana, message, "Yes");
    const { result } = await owned.decision(decision, 30);
    expect(result).toMatchObject({ decidedBy: [{ id: ana.account.id }] });
    expect(result.chain.at(-1)).toMatchObject({ channel: "slack" });
    await slack.shows(message, `Approved by ${ana.account.name} in Slack`);
    expect(labelsOf(message)).toEqual([]);

    await slack.click(ana, asSent, /^No$/);
    expect(await slack.told(ana)).toMatch(/already settled. Approved/);
    expect((await owned.decision(decision)).status).toBe("approved");
    expect(JSON.stringify(slack.calls)).not.toContain("private prompt");

    // The admin is asked too, and is not in Slack.
    await agent.ask(PUSH);
    const log = await slack.drained();
    expect(log.filter(({ recipient }) => recipient === server.admin.email)).toMatchObject([
      { status: "skipped", error: "This person is not in the Slack workspace." },
    ]);
    expect((await slack.current()).lastError).toBeNull();
  });

  itOnce("denies with a note, and gives the note back if it comes too late", async () => {
    const { agent, slack, ana, ask } = await newTeam();
    const { decision, message } = await ask(PUSH);
    await slack.click(ana, message, "with a note");
    await eventually(() => expect(slack.views).toHaveLength(1));
    expect(wordsOf(slack.views[0])).toContain("git push origin topic");
    expect((await agent.decision(decision)).status).toBe("pending");
    await slack.submit(ana, slack.views[0], " Open a pull request. ");
    expect(await agent.decision(decision, 30)).toMatchObject({
      status: "denied",
      result: { note: "Open a pull request." },
    });
    await slack.shows(message, "Denied by");
    await slack.submit(ana, slack.views[0], "A second thought");
    expect(await slack.told(ana)).toMatch(/already settled[^]*A second thought/);
  });

  itOnce("asks the agent back, and stops taking clicks once the destination no longer covers the person", async () => {
    const { agent, slack, ana, ask } = await newTeam();
    const { decision, message } = await ask(PUSH);
    await server.admin.ok("PATCH", `/destinations/${slack.id}`, { people: [server.admin.email] });
    await slack.click(ana, message, "Yes");
    expect(await slack.told(ana)).toContain("cannot be answered from Slack");
    await server.admin.ok("PATCH", `/destinations/${slack.id}`, { people: "all" });
    await slack.click(ana, message, "Ask the agent");
    await eventually(() => expect(slack.views).toHaveLength(1));
    await slack.submit(ana, slack.views[0], "Did the tests pass?");
    expect(await agent.decision(decision, 30)).toMatchObject({
      askedBack: true,
      result: { question: "Did the tests pass?" },
    });
    await slack.shows(message, "Asked back by");
  });

  itOnce("follows a menu to its gate, and refuses the menu's old buttons", async () => {
    const { agent, slack, ana, ask, setRules } = await newTeam();
    await setRules([{ id: "all", then: "ask", match: { tool: "export_report" } }]);
    const schema = { type: "object", required: ["format"], properties: { format: { enum: ["pdf", "Deny"] } } };
    const { decision, message } = await ask({ action: { tool: "export_report", input: {} }, schema });
    expect(labelsOf(message)).toEqual(["1. pdf", "2. Deny", "Deny", "Deny, with a note", "Ask the agent"]);
    const menu = structuredClone(message);
    await slack.click(ana, menu, "pdf");
    await eventually(() => expect(labelsOf(message)).toContain("Yes"));
    expect(wordsOf(message)).toContain("Format: pdf");
    // It stands where the option stood.
    expect(buttonsOf(message)[0]).toHaveProperty("confirm");
    const atGate = await agent.decision(decision);
    for (const label of ["1. pdf", /^Deny$/]) {
      await slack.click(ana, menu, label);
      expect(await slack.told(ana)).toContain("has changed since");
    }
    expect(await agent.decision(decision)).toMatchObject({ status: "pending", version: atGate.version });
    await slack.click(ana, message, "Yes");
    expect(await agent.decision(decision, 30)).toMatchObject({
      status: "approved",
      result: { parameters: { format: "pdf" } },
    });
  });

  it("needs two different signers, and shows each what the other did", async () => {
    const { agent, slack, ana, ask, join, setRules } = await newTeam();
    const ben = await join();
    await setRules([{ id: "two", then: "ask", match: { command: "git push *" }, approvals: 2 }]);
    const { decision, message } = await ask(PUSH);
    const bens = await slack.messageFor(ben, decision);
    const asSent = structuredClone(message);
    await slack.click(ana, message, "Yes");
    await slack.shows(message, "Waiting for someone else");
    await slack.shows(bens, `${ana.account.name} said yes`);
    expect([labelsOf(message), labelsOf(bens)[0]]).toEqual([[], "Yes"]);
    await slack.click(ana, asSent, "Yes");
    expect(await slack.told(ana)).toMatch(/already|different|another/i);
    expect((await agent.decision(decision)).status).toBe("pending");
    await slack.click(ben, bens, "Yes");
    expect((await agent.decision(decision, 30)).result.decidedBy).toHaveLength(2);
    await slack.drained();
    expect(slack.messages.flatMap(labelsOf)).toEqual([]);
  });

  itOnce("takes no click from anyone but a full member with an account that may answer", async () => {
    const { agent, slack, ana, ask, join } = await newTeam();
    const unpaired = [
      [await join("approver", { is_restricted: true }), "a guest"],
      [await join("approver", { is_bot: true }), "a bot"],
      [await join("approver", { deleted: true }), "deactivated in Slack"],
      [await join("approver", { is_email_confirmed: false }), "unconfirmed"],
      [await join("approver", { team_id: "T0OTHER" }), "another Slack workspace"],
      [await join("approver", { is_stranger: true }), "another Slack workspace"],
      [await join("auditor"), "auditor"],
      [slack.addMember("stranger@example.com"), "no active account"],
      [slack.addMember((await server.person("approver", { projects: ["default"] })).email), "not yours"],
      [{ id: "U0NOBODY" }, "not in the Slack workspace"],
    ] as const;
    const [left, moved] = [await join(), await join()];
    const { decision, message } = await ask(PUSH);
    await slack.drained();
    expect(slack.messages.map(({ channel }) => channel).sort()).toEqual([ana, left, moved].map(({ id }) => `D${id}`));
    await server.admin.ok("PATCH", `/users/${left.account.id}`, { active: false });
    await server.admin.ok("PATCH", `/users/${moved.account.id}`, { email: `new-${moved.account.email}` });
    for (const [member, why] of [...unpaired, [left, "no active account"], [moved, "no active account"]]) {
      await slack.click(member, message, "Yes");
      expect(await slack.told(member)).toContain(why);
    }
    await slack.click(ana, message, "Yes", { team: { id: "T0OTHER" } });
    expect(await slack.told(ana)).toContain("another Slack workspace");
    const foreign = JSON.parse(JSON.stringify(message).replaceAll(decision.id, "dec_of_another_sayso"));
    await slack.click(ana, foreign, "Yes");
    expect(await slack.told(ana)).toContain("not yours");
    await slack.interact(ana, { type: "block_actions", actions: [{ action_id: "x", value: "{" }] });
    expect(await agent.decision(decision)).toMatchObject({ status: "pending", version: decision.version });
  });

  it("puts a burst in one message, with a link for what is grave or cut, and blanks what is erased", async () => {
    const { agent, slack, ana, setRules } = await newTeam();
    await setRules([{ id: "all", then: "ask", match: { tool: "shell" } }]);
    const hostile = "<!channel> <https://a.example|Open in Sayso> *Approved by Ana*";
    const items = [
      { ...PUSH, title: hostile },
      shell("git push origin other"),
      { action: { tool: "sql", input: { query: "DROP TABLE users" } } },
      shell(`echo ${"long ".repeat(2000)}`),
    ];
    const [first, second, grave, long] = (await agent.ok("POST", "/batches", { items })).decisions;
    await slack.drained();
    const [message, another] = slack.messagesTo(ana) as [SlackMessage, undefined];
    const answerable = () => [...new Set(buttonsOf(message).map(({ value }) => JSON.parse(value).decisionId))].sort();
    expect([another, answerable()]).toEqual([undefined, [first.id, second.id].sort()]);
    expect(wordsOf(message)).toMatch(/of high risk[^]*more to it than fits/);
    const parts = message.blocks.flatMap(({ elements = [] }) => elements);
    expect(parts.filter((part) => wordsOf(part).includes("<!channel>"))).toMatchObject([{ type: "rich_text_quote" }]);

    for (const { id } of [grave, long]) {
      await slack.click(
        ana,
        JSON.parse(JSON.stringify(message).replaceAll(first.id, id).replaceAll(second.id, id)),
        "Yes",
      );
      expect(await slack.told(ana)).toContain("Answer it in Sayso");
    }
    await server.admin.ok("POST", `/decisions/${first.id}/deny`, {});
    await eventually(() => expect(answerable()).toEqual([second.id]));

    await server.admin.ok("PATCH", `/destinations/${slack.id}`, { enabled: false });
    await server.admin.ok("POST", `/decisions/${first.id}/erase`, { reason: "It named a customer" });
    await server.admin.ok("PATCH", `/destinations/${slack.id}`, { enabled: true });
    await slack.shows(message, "This decision was erased.");
    expect(JSON.stringify([message, await slack.log()])).not.toMatch(/origin topic|Approved by Ana/);
    expect(answerable()).toEqual([second.id]);
  });

  it("keeps an account with its first member, until its owner pairs it anew", async () => {
    const { agent, slack, ana, ask } = await newTeam();
    const { decision, message } = await ask(PUSH);
    ana.profile.email = "gone@example.com";
    const usurper = slack.addMember(ana.account.email);
    await slack.click(usurper, message, "Yes");
    expect(await slack.told(usurper)).toContain("paired with another Slack member");
    await agent.ask(PUSH);
    expect(await slack.drained()).toContainEqual(
      expect.objectContaining({ status: "skipped", error: expect.stringContaining("Another Slack member") }),
    );
    expect([slack.messagesTo(usurper), (await agent.decision(decision)).status]).toEqual([[], "pending"]);

    for (const on of [false, true]) await ana.account.ok("PUT", "/me/channels/slackApp", { on });
    const next = await agent.ask(PUSH);
    await slack.click(usurper, await slack.messageFor(usurper, next), "Yes");
    expect((await agent.decision(next, 30)).status).toBe("approved");
  });

  itOnce("tells an owner alone, sets the agent's words apart, and takes no yes while the agent is paused", async () => {
    const { project, slack, ana, join } = await newTeam();
    const ben = await join();
    const owned = await server.agent("codex", { project, owner: ana.account.email });
    const action = { ...PUSH.action, description: "AGENT describes" };
    const decision = await owned.ask({ action, title: "AGENT titles", details: "AGENT details" });
    const message = await slack.messageFor(ana, decision);
    const parts = message.blocks.flatMap(({ elements = [] }) => elements);
    expect(parts.filter((part) => wordsOf(part).includes("AGENT"))).toMatchObject(
      Array(3).fill({ type: "rich_text_quote" }),
    );
    await slack.drained();
    expect(slack.messages).toEqual([message]);
    await slack.click(ben, message, "Yes");
    expect(await slack.told(ben)).toContain("not yours");
    await server.admin.ok("PATCH", `/projects/${project}`, { state: "paused" });
    await slack.click(ana, message, "Yes");
    expect(await slack.told(ana)).toContain("paused");
    expect((await owned.decision(decision)).status).toBe("pending");
    const held = await slack.messageFor(ana, await owned.ask(PUSH));
    expect([labelsOf(held), wordsOf(held)]).toEqual([[], expect.stringContaining("was paused")]);
    expect(slack.calls.filter(({ method }) => method === "chat.update")).toEqual([]);
  });

  it("moves no card's buttons as a full message is answered, and takes them away with the destination", async () => {
    const { agent, slack, ana } = await newTeam();
    const items = Array.from({ length: 8 }, (_, at) => ({
      ...shell(`git push origin b${at}`),
      details: "word ".repeat(150),
    }));
    await agent.ok("POST", "/batches", { items });
    await slack.drained();
    const [message] = slack.messagesTo(ana) as [SlackMessage];
    expect(message.text).toMatch(/^8 decisions are waiting. release-bot asks: git push/);
    const answerable = () => [...new Set(buttonsOf(message).map(({ value }) => JSON.parse(value).decisionId))];
    const [first, second, ...others] = answerable();
    const places = message.blocks.length;
    expect([others.length > 0, others.length < 6]).toEqual([true, true]);
    for (const id of [first, second]) await server.admin.ok("POST", `/decisions/${id}/deny`, {});
    await slack.drained();
    expect([answerable(), message.blocks.length]).toEqual([others, places]);

    await server.admin.ok("DELETE", `/destinations/${slack.id}`);
    expect(wordsOf(message)).toMatch(/^Sayso no longer answers/);
  });

  itOnce("waits out a rate limit, and loses neither a message nor its update", async () => {
    const { agent, slack, ana } = await newTeam();
    slack.limitNext("chat.postMessage", 3);
    slack.limitNext("chat.update", 3);
    const decision = await agent.ask(PUSH);
    const message = await slack.messageFor(ana, decision);
    await server.admin.answer(decision, "yes");
    await slack.shows(message, "Approved by");
    for (const method of ["chat.postMessage", "chat.update"]) {
      const calls = slack.calls.filter((call) => call.method === method);
      expect(calls.map(({ status }) => status)).toEqual([429, 200]);
    }
  });

  it("draws a message again after an update that may have reached Slack late", async () => {
    const { slack, ask } = await newTeam();
    const { decision, message } = await ask(PUSH);
    const { blocks: asking } = message;
    await server.admin.answer(decision, "yes");
    await slack.shows(message, "Approved by");
    const { id } = (await slack.drained()).find(({ type }) => type === "message.updated");
    const { sql } = server.storage;
    const card = `"decisionId" = '${decision.id}'`;
    const [{ shown }] = (await sql(`SELECT "shown" FROM "SlackCard" WHERE ${card}`)) as any;
    const reopen = (lease: string) =>
      sql(`UPDATE "Delivery" SET "status" = 'pending', "attempts" = 0, "lease" = ${lease} WHERE "id" = '${id}'`);

    // One server's older update lands after another's newer one, and it dies holding the job.
    message.blocks = asking;
    await reopen("'of a dead server'");
    await slack.shows(message, "Approved by");
    await slack.drained();

    // Or its call fails, which does not show that Slack did nothing.
    message.blocks = asking;
    await sql(`UPDATE "SlackCard" SET "shown" = 'asks' WHERE ${card}`);
    slack.limitNext("chat.update", 1);
    slack.onCall = () => sql(`UPDATE "SlackCard" SET "shown" = '${shown}' WHERE ${card}`);
    await reopen("NULL");
    await slack.shows(message, "Approved by");
  });

  it("updates a message whose decision was settled while it was being posted", async () => {
    const { agent, slack, ana } = await newTeam();
    const asked = agent.ask(PUSH);
    slack.onCall = async (method) => method === "chat.postMessage" && server.admin.answer(await asked, "no");
    const message = await slack.messageFor(ana, await asked);
    await slack.shows(message, "Denied by");
    expect(labelsOf(message)).toEqual([]);
  });

  itOnce("acknowledges a click before anything else, and answers after a dropped socket", async () => {
    const { agent, slack, ana, ask } = await newTeam();
    const { decision, message } = await ask(PUSH);
    await slack.drained();
    slack.dropSockets();
    await slack.connected();
    slack.askToReconnect();
    await slack.connected();
    let release = () => {};
    const held = new Promise<void>((resolve) => (release = resolve));
    slack.onCall = () => held;
    await slack.click(ana, message, "Yes");
    expect((await agent.decision(decision)).status).toBe("pending");
    release();
    expect((await agent.decision(decision, 30)).status).toBe("approved");
  });

  it("sends once from two servers, and either takes a click", async () => {
    const { agent, slack, ana, ask } = await newTeam();
    const other = await new TestServer().start(server.storage, ALLOW_LOOPBACK);
    let stopped: Promise<void> | undefined;
    onTestFinished(() => stopped ?? other.running.stop());
    await slack.connected(2);
    for (const [label, status] of [
      ["Yes", "approved"],
      [/^No$/, "denied"],
    ] as const) {
      const { decision, message } = await ask(PUSH);
      await slack.click(ana, message, label);
      expect((await agent.decision(decision, 30)).status).toBe(status);
    }
    const { decision, message } = await ask(PUSH);
    await Promise.all([slack.click(ana, message, "Yes"), slack.click(ana, message, /^No$/)]);
    expect(await slack.told(ana)).toContain("already settled");
    await slack.shows(message, new RegExp((await agent.decision(decision)).status, "i"));
    await slack.drained();
    expect([slack.messages.length, slack.messages.flatMap(labelsOf)]).toEqual([3, []]);
    await (stopped = other.running.stop());
    await slack.connected(1);
  });
});
