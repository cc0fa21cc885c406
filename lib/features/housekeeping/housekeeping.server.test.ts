import { afterEach, describe, expect, it } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { exportedEvents, saveIn, toJsonLines } from "@/test/support/audit-files";
import { PASSWORD, shell } from "@/test/support/client";
import { addHttpDestination, eventually } from "@/test/support/notices";
import { runCli } from "@/test/support/process";
import { ALLOW_LOOPBACK } from "@/test/support/receivers";
import { anotherServer, via } from "@/test/support/runs";
import { useServer } from "@/test/support/server";
import { PROVIDERS } from "@/test/support/storage";

const PUSH = shell("git push origin main");

describe.each(PROVIDERS)("housekeeping, on %s", (provider) => {
  const server = useServer(provider, ALLOW_LOOPBACK);
  const patch = (path: string, body: object, by = server.admin) => by.send("PATCH", path, body);
  const get = (path: string, by = server.admin) => by.ok("GET", path);
  const setRules = (project: string, ...rules: object[]) =>
    server.admin.ok("PUT", `/projects/${project}/policy`, { rules });

  afterEach(async () => expect(await get("/audit/verify")).toMatchObject({ ok: true }));

  it("has everything follow a project's new name, and lets nothing take the old one", async () => {
    const agent = await server.agent("bot", { project: "shop" });
    const [limited, outsider] = [
      await server.person("approver", { projects: ["shop"] }),
      await server.person("auditor", { projects: ["default"] }),
    ];
    await setRules("shop", { id: "no-rm", then: "deny", match: { command: "rm *" } });
    await server.admin.ok("PUT", "/projects/shop/retention", { routineDays: 30 });
    await server.admin.ok("PUT", "/projects/shop/escalation", { remindAfterSeconds: 600 });
    await agent.ok("PUT", "/skills/own", { schema: {} });
    await limited.answer(await agent.ask(shell("quux launch")), "yes", { remember: true });
    const hook = await addHttpDestination(server.admin, "webhook", { projects: ["shop"] });
    const waiting = await agent.ask({ ...PUSH, runId: "r1", metadata: { project: "shop" } });
    await get("/decisions?status=pending&view=summary", limited);

    expect((await patch("/projects/shop", { name: " Store " })).body).toMatchObject({
      name: "store",
      formerNames: ["shop"],
    });

    // prettier-ignore
    for (const path of [
      "/users", "/agents", "/keys", "/retention", "/escalations", "/destinations", "/skills?show=all", "/grants?project=store",
      "/runs?project=store", "/decisions?project=store&view=summary", "/dashboard?project=store", "/dashboard?project=shop",
    ]) {
      const { text } = await server.admin.get(path);
      expect([path, /"store"/.test(text), /"shop"|runs\/shop/.test(text)]).toEqual([path, true, false]);
    }
    expect((await get("/me", limited)).projects).toEqual(["store"]);
    expect(await limited.decision(waiting)).toMatchObject({ project: "store", metadata: { project: "shop" } });
    expect((await get("/projects/store/retention")).routineDays).toBe(30);
    expect(await agent.ask(shell("rm notes.txt"))).toMatchObject({ project: "store", status: "denied" });
    expect((await agent.ask(shell("quux launch"))).status).toBe("approved");
    await limited.answer(waiting, "yes");
    await eventually(() => expect(JSON.parse(hook.requests.at(-1)!.text).data.project).toBe("store"));
    expect((await server.admin.get("/audit/export?format=csv&project=store")).text).toContain('"store","bot"');
    expect((await outsider.get("/dashboard?project=shop")).text).not.toContain("store");

    await server.agent("bot", { project: "other" });
    for (const name of ["shop", "store", "default"])
      expect((await patch("/projects/other", { name })).status).toBe(409);
    for (const project of ["shop", "store"]) expect((await server.agent("bot", { project })).id).toBe(agent.id);
    expect((await patch("/projects/store", { name: "shop" })).body).toMatchObject({
      name: "shop",
      formerNames: ["store"],
    });
  });

  it("finds a run's scopes by any name that its agent has had", async () => {
    const agent = await server.agent("scoped-before");
    await server.admin.answer(await agent.ask({ ...shell("quux launch"), runId: "r1" }), "yes", { remember: "run" });
    await patch(`/agents/${agent.id}`, { name: "scoped-after" });
    for (const name of ["scoped-before", "scoped-after"])
      expect((await get(`/grants?agent=${name}`)).items, name).toMatchObject([{ agent: "scoped-after" }]);
  });

  it("keeps a renamed agent under its rules, and gives it no new ones unasked", async () => {
    const owner = await server.person("approver");
    const agent = await server.agent("intern", { project: "named", owner: owner.email });
    const path = `/agents/${agent.id}`;
    await setRules(
      "named",
      { id: "no-rm", then: "deny", match: { agent: "int*", command: "rm *" } },
      { id: "by-name", then: "allow", match: { agent: "intern", command: "quux *" } },
      { id: "by-pattern", then: "allow", match: { agent: "int*", command: "frob *" } },
      { id: "seniors", then: "allow", match: { agent: "senior-*", command: "zork *" } },
      { id: "zebras", then: "deny", match: { agent: "zebra", command: "git push *" } },
    );
    await agent.ask({ ...shell("ls"), runId: "long" });
    const waiting = await agent.ask(PUSH);

    expect((await patch(path, { name: "senior-1", gainRules: true }, owner)).body.detail).toMatch(
      /seniors.*ask an admin/,
    );
    expect((await patch(path, { name: "senior-1" })).body.errors).toMatchObject([{ path: "gainRules" }]);
    expect((await patch(path, { name: "mine" }, await server.person("approver"))).status).toBe(404);
    expect((await patch(path, { trusted: true }, owner)).status).toBe(403);
    expect((await patch(path, { name: "zebra" }, owner)).status).toBe(200);

    expect(await agent.decision(waiting)).toMatchObject({ agent: "zebra", status: "denied" });
    const statuses = [];
    for (const command of ["rm a", "quux a", "frob a", "zork a"])
      statuses.push((await agent.ask({ ...shell(command), runId: "long" })).status);
    expect(statuses).toEqual(["denied", "approved", "pending", "pending"]);
    await patch(path, { name: "alpha" }, owner);
    await agent.ask({ ...shell("ls"), runId: "long" });
    for (const name of ["intern", "alpha"]) {
      expect((await get(`/decisions?agent=${name}`)).items.map(({ agent }) => agent)).toEqual(Array(7).fill("alpha"));
      expect((await get(`/runs?agent=${name}`)).items).toMatchObject([{ agent: "alpha", counts: { calls: 6 } }]);
    }
    expect((await get("/dashboard?project=named")).agents).toMatchObject([{ agent: "alpha", total: { count: 7 } }]);

    const second = await server.agent("second", { project: "named", owner: owner.email });
    expect((await patch(`/agents/${second.id}`, { name: "intern" })).status).toBe(409);
    const again = { agent: "intern", project: "named", owner: owner.email };
    expect((await owner.post("/keys", { ...again, isNew: true })).body.detail).toMatch(/former name of alpha/);
    expect((await owner.ok("POST", "/keys", again)).owner).toMatchObject({ id: agent.id, name: "alpha" });
    await patch(path, { name: "senior-1", gainRules: true });
    expect((await agent.ask(shell("zork a"))).status).toBe("approved");
  });

  it.each(["agent", "project"])("lets nothing of a paused %s through until it is resumed", async (subject) => {
    const agent = await server.agent("bot", { project: `paused-${subject}` });
    const path = subject === "agent" ? `/agents/${agent.id}` : `/projects/paused-${subject}`;
    const approved = await server.admin.answer(await agent.ask(PUSH), "yes");
    const [waiting, question] = [
      await agent.ask(shell("git push origin next")),
      await agent.ask({ title: "Which?", questions: [{ id: "colour", title: "Colour?", options: ["red", "blue"] }] }),
    ];
    const claim = () => agent.post(`/decisions/${approved.id}/claim`, PUSH);
    await patch(path, { state: "paused" });

    const reason = `${server.admin.name} paused this ${subject}`;
    const held = await agent.ask(shell("ls"));
    expect(held).toMatchObject({
      status: "pending",
      verdict: { rule: `${subject}-paused`, message: expect.stringContaining(reason) },
    });
    expect((await claim()).body.detail).toContain(reason);
    expect((await agent.decision(approved)).status).not.toBe("approved");
    for (const card of [held, waiting]) await expect(server.admin.answer(card, "yes")).rejects.toThrow(reason);
    expect((await server.admin.answer(question, "1")).status).toBe("pending");
    expect((await (await server.agent()).ask(shell("ls"))).status).toBe("approved");

    await patch(path, { state: "active" });
    for (const card of [held, question]) expect((await agent.decision(card)).status).toBe("approved");
    expect((await server.admin.answer(waiting, "yes")).status).toBe("approved");
    expect((await claim()).status).toBe(200);
  });

  it.each(["agent", "project"])("holds a paused %s on another server at once", async (subject) => {
    const project = `shared-${subject}`;
    const agent = await server.agent("bot", { project });
    const path = subject === "agent" ? `/agents/${agent.id}` : `/projects/${project}`;
    const other = await anotherServer(server);
    const [agentThere, adminThere] = [via(other, agent), via(other, server.admin)];
    // Only the first request after a pause finds the other server unaware, so each kind has a pause of its own.
    for (const first of ["ask", "claim", "answer"]) {
      const approved = await adminThere.answer(await agentThere.ask(PUSH), "yes");
      const waiting = await agentThere.ask(shell("git push origin next"));
      await patch(path, { state: "paused" });
      if (first === "ask") expect((await agentThere.ask(shell("ls"))).status).toBe("pending");
      if (first === "claim")
        expect((await agentThere.post(`/decisions/${approved.id}/claim`, PUSH)).body.detail).toMatch(/paused/);
      if (first === "answer") await expect(adminThere.answer(waiting, "yes")).rejects.toThrow(/paused/);
      await patch(path, { state: "active" }, adminThere);
      await adminThere.answer(waiting, "yes");
    }
  });

  it("finishes a resume and a retirement that a server recorded just before it stopped", async () => {
    const project = "crashed";
    const [resumed, retired] = [await server.agent("back", { project }), await server.agent("gone", { project })];
    await patch(`/agents/${resumed.id}`, { state: "paused" });
    const [held, waiting] = [await resumed.ask(shell("ls")), await retired.ask(PUSH)];
    // An answer that beats the sweep ends its card as denied, so the sweep has a card of its own.
    const answered = await retired.ask(shell("git push origin next"));
    expect([held.status, waiting.status]).toEqual(["pending", "pending"]);
    await server.app.store.write(async (commit) => {
      commit.record({ type: "agent.resumed", by: COMMAND_LINE, data: { agentId: resumed.id, project, name: "back" } });
      commit.record({ type: "agent.retired", by: COMMAND_LINE, data: { agentId: retired.id, project, name: "gone" } });
    });
    await expect(server.admin.answer(answered, "yes")).rejects.toThrow();
    expect(["denied", "cancelled"]).toContain((await server.admin.decision(answered)).status);
    await eventually(async () => {
      expect((await server.admin.decision(held)).status).toBe("approved");
      expect((await server.admin.decision(waiting)).status).toBe("cancelled");
    });
  });

  it("lets an owner lift their own pause, and not an admin's", async () => {
    const owner = await server.person("approver");
    const path = `/agents/${(await server.agent("mine", { owner: owner.email })).id}`;
    for (const state of ["paused", "active", "paused"])
      expect((await patch(path, { state }, owner)).body.state).toBe(state);
    await patch(path, { state: "paused" });
    for (const state of ["active", "retired"]) expect((await patch(path, { state }, owner)).status).toBe(403);
  });

  it.each(["agent", "project"])("ends a retired %s's keys and cards, and keeps its history", async (subject) => {
    const project = `retired-${subject}`;
    const agent = await server.agent("leaver", { project });
    const path = subject === "agent" ? `/agents/${agent.id}` : `/projects/${project}`;
    const approved = await server.admin.answer(await agent.ask(PUSH), "yes");
    const waiting = await agent.ask(shell("git push origin next"));
    await patch(path, { state: "retired" });

    expect((await agent.get("/me")).status).toBe(401);
    expect((await server.admin.decision(waiting)).status).toBe("cancelled");
    expect((await server.admin.post("/keys", { agent: "leaver", project })).body.detail).toMatch(/is retired/);
    const listed = async (query: string) =>
      (await get(`/projects${query}`)).items.find(({ name }) => name === project)?.agents ?? [];
    expect([await listed(""), await listed("?show=all")]).toEqual([[], ["leaver"]]);
    expect((await get(`/decisions?project=${project}`)).items).toHaveLength(2);

    await patch(path, { state: "active" });
    expect((await agent.get("/me")).status).toBe(401);
    const back = await server.agent("leaver", { project });
    expect((await back.post(`/decisions/${approved.id}/claim`, PUSH)).body.code).toBe("not_approved");
  });

  it("has all that names a person follow their new email, and leaves the old one nothing", async () => {
    const [mover, other, owner] = [
      await server.person("approver", { name: "Mover" }),
      await server.person("approver"),
      await server.person("approver"),
    ];
    const agent = await server.agent("bot", { project: "mail", owner: owner.email });
    const rule = {
      id: "pushes",
      then: "ask",
      match: { command: "git push *" },
      approvers: [mover.email, other.email],
      approvals: 2,
    };
    await setRules("mail", rule);
    await server.admin.ok("PUT", "/projects/mail/escalation", { escalateAfterSeconds: 600, backups: [mover.email] });
    const chat = await addHttpDestination(server.admin, "slack", { people: [mover.email], enabled: false });
    const link = await server.admin.ok("POST", `/users/${mover.id}/reset-link`);
    const settled = await mover.answer(await agent.ask(shell("git push origin old")), "no");
    const halfSigned = await other.answer(await agent.ask(PUSH), "yes");

    expect((await patch(`/users/${mover.id}`, { email: other.email.toUpperCase() })).status).toBe(409);
    const email = "moved@example.com";
    expect((await patch(`/users/${mover.id}`, { email: " Moved@Example.com" })).body.email).toBe(email);
    await patch(`/users/${owner.id}`, { email: "new-owner@example.com" });
    const heir = await server.person("approver", { name: "Mover" });
    expect(heir.email).toBe(mover.email);

    expect(await get("/projects/mail/policy")).toMatchObject({
      version: 2,
      rules: [{ approvers: [email, other.email] }],
    });
    expect((await get("/escalations")).items.find(({ project }) => project === "mail").backups).toEqual([email]);
    expect((await chat.current()).people).toEqual([email]);
    expect((await server.anonymous.ok("POST", "/links/inspect", { token: link.url.split("#")[1] })).email).toBe(email);
    expect((await server.anonymous.post("/sign-in", { email, password: PASSWORD })).status).toBe(200);
    expect((await get("/decisions?project=mail", heir)).items).toEqual([]);
    expect((await get("/decisions?project=mail", mover)).items).toHaveLength(2);
    expect((await heir.get(`/decisions/${settled.id}`)).status).toBe(404);
    expect(await mover.answer(halfSigned, "yes")).toMatchObject({
      status: "approved",
      owner: { email: "new-owner@example.com" },
    });
    await agent.ok("POST", `/decisions/${halfSigned.id}/claim`, PUSH);
  });

  it("keeps the organisation's rules on a renamed project, and on a person with a new email", async () => {
    const agent = await server.agent("ci", { project: "prod-eu" });
    const [asker, lead] = [await server.person("approver", { name: "Asker" }), await server.person("approver")];
    await server.admin.ok("PUT", "/groups/leads", { members: [lead.email] });
    const rules = [
      { id: "no-rm", then: "deny", match: { project: "prod-*", command: "rm *" } },
      { id: "no-mv", then: "deny", match: { project: "live-*", command: "mv *" } },
      { id: "play", then: "allow", match: { project: "sandbox", command: "quux *" } },
      {
        id: "four-eyes",
        then: "ask",
        match: { command: "git push *" },
        approvers: [asker.email, "group:leads"],
        notRequester: true,
      },
    ];
    await server.admin.ok("PUT", "/policy", { rules });
    expect((await patch("/projects/prod-eu", { name: "sandbox" })).body.detail).toMatch(/the rule play/);
    await patch("/projects/prod-eu", { name: "live-eu" });
    for (const command of ["rm a", "mv a b"]) expect((await agent.ask(shell(command))).status).toBe("denied");

    const waiting = await agent.ask({ ...PUSH, requester: asker.email });
    await patch(`/users/${asker.id}`, { email: "asker-2@example.com" });
    await patch(`/users/${lead.id}`, { email: "lead-2@example.com" });
    const heir = await server.person("approver", { name: "Asker" });
    expect((await get("/policy")).rules[3].approvers).toEqual(["asker-2@example.com", "group:leads"]);
    for (const person of [asker, heir]) await expect(person.answer(waiting, "yes")).rejects.toThrow(/403/);
    expect((await lead.answer(waiting, "yes")).status).toBe("approved");
  });

  it("lets no approver gain a rule or escape a pause by making a new agent", async () => {
    const approver = await server.person("approver");
    await server.agent("payer", { project: "till" });
    await setRules(
      "till",
      { id: "pays", then: "allow", match: { agent: "payer", tool: "refund" }, waives: ["money"] },
      { id: "codes", then: "allow", match: { agent: "codex", command: "quux *" } },
      { id: "anyone", then: "allow", match: { agent: "*", command: "frob *" } },
    );
    const make = (agent: string) => approver.post("/keys", { agent, owner: approver.email, project: "till" });
    expect(await make("payer")).toMatchObject({ status: 403, text: expect.stringContaining("the rule pays") });
    expect((await make("codex")).status).toBe(201);
    const { owner: agent } = (await make("scribe")).body;

    await patch(`/agents/${agent.id}`, { state: "paused" });
    expect(await make("scribe-2")).toMatchObject({ status: 403, text: expect.stringContaining("has paused") });
    await patch(`/agents/${agent.id}`, { state: "active" });
    expect((await make("scribe-2")).status).toBe(201);
  });

  it("leaves a record that replays offline", async () => {
    const file = saveIn(server.storage.env.SAYSO_DATA_DIR!, toJsonLines(await exportedEvents(server.admin)));
    expect(await runCli(["audit", "replay", file], {})).toMatchObject({ code: 0, stderr: "" });
  });
});
