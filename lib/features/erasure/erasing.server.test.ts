import { describe, expect, it } from "vitest";
import { create } from "@/lib/core/decision/create";
import { exportJsonLines, stretchAfter } from "@/lib/features/audit/export-record";
import { gatherForCreate } from "@/lib/features/decisions/create-decision";
import { commitChange } from "@/lib/features/decisions/commit";
import { WriteConflict } from "@/lib/record/errors";
import { exportedEvents, saveIn, toJsonLines } from "@/test/support/audit-files";
import { bytesLiteral, editData } from "@/test/support/chain";
import { shell } from "@/test/support/client";
import { runCli } from "@/test/support/process";
import { useServer } from "@/test/support/server";
import { PROVIDERS } from "@/test/support/storage";
import { eventsHolding } from "@/test/support/traces";

const reason = "Asked for by the customer";
const FREE_TEXT = { type: "object", required: ["to"], properties: { to: { type: "string" } } };

describe.each(PROVIDERS)("erasing, on %s", (provider) => {
  const server = useServer(provider);
  const erase = ({ id }: { id: string }, why = reason) =>
    server.admin.ok("POST", `/decisions/${id}/erase`, { reason: why });
  const preview = (selection: object) => server.admin.ok("POST", "/audit/erase/preview", selection);
  const areErased = (...all: { id: string }[]) =>
    Promise.all(all.map(async (one) => (await server.admin.decision(one)).erased));
  const audit = (command: string, events: object[], ...flags: string[]) =>
    runCli(["audit", command, saveIn(server.storage.dataDir, toJsonLines(events)), ...flags], {});

  async function approve(decision: any, answers?: object): Promise<any> {
    const next = answers ? await server.admin.answer(decision, answers) : decision;
    return next.status === "pending" ? server.admin.answer(next, "yes") : next;
  }

  it("keeps who decided what kind of thing, its place in its run, and the dashboard's figures", async () => {
    const agent = await server.agent("keeper", { project: "keep" });
    const request = { ...shell("./publish.sh"), runId: "release" };
    const approved = await approve(await agent.ask(request));
    const twin = await approve(await agent.ask(request));
    await agent.ok("POST", `/decisions/${approved.id}/outcome`, { status: "failed", detail: "No room" });
    const dashboard = async () => ({ ...(await server.admin.ok("GET", "/dashboard?project=keep")), waiting: null });
    const { repeats, ...figures } = await dashboard();

    expect(await erase(approved)).toMatchObject({
      erased: true,
      erasure: { by: server.admin.name, reason, afterDays: null },
      status: "approved",
      title: "Erased call to shell",
      agent: "keeper",
      createdAt: approved.createdAt,
      action: null,
      runId: null,
      verdict: { effects: approved.verdict.effects, risk: approved.verdict.risk, findings: [] },
      result: { decidedBy: approved.result.decidedBy, decidedAt: approved.result.decidedAt, parameters: null },
      outcome: { status: "failed" },
    });
    const run = await server.admin.ok("GET", "/runs/release/replay?project=keep");
    expect(run).toMatchObject({ verified: true, recomputed: { same: true } });
    const [step, ...more] = run.steps.filter(({ state }: any) => state.id === approved.id);
    expect([step.summary, more]).toEqual([`Erased its content: ${reason}`, []]);
    expect(step.event.data.answers).toMatchObject([{ personId: server.admin.id, said: "yes" }]);
    expect(await server.admin.decision(twin)).toEqual(twin);

    await erase(twin);
    expect(repeats).toHaveLength(1);
    expect(await dashboard()).toEqual({ ...figures, repeats: [] });
    expect((await server.admin.ok("POST", "/projects/keep/policy/backtest", { stakes: "important" })).examined).toBe(0);
  });

  it("is for admins, needs a reason and a settled decision, and happens once", async () => {
    const agent = await server.agent();
    const [waiting, routine] = [await agent.ask({ title: "Wait" }), await agent.ask(shell("git status"))];
    const path = `/decisions/${routine.id}/erase`;
    for (const other of [agent, await server.person("approver"), await server.person("auditor")])
      expect((await other.post(path, { reason })).status).toBe(403);
    expect((await server.admin.post(path, { reason: " " })).status).toBe(422);
    expect((await server.admin.post("/decisions/dec_none/erase", { reason })).status).toBe(404);
    expect((await server.admin.post("/audit/erase", { ids: [routine.id, "dec_none"], reason })).status).toBe(404);
    expect((await server.admin.post(`/decisions/${waiting.id}/erase`, { reason })).status).toBe(409);
    expect(await areErased(waiting, routine)).toEqual([false, false]);

    await Promise.all([erase(routine), erase(routine)]);
    expect((await erase(routine, "Again")).erasure.reason).toBe(reason);
    const types = (await exportedEvents(server.admin)).filter((event) => event.decisionId === routine.id);
    expect(types.map(({ type }) => type)).toEqual(["decision.created", "decision.approved", "decision.erased"]);
  });

  it("leaves no yes that can be used", async () => {
    const agent = await server.agent();
    const request = shell("./publish.sh");
    const create = (key: string) => agent.post("/decisions", request, { "idempotency-key": key });
    const claim = ({ id }: any) => agent.post(`/decisions/${id}/claim`, request, { "idempotency-key": "claim" });
    const [used, unused] = [await approve((await create("a")).body), await approve((await create("b")).body)];
    const withValues = await approve(await agent.ask({ schema: FREE_TEXT }), { to: "Ada" });
    const batch = () => agent.post("/batches", { items: [shell("ls a"), shell("ls b")] }, { "idempotency-key": "c" });
    const second = (await batch()).body.decisions[1];
    expect((await claim(used)).status).toBe(200);
    await server.admin.ok("POST", "/audit/erase", {
      ids: [used, unused, withValues, second].map(({ id }) => id),
      reason,
    });

    expect((await claim(used)).body.code).toBe("already_claimed");
    expect((await claim(unused)).body.code).toBe("not_approved");
    expect([(await create("b")).body.code, (await batch()).body.code]).toEqual(["conflict", "conflict"]);
    expect((await agent.post(`/decisions/${used.id}/outcome`, { status: "failed", detail: "More" })).status).toBe(409);
    expect((await agent.decision(withValues)).status).toBe("cancelled");
    expect((await server.admin.decision(withValues)).status).toBe("approved");
    expect((await agent.ok("GET", "/decisions")).items).toHaveLength(5);
  });

  it("takes a denial's note out of the requests that it silenced, and out of the next", async () => {
    const agent = await server.agent();
    const ask = () => agent.ask({ ...shell("./wipe.sh"), runId: "r" });
    const deny = async (note: string) => server.admin.ok("POST", `/decisions/${(await ask()).id}/deny`, { note });
    const [first, second] = [await deny("Not now"), await deny("Ask quokka first")];
    const silenced = await ask();
    expect(silenced.result.note).toBe("Ask quokka first");

    await erase(second);
    expect(await areErased(first, second, silenced)).toEqual([false, true, true]);
    expect((await ask()).status).toBe("pending");
    expect(await eventsHolding(server.storage, "quokka")).toEqual([]);
  });

  it("follows someone's own words through a run and a batch, and leaves a pick from a menu alone", async () => {
    const agent = await server.agent();
    const to = { anyOf: [{ enum: ["ops", "sales"] }, { type: "string" }] };
    await server.admin.ok("PUT", "/skills/page", { effects: ["read"], schema: { ...FREE_TEXT, properties: { to } } });
    const inRun = (runId?: string) => agent.ask({ skill: "page", runId });
    const typed = await approve(await inRun("typed"), { to: "numbat" });
    const [carried, elsewhere] = [await inRun("typed"), await inRun()];
    const picked = await approve(await inRun("picked"), { to: "ops" });
    const repicked = await inRun("picked");
    const { decisions } = await agent.ok("POST", "/batches", { shared: { schema: FREE_TEXT }, items: [{}, {}] });
    await approve(decisions[0], { to: "wombat" });
    await approve(await server.admin.decision(decisions[1]));
    expect(JSON.stringify(carried)).toContain("numbat");

    const ids = [typed.id, picked.id, decisions[1].id];
    const { copies } = await preview({ ids });
    expect(copies.examples.map(({ id }: any) => id).sort()).toEqual([carried.id, decisions[0].id].sort());
    expect(await server.admin.ok("POST", "/audit/erase", { ids, reason })).toMatchObject({ erased: 5 });
    expect(await areErased(elsewhere, repicked)).toEqual([false, false]);
    expect((await inRun("typed")).status).toBe("pending");
    for (const word of ["numbat", "wombat"]) expect(await eventsHolding(server.storage, word)).toEqual([]);
  });

  it("follows a carried value onto a gate, although it was changed there", async () => {
    const agent = await server.agent();
    const request = { schema: FREE_TEXT, effects: ["production"], runId: "changed" };
    const first = await approve(await server.admin.answer(await agent.ask(request), { to: "dunnart" }));
    const gate = await agent.ask(request);
    const asking = await server.admin.ok("POST", `/decisions/${gate.id}/answer`, { version: 1, change: "to" });
    expect(asking.stage.questions[0].suggestion).toBe("dunnart");
    await approve(await server.admin.answer(asking, { to: "ops" }));

    await erase(first);
    expect(await eventsHolding(server.storage, "dunnart")).toEqual([]);
  });

  it("follows an answer into a retry, although it was taken back afterwards", async () => {
    const agent = await server.agent();
    const request = { schema: FREE_TEXT, effects: ["production"] };
    const first = await server.admin.answer(await agent.ask(request), { to: "potoroo" });
    const retry = await agent.ask({ ...request, retryOf: first.id });
    expect(JSON.stringify(retry)).toContain("potoroo");
    await server.admin.ok("POST", `/decisions/${first.id}/back`, { version: first.version });
    await server.admin.ok("POST", `/decisions/${first.id}/deny`, {});

    await erase(first);
    expect(await areErased(first, retry)).toEqual([true, true]);
    expect(await eventsHolding(server.storage, "potoroo")).toEqual([]);
  });

  it("refuses to commit a request that read a decision just before its erasure", async () => {
    const agent = await server.agent();
    const failed = await agent.ask(shell("ls"));
    await agent.ok("POST", `/decisions/${failed.id}/outcome`, { status: "failed", detail: "No bilby" });
    const asker = { kind: "agent", id: agent.id, name: agent.name, credential: agent.keyId } as const;
    const retry = { title: "Again", retryOf: failed.id };
    const draft = create(await gatherForCreate(server.app, { ...asker, project: "default", trusted: false }, retry));
    await erase(failed);

    const committing = server.app.store.write((commit) => commitChange(server.app, commit, draft));
    await expect(committing).rejects.toBeInstanceOf(WriteConflict);
    expect(await agent.ask(retry)).toMatchObject({ status: "pending", previousError: null });
  });

  it("ends a grant, and keeps the decisions that it let through", async () => {
    const agent = await server.agent("granted", { project: "grants" });
    const first = await agent.ask(shell("frob sync --user dingo"));
    await server.admin.answer(first, "yes", { remember: true });
    const later = await agent.ask(shell("frob sync"));
    await erase(first);

    expect(await server.admin.decision(later)).toMatchObject({ status: "approved", erased: false });
    const replay = await server.admin.ok("GET", `/decisions/${later.id}/replay`);
    expect(replay).toMatchObject({ verified: true, recomputed: { same: true } });
    expect((await agent.ask(shell("frob sync"))).status).toBe("pending");
  });

  it("still counts an erased approval towards its rule's daily limit", async () => {
    const agent = await server.agent("limited", { project: "limits" });
    const rules = [{ id: "once", then: "allow", match: { command: "./publish.sh" }, maxPerDay: 1 }];
    await server.admin.ok("PUT", "/projects/limits/policy", { rules });
    expect(await erase(await agent.ask(shell("./publish.sh")))).toMatchObject({ status: "approved" });
    expect((await agent.ask(shell("./publish.sh"))).status).toBe("pending");
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });
  });

  it("erases what a search's preview showed and no more, and keeps the secret out of the reason", async () => {
    const agent = await server.agent();
    const leak = (n: number) => agent.ask(shell(`grep Tr0ub4dor-${n} notes.md`));
    await Promise.all(Array.from({ length: 120 }, (_, n) => leak(n)));
    const waiting = await agent.ask({ title: "Use Tr0ub4dor?" });
    const shown = await preview({ filter: { q: " TR0UB4DOR " } });
    expect(shown).toMatchObject({
      hasMore: false,
      chosen: { count: 120 },
      skipped: { examples: [{ id: waiting.id }] },
    });
    const late = await leak(999);

    const why = "SEC-4711: notes leaked tr0ub4dor-7.";
    expect(await server.admin.ok("POST", "/audit/erase", { ids: shown.ids, reason: why })).toMatchObject({
      erased: 120,
    });
    expect(await areErased(waiting, late)).toEqual([false, false]);
    expect((await server.admin.decision({ id: shown.ids[0] })).erasure.reason).toBe("SEC-4711: notes leaked [masked].");
    expect((await preview({ filter: { agent: agent.name } })).ids).toEqual([late.id]);
  });

  it("tells erased from withheld in a file", async () => {
    const agent = await server.agent();
    const [gone, kept] = [await agent.ask({ ...shell("ls"), runId: "offline" }), await agent.ask(shell("pwd"))];
    await erase(gone);
    const events = await exportedEvents(server.admin);
    const erased = events.filter(({ data }) => data === null).length;
    const whole = await audit("verify", events, "--complete");
    expect(whole).toMatchObject({ code: 0, stdout: expect.stringContaining(`The data of ${erased} was erased.\n`) });
    expect(await audit("replay", events)).toMatchObject({ code: 0, stdout: expect.stringContaining(reason) });
    const { stdout } = await audit("replay", events, "--run", "offline");
    expect(stdout).toContain(`${gone.id}  ${server.admin.name}: Erased its content: ${reason}`);

    const { seq } = events.find(({ decisionId }) => decisionId === kept.id);
    const withheld = events.map((event) => (event.seq === seq ? { ...event, data: null } : event));
    expect(await audit("verify", withheld)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("1 is withheld"),
    });
    const refused = await audit("verify", withheld, "--complete");
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining(`Event ${seq} has no data`) });
  });

  it("has an export read on to an erasure that overtook it", async () => {
    const agent = await server.agent();
    await Promise.all(Array.from({ length: 110 }, () => agent.ask(shell("ls"))));
    const last = await agent.ask(shell("pwd"));
    let text = "";
    for await (const piece of exportJsonLines(server.app, {}, await stretchAfter(server.app, 0))) {
      if (text === "") await erase(last);
      text += piece;
    }
    const verified = await runCli(["audit", "verify", saveIn(server.storage.dataDir, text), "--complete"], {});
    expect(verified).toMatchObject({ code: 0 });
  });

  it("names data that was deleted behind its back, and will not erase what does not verify", async () => {
    const { id } = await (await server.agent()).ask(shell("ls"));
    const [{ seq, body }] = (await server.storage.sql(
      `SELECT seq, body FROM "Content" WHERE seq = (SELECT seq FROM "Decision" WHERE id = '${id}')`,
    )) as any;
    const tryErasing = async () => (await server.admin.post(`/decisions/${id}/erase`, { reason })).status;
    await editData(server.storage, seq, (text) => text.replace('"ls"', '"pwd"'));
    expect(await tryErasing()).toBe(409);

    await server.storage.sql(`DELETE FROM "Content" WHERE seq = ${seq}`);
    const fault = { firstBad: seq, reason: `Event ${seq} has no data, and no erasure accounts for that.` };
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: false, events: seq - 1, ...fault });
    expect(await server.admin.ok("GET", `/decisions/${id}/replay`)).toMatchObject({ verified: false, ...fault });
    expect(await tryErasing()).toBe(409);

    await server.storage.sql(
      `INSERT INTO "Content" VALUES (${seq}, 1, ${bytesLiteral(server.storage, body.toString("hex"))})`,
    );
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });
  });
});
