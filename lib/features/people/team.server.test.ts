import { describe, expect, it, onTestFinished } from "vitest";
import { storedEvents } from "@/test/support/chain";
import { ApiClient, PASSWORD, shell } from "@/test/support/client";
import { runCli } from "@/test/support/process";
import { TestServer, useServer } from "@/test/support/server";
import { createStorage, PROVIDERS } from "@/test/support/storage";

const NEW_PASSWORD = "another long password";
const tokenOf = ({ url }: { url: string }) => new URL(url.trim()).hash.slice(1);

describe.each(PROVIDERS)("the team, on %s", (provider) => {
  const server = useServer(provider);
  const invite = (email: string, rest: object = {}, by: ApiClient = server.admin) =>
    by.ok("POST", "/invitations", { email, role: "approver", ...rest });
  const join = (link: { url: string }) =>
    server.anonymous.post("/join", { token: tokenOf(link), name: "Newcomer", password: PASSWORD });
  const change = (id: string, update: object) => server.admin.send("PATCH", `/users/${id}`, update);
  const signIn = (email: string, password = PASSWORD) => server.anonymous.post("/sign-in", { email, password });
  const cookieOf = ({ headers }: { headers: Headers }) => headers.getSetCookie()[0]!.split(";")[0]!;
  const me = (cookie: string, on = server) => on.anonymous.send("GET", "/me", undefined, { cookie });
  const resetLink = (id: string) => server.admin.ok("POST", `/users/${id}/reset-link`);
  const reset = (link: { url: string }) =>
    server.anonymous.post("/reset-password", { token: tokenOf(link), password: NEW_PASSWORD });

  it("signs an invited person in with the role and projects that the admin chose", async () => {
    await server.agent("shop-bot", { project: "shop" });
    const link = await invite(" New@Example.com ", { projects: ["Shop"] });
    expect((await server.anonymous.post("/links/inspect", { token: tokenOf(link) })).body.email).toBe(
      "new@example.com",
    );
    const { body } = await me(cookieOf(await join(link)));
    expect(body).toMatchObject({ name: "Newcomer", email: "new@example.com", role: "approver", projects: ["shop"] });
    expect((await join(link)).body.detail).toMatch(/has been used/);
  });

  it("keeps a link's token out of the database and of every later reply", async () => {
    const link = await invite("hashed@example.com");
    const rows = [await server.storage.sql('SELECT * FROM "Link"'), await storedEvents(server.storage)];
    const everything = JSON.stringify(rows) + (await server.admin.get("/links")).text;
    expect(everything).toContain(link.id);
    expect(everything).not.toContain(tokenOf(link));
  });

  it("lets only one of several who hold the same link use it", async () => {
    const link = await resetLink((await server.person("approver")).id);
    const replies = await Promise.all([reset(link), reset(link), reset(link)]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
  });

  it("refuses a link that is withdrawn, replaced, expired, cut short or meant for something else, and says which", async () => {
    const withdrawn = await invite("withdrawn@example.com");
    await server.admin.ok("DELETE", `/links/${withdrawn.id}`);
    const replaced = await invite("late@example.com");
    const expired = await invite("late@example.com");
    await server.storage.sql(`UPDATE "Link" SET "expiresAt" = '2020-01-01T00:00:00.000Z' WHERE id = '${expired.id}'`);
    const good = await invite("good@example.com");
    expect((await join(withdrawn)).body.detail).toMatch(/withdrawn/);
    expect((await join(replaced)).body.detail).toMatch(/replaced/);
    expect((await join(expired)).body.code).toBe("expired");
    expect((await join({ url: good.url.slice(0, -1) })).body.detail).toMatch(/all of it was copied/);
    expect((await reset(good)).status).toBe(404);
    expect((await join(good)).status).toBe(201);
  });

  it("refuses an invitation or a limit that could not work", async () => {
    const refusal = async (body: object) =>
      (await server.admin.post("/invitations", { email: "x@example.com", role: "approver", ...body })).body.detail;
    expect(await refusal({ email: server.admin.email })).toMatch(/already has an account/);
    expect(await refusal({ projects: ["shpo"] })).toMatch(/no project shpo/);
    expect(await refusal({ projects: [] })).toMatch(/at least one/);
    expect(await refusal({ role: "admin", projects: ["shop"] })).toMatch(/cannot be limited/);
  });

  it("leaves managing the team to admins", async () => {
    const callers = [await server.person("approver"), await server.person("auditor"), await server.agent()];
    for (const caller of callers) {
      const replies = await Promise.all([
        caller.send("PATCH", `/users/${caller.id}`, { role: "admin" }),
        caller.post("/invitations", { email: "friend@example.com", role: "admin" }),
        caller.post(`/users/${server.admin.id}/reset-link`),
        caller.get("/links"),
      ]);
      expect(replies.map(({ status }) => status)).toEqual([403, 403, 403, 403]);
    }
  });

  it("applies a new role or limit to a key that is already in use", async () => {
    const person = await server.person("approver");
    await server.agent("other-bot", { project: "other" });
    const decision = await (await server.agent()).ask(shell("git push origin main"));
    expect((await person.get(`/decisions/${decision.id}`)).status).toBe(200);
    await change(person.id, { projects: ["other"] });
    expect((await person.get(`/decisions/${decision.id}`)).status).toBe(404);
    expect((await change(person.id, { name: "Renamed" })).body.projects).toEqual(["other"]);
    expect((await change(person.id, { role: "auditor" })).body.projects).toEqual(["other"]);
    expect((await person.get(`/decisions/${decision.id}`)).status).toBe(404);
    const stale = await change(person.id, { projects: "all", was: { role: "approver", projects: ["other"] } });
    expect(stale.body.code).toBe("stale_version");
    await change(person.id, { projects: "all", was: { role: "auditor", projects: ["other"] } });
    expect((await person.get(`/decisions/${decision.id}`)).status).toBe(200);
    expect((await person.post(`/decisions/${decision.id}/deny`, {})).status).toBe(403);
  });

  it("ends a deactivated person's sign-ins, keys and links at once, on every server, and for good", async () => {
    const other = await new TestServer().start(server.storage);
    onTestFinished(() => other.running.stop());
    const person = await server.person("admin");
    const cookie = cookieOf(await signIn(person.email));
    const links = [await invite("way-back@example.com", { role: "admin" }, person), await resetLink(person.id)];
    const access = async () =>
      (
        await Promise.all([
          person.get("/me"),
          new ApiClient(other.url, person.key).get("/me"),
          me(cookie),
          me(cookie, other),
        ])
      ).map(({ status }) => status);
    expect(await access()).toEqual([200, 200, 200, 200]);

    await change(person.id, { active: false });
    expect(await access()).toEqual([401, 401, 401, 401]);
    expect((await signIn(person.email)).status).toBe(401);
    expect(await server.storage.sql(`SELECT id FROM "Session" WHERE "userId" = '${person.id}'`)).toEqual([]);

    await change(person.id, { active: true });
    expect(await access()).toEqual([401, 401, 401, 401]);
    expect([(await join(links[0])).status, (await reset(links[1])).status]).toEqual([409, 409]);
    expect((await signIn(person.email)).status).toBe(200);
  });

  it("ends a person's sign-ins and keys when their password is reset, and not before", async () => {
    const person = await server.person("approver");
    const cookie = cookieOf(await signIn(person.email));
    const link = await resetLink(person.id);
    expect((await me(cookie)).status).toBe(200);
    expect((await me(cookieOf(await reset(link)))).body.id).toBe(person.id);
    expect([(await me(cookie)).status, (await person.get("/me")).status]).toEqual([401, 401]);
    expect((await signIn(person.email)).status).toBe(401);
  });

  it("lets someone whose wrong guesses locked them out back in with a reset link", async () => {
    const { id, email } = await server.person("approver");
    await Promise.all(Array.from({ length: 5 }, () => signIn(email, "a wrong guess")));
    expect((await signIn(email)).status).toBe(429);
    expect((await me(cookieOf(await reset(await resetLink(id))))).body.id).toBe(id);
  });

  it("changes a password only for someone who knows it, and keeps just that browser signed in", async () => {
    const { email } = await server.person("auditor");
    const [here, elsewhere] = [cookieOf(await signIn(email)), cookieOf(await signIn(email))];
    const attempt = (currentPassword: string) =>
      server.anonymous.post(
        "/me/password",
        { currentPassword, password: NEW_PASSWORD },
        { cookie: here, origin: server.url },
      );
    expect((await attempt("a wrong guess")).body.errors[0].path).toBe("currentPassword");
    expect((await attempt(PASSWORD)).status).toBe(200);
    expect([(await me(here)).status, (await me(elsewhere)).status]).toEqual([200, 401]);
    expect((await signIn(email, NEW_PASSWORD)).status).toBe(200);
    for (let guess = 0; guess < 4; guess++) await attempt("a wrong guess");
    expect((await attempt(NEW_PASSWORD)).status).toBe(429);
  });

  it("resets a password and lists people from the command line", async () => {
    const { email } = await server.person("auditor", { name: "Locked Out" });
    const cookie = cookieOf(await signIn(email));
    const cli = (args: string[], input?: string) => runCli(["user", ...args], server.storage.env, input);
    await cli(["reset-password", email.toUpperCase(), "--password-stdin"], "set from a script\r\n");
    expect((await me(cookie)).status).toBe(401);
    expect((await signIn(email, "set from a script")).status).toBe(200);
    expect((await reset({ url: (await cli(["reset-password", email])).stdout })).status).toBe(200);
    expect(await cli(["reset-password", "nobody@example.com"])).toMatchObject({
      stdout: "",
      stderr: expect.stringMatching(/no account/),
    });
    expect((await cli(["list"])).stdout).toMatch(/^locked-out@example.com +Locked Out +auditor +all +active$/m);
  });

  it("keeps one admin, even when the last two step down at once on different servers", async () => {
    const storage = await createStorage(provider);
    const servers = [await new TestServer().start(storage), await new TestServer().start(storage)];
    onTestFinished(() => Promise.all(servers.map(({ running }) => running.stop())).then(storage.remove));
    // Two writers on SQLite cannot share a process, so there both requests go to one server.
    const admins = [await servers[0]!.person("admin"), await servers[provider === "sqlite" ? 0 : 1]!.person("admin")];
    const updates = [{ role: "approver" }, { active: false }];
    const replies = await Promise.all(admins.map((admin, i) => admin.send("PATCH", `/users/${admin.id}`, updates[i])));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
    const last = admins[replies.findIndex(({ status }) => status === 409)]!;
    for (const update of updates)
      expect((await last.send("PATCH", `/users/${last.id}`, update)).body.detail).toMatch(/last admin/);
  });
});
