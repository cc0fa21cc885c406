import { beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { LIMITS } from "@/lib/contract/limits";
import { COMMAND_LINE } from "@/lib/core/actor";
import { confirmByCode } from "@/lib/features/people/passkeys/manage";
import { exportedEvents } from "./support/audit-files";
import { Authenticator } from "./support/authenticator";
import { Browser } from "./support/browser";
import { PASSWORD, shell } from "./support/client";
import { TestServer, useServer } from "./support/server";
import { createStorage, PROVIDERS } from "./support/storage";

const RULE = { id: "production", then: "ask", match: { effect: "production" }, passkey: true };
const approving = ({ id, version }) => ({ to: "approve", decisionId: id, version });
const yes = (client, { id, version }, passkey?: object) =>
  client.post(`/decisions/${id}/answer`, { version, reply: "yes", passkey });

let deploys = 0;
const deploy = () => ({ title: `Deploy ${++deploys}`, effects: ["production"] });

describe.each(PROVIDERS)("passkeys, on %s", (provider) => {
  const server = useServer(provider, { SAYSO_PUBLIC_URL: "https://sayso.example.com" });
  const setRules = (...rules: object[]) => server.admin.ok("PUT", "/projects/default/policy", { rules });
  const passkeysOf = async (client) => (await client.ok("GET", "/me/sign-in-methods")).passkeys;
  let agent;
  beforeAll(async () => void (agent = await server.agent()));

  async function holder(role: "approver" | "admin" = "approver", { isConfirmed = true } = {}) {
    const person = await server.person(role);
    const [browser, device] = [await Browser.signedIn(server.url, person.email), new Authenticator()];
    const passkey = await device.enrol(browser);
    if (isConfirmed) await confirmByCode(server.app.store, COMMAND_LINE, person.email, passkey.code);
    const proofFor = (decision) => device.prove(browser, approving(decision));
    const confirm = async ({ id }) =>
      browser.post(`/passkeys/${id}/confirm`, {
        passkey: await device.prove(browser, { to: "confirm", passkeyId: id }),
      });
    return { person, browser, device, passkey, proofFor, confirm };
  }

  it("sign in once for each challenge, only if the device verified its user, and on this site", async () => {
    expect((await server.anonymous.get("/setup")).body).toEqual({ needed: false });
    const { person, device, passkey } = await holder("approver", { isConfirmed: false });
    expect((await server.anonymous.get("/setup")).body.hasPasskeys).toBe(true);
    const browser = new Browser(server.url);
    const challenge = await browser.ok("POST", "/sign-in/passkey/challenge");
    const send = async (proof: object) => (await browser.post("/sign-in/passkey", { passkey: proof })).status;
    const proof = device.use(challenge);
    expect(await send(device.use({ ...challenge, origin: "https://other.example.com" }))).toBe(403);
    expect(await send({ ...new Authenticator().use(challenge), id: proof.id, rawId: proof.id })).toBe(403);
    expect([await send({ id: proof.id }), await send(new Authenticator().use(challenge))]).toEqual([403, 401]);
    device.verifiesUser = false;
    expect(await send(device.use(challenge))).toBe(403);
    expect((await browser.get("/me")).status).toBe(401);

    expect((await Promise.all([send(proof), send(proof)])).sort()).toEqual([200, 403]);
    expect((await browser.ok("GET", "/me")).id).toBe(person.id);
    const signIns = (await exportedEvents(server.admin)).filter(
      ({ type, actor }) => type === "user.signed_in" && actor === person.id,
    );
    expect(signIns.map(({ data }) => data)).toMatchObject([
      { method: "password" },
      { method: "passkey", passkeyId: passkey.id },
    ]);
    await browser.ok("POST", "/sign-out");
    expect((await browser.get("/me")).status).toBe(401);
  });

  it("are added only from a sign-in, by a device that verifies its user, once, and up to a limit", async () => {
    const { person, browser, device } = await holder();
    const challenge = () => browser.ok("POST", "/passkeys/challenge", { to: "add" });
    const add = async (passkey: object, client: any = browser) =>
      (await client.post("/passkeys", { name: "Key", passkey })).body.detail;
    expect((await person.post("/passkeys/challenge", { to: "add" })).body.detail).toContain("not with a key");
    expect(await add(new Authenticator().create(await challenge()), person)).toContain("for something else");
    expect(await add(Object.assign(new Authenticator(), { verifiesUser: false }).create(await challenge()))).toMatch(
      /verif/,
    );
    expect(await add(new Authenticator().create(await challenge(), "android-key"))).toContain("certificate");
    expect(await add(device.create(await challenge()))).toContain("added already");
    for (let count = 1; count < LIMITS.passkeys; count++) await new Authenticator().enrol(browser);
    expect(await add(new Authenticator().create(await challenge()))).toContain("limit of 20");
  });

  it("give a thief of a password no yes, even an admin's, until a confirmed passkey vouches for theirs", async () => {
    await setRules(RULE);
    const [victim, colleague, admin] = [await holder("admin"), await holder(), await holder("admin")];
    const [thief, device] = [await Browser.signedIn(server.url, victim.person.email), new Authenticator()];
    const added = await device.enrol(thief);
    const decision = await agent.ask(deploy());
    expect((await yes(thief, decision, await device.prove(thief, approving(decision)))).body.code).toBe(
      "passkey_needed",
    );
    const ownWord = await device.prove(thief, { to: "confirm", passkeyId: added.id });
    expect((await thief.post(`/passkeys/${added.id}/confirm`, { passkey: ownWord })).body.code).toBe("passkey_needed");
    expect((await colleague.confirm(added)).status).toBe(404);
    expect((await colleague.browser.send("DELETE", `/passkeys/${added.id}`)).status).toBe(404);

    await thief.ok("DELETE", `/passkeys/${victim.passkey.id}`);
    expect((await thief.post("/passkeys/challenge", approving(decision))).body.detail).toContain("yours is not yet");
    await expect(confirmByCode(server.app.store, COMMAND_LINE, victim.person.email, "000000")).rejects.toThrow(
      "no passkey",
    );
    expect((await agent.decision(decision)).status).toBe("pending");

    expect((await admin.confirm(added)).status).toBe(200);
    expect((await yes(thief, decision, await device.prove(thief, approving(decision)))).body.status).toBe("approved");
    const second = await new Authenticator().enrol(colleague.browser, "Phone");
    expect((await colleague.confirm(second)).status).toBe(200);
    expect((await passkeysOf(colleague.browser)).map(({ confirmedAt }) => confirmedAt)).not.toContain(null);
  });

  it("are demanded afresh for each yes, bound to its person, sign-in, decision and version", async () => {
    await setRules({ ...RULE, approvals: 2 });
    const [first, second] = [await holder(), await holder()];
    const [decision, other] = [await agent.ask(deploy()), await agent.ask(deploy())];
    expect(decision.stage).toMatchObject({ passkey: true, scopes: [] });
    const byPasskey = new Browser(server.url);
    await first.device.signIn(byPasskey);
    for (const client of [first.person, first.browser, byPasskey])
      expect((await yes(client, decision)).body.code).toBe("passkey_needed");
    const bulk = await first.browser.ok("POST", "/answers", { items: [{ id: decision.id, version: 1, reply: "1" }] });
    expect(bulk.items[0].problem.code).toBe("passkey_needed");

    const proof = await first.proofFor(decision);
    const forSigningIn = first.device.use(await first.browser.ok("POST", "/sign-in/passkey/challenge"));
    const misuses = [
      yes(first.browser, other, proof),
      yes(first.browser, { ...decision, version: 2 }, proof),
      yes(first.person, decision, proof),
      yes(byPasskey, decision, proof),
      yes(second.browser, decision, proof),
      yes(first.browser, decision, forSigningIn),
      yes(first.browser, decision, await second.device.prove(first.browser, approving(decision))),
    ];
    expect((await Promise.all(misuses)).map(({ status }) => status)).toEqual(Array(7).fill(403));
    const later = vi.spyOn(Date, "now").mockReturnValue(Date.now() + LIMITS.passkeySeconds * 1000 + 1);
    const late = await yes(first.browser, decision, proof).finally(() => later.mockRestore());
    expect(late.body.detail).toContain("too long ago");

    const { body: signed } = await yes(first.browser, decision, proof);
    expect((await yes(first.browser, decision, proof)).body.detail).toContain("counted already");
    expect((await yes(second.browser, signed)).body.code).toBe("passkey_needed");
    const { body: approved } = await yes(second.browser, signed, await second.proofFor(signed));
    expect(approved.result.chain.filter(({ summary }) => summary === "Said yes, with a passkey")).toHaveLength(2);
    await agent.ok("POST", `/decisions/${decision.id}/claim`, {});
    const signatures = (await exportedEvents(server.admin)).filter(
      (event) => event.type === "gate.signed" && event.decisionId === decision.id,
    );
    expect(signatures.map(({ data }) => data.passkeyId)).toEqual([first.passkey.id, second.passkey.id]);
    expect((await first.person.answer(other, "no")).status).toBe("denied");
  });

  it("are demanded when the rule comes later, of a waiting card, an unclaimed approval and a scope", async () => {
    await setRules();
    const { person, browser, proofFor } = await holder();
    const push = { ...shell("git push origin topic"), runId: "scoped" };
    const waiting = await agent.ask(deploy());
    const approved = await person.answer(await agent.ask(deploy()), "yes");
    await person.answer(await agent.ask(push), "1", { remember: "run" });
    expect((await agent.ask(push)).status).toBe("approved");
    await setRules(RULE, { id: "pushes", then: "stop", match: { command: "git push*" }, passkey: true });

    expect((await agent.ask(push)).stage.passkey).toBe(true);
    expect((await agent.post(`/decisions/${approved.id}/claim`, {})).body.detail).toContain(
      "needs a yes with a passkey",
    );
    expect((await yes(browser, waiting)).body.code).toBe("stale_version");
    const current = await agent.decision(waiting);
    expect((await yes(browser, current)).body.code).toBe("passkey_needed");
    expect((await yes(browser, current, await proofFor(current))).body.status).toBe("approved");
    const onAllow = await server.admin.put("/projects/default/policy", { rules: [{ ...RULE, then: "allow" }] });
    expect(onAllow.body.detail).toContain("Only an ask or stop rule");
  });

  it("are missed, when the rule is saved, where those who could approve have none", async () => {
    const { person, passkey } = await holder("approver", { isConfirmed: false });
    const rule = { ...RULE, approvers: [person.email] };
    expect((await setRules(rule)).warnings).toMatchObject([{ message: expect.stringContaining("confirmed passkey") }]);
    await confirmByCode(server.app.store, COMMAND_LINE, person.email, passkey.code);
    expect((await setRules(rule)).warnings).toBeUndefined();
  });

  it("are not got round by a plan's answer", async () => {
    await setRules(RULE);
    const { browser } = await holder();
    const items = [
      { ...deploy(), key: "a" },
      { ...deploy(), key: "b", dependsOn: ["a"] },
    ];
    const { id, decisions } = await agent.ok("POST", "/batches", { items });
    const { version } = await browser.ok("GET", `/batches/${id}`);
    expect((await browser.post(`/batches/${id}/answer`, { version, reply: "1" })).body.detail).toContain(
      "on its own decision",
    );
    expect((await yes(browser, decisions[0])).body.code).toBe("passkey_needed");
  });

  it("outlast a password reset only if confirmed, and neither a removal nor a deactivation", async () => {
    const { person, browser, device, passkey } = await holder();
    const planted = new Authenticator();
    await planted.enrol(browser);
    await browser.ok("PATCH", `/passkeys/${passkey.id}`, { name: " Desk " });
    const { url } = await server.admin.ok("POST", `/users/${person.id}/reset-link`);
    await browser.ok("POST", "/reset-password", { token: url.split("#")[1], password: PASSWORD });
    expect(await passkeysOf(browser)).toMatchObject([{ id: passkey.id, name: "Desk" }]);
    expect((await planted.signIn(new Browser(server.url))).status).toBe(401);

    const finder = new Browser(server.url);
    expect((await device.signIn(finder)).status).toBe(200);
    await server.admin.ok("DELETE", `/passkeys/${passkey.id}`);
    expect([(await finder.get("/me")).status, (await device.signIn(finder)).status]).toEqual([401, 401]);

    const leaver = await holder();
    const begun = leaver.device.use(await finder.ok("POST", "/sign-in/passkey/challenge"));
    await server.admin.ok("PATCH", `/users/${leaver.person.id}`, { active: false });
    expect((await finder.post("/sign-in/passkey", { passkey: begun })).status).toBe(401);
    await server.admin.ok("PATCH", `/users/${leaver.person.id}`, { active: true });
    expect((await leaver.device.signIn(finder)).status).toBe(401);
  });

  it.runIf(provider === "postgresql")("take a challenge on any server, and on only one", async () => {
    await setRules({ ...RULE, approvals: 2 });
    const twin = await new TestServer().start(server.storage, { SAYSO_PUBLIC_URL: "https://sayso.example.com" });
    onTestFinished(() => twin.running.stop());
    const { browser, proofFor } = await holder();
    const decision = await agent.ask(deploy());
    const proof = await proofFor(decision);
    expect((await yes(new Browser(twin.url, browser.cookies), decision, proof)).status).toBe(200);
    expect((await yes(browser, decision, proof)).body.detail).toContain("counted already");
  });

  it("follow from the record, so one that is confirmed in the database alone is found", async () => {
    const { passkey } = await holder("approver", { isConfirmed: false });
    expect((await server.admin.ok("GET", "/audit/verify")).ok).toBe(true);
    await server.storage.sql(`UPDATE "Passkey" SET "confirmedAt" = "createdAt" WHERE id = '${passkey.id}'`);
    expect((await server.admin.ok("GET", "/audit/verify")).reason).toContain(`Passkey row ${passkey.id}`);
  });
});

describe("the address of passkeys", () => {
  it.each([
    ["http://127.0.0.1:4100", { origin: "http://localhost:4100", options: { rpId: "localhost" } }],
    ["https://192.0.2.7", { detail: expect.stringContaining("https address with a host name") }],
    ["http://sayso.example.com", { detail: expect.stringContaining("https address with a host name") }],
  ])("follows from %s", async (url, expected) => {
    const server = await new TestServer().start(await createStorage(), { SAYSO_PUBLIC_URL: url });
    onTestFinished(() => server.running.stop().then(server.storage.remove));
    expect((await server.anonymous.post("/sign-in/passkey/challenge")).body).toMatchObject(expected);
  });
});
