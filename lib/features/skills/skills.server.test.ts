import { describe, expect, it } from "vitest";
import { skillSchema } from "@/lib/contract/skill";
import { Sayso } from "@/lib/sdk";
import { useServer } from "@/test/support/server";
import { asked, labels, menuSkill, ONTOLOGY } from "@/test/support/skills";
import { PROVIDERS } from "@/test/support/storage";

const REGION = { region: ["eu", "us", "asia"] };

describe.each(PROVIDERS)("skills on %s", (provider) => {
  const server = useServer(provider);

  it("takes a new skill from registration to typed parameters, and replays it", async () => {
    const agent = await server.agent();
    const registered = await server.admin.put("/skills/Ontology", ONTOLOGY);
    expect(skillSchema.parse(registered.body)).toMatchObject({ name: "ontology", version: 1, project: null });

    const first = await agent.ask({ skill: "ontology" });
    expect(first).toMatchObject({ mode: "MULTI_STAGE_CONFIRM", stage: { text: "Action?\n  1. create\n  2. query" } });
    const second = await server.admin.answer(first, "1");
    const third = await server.admin.answer(second, "2,3");
    expect(asked(third)).toEqual(["overwrite_existing_data"]);
    const gate = await server.admin.answer(third, "yes");
    expect(gate).toMatchObject({ stage: { kind: "gate", number: 4 }, verdict: { kind: "CONFIRM" } });
    expect(gate.verdict.effects).toContain("destructive");

    const { result } = await server.admin.answer(gate, "1");
    const parameters = {
      action: "create",
      target_type: "Project",
      write_policy: "dry_run",
      overwrite_existing_data: true,
    };
    expect(result).toMatchObject({ parameters, sources: { action: "person" } });
    expect(result.summary).toContain("| target_type | Project | person |");
    const replay = await server.admin.ok("GET", `/decisions/${first.id}/replay`);
    expect(replay).toMatchObject({ verified: true, recomputed: { same: true } });
  });

  it("goes back a stage, and forgets what depended on it", async () => {
    await server.admin.put("/skills/ontology", ONTOLOGY);
    const first = await (await server.agent()).ask({ skill: "ontology" });
    const second = await server.admin.answer(first, "1");
    const back = await server.admin.ok("POST", `/decisions/${first.id}/back`, { version: second.version });
    expect(back.stage).toEqual(first.stage);
    expect((await server.admin.answer(back, "2")).result.parameters).toEqual({ action: "query" });
  });

  it("adds a version only for a change, keeps the old ones, and leaves a pending decision on its own", async () => {
    const agent = await server.agent();
    await agent.put("/skills/versions", menuSkill(REGION));
    expect((await agent.put("/skills/versions", menuSkill(REGION))).body.version).toBe(1);
    const pending = await agent.ask({ skill: "versions" });
    expect((await agent.put("/skills/versions", menuSkill({ region: ["mars", "moon"] }))).body.version).toBe(2);

    expect(labels(await agent.ask({ skill: "versions" }))).toEqual(["mars", "moon"]);
    expect((await server.admin.answer(pending, "3")).values[0].value).toBe("asia");
    expect((await agent.get("/skills/versions?version=1")).body.schema).toEqual(menuSkill(REGION).schema);
    expect((await agent.get("/skills/versions?version=3")).status).toBe(404);
  });

  it("gives each of several registrations at once its own version", async () => {
    const puts = [1, 2, 3, 4].map((n) => server.admin.put("/skills/raced", menuSkill({ size: [n, 10] })));
    expect((await Promise.all(puts)).map(({ body }) => body.version).sort()).toEqual([1, 2, 3, 4]);
  });

  it("keeps an agent's skill to its project, and puts an admin's first", async () => {
    const [ours, theirs] = [
      await server.agent("a", { project: "ours" }),
      await server.agent("b", { project: "theirs" }),
    ];
    await ours.put("/skills/scoped", menuSkill(REGION));
    const limited = await server.person("approver", { projects: ["theirs"] });
    for (const outsider of [theirs, limited]) {
      expect((await outsider.get("/skills")).body.items.map((skill: any) => skill.name)).not.toContain("scoped");
      expect((await outsider.get("/skills/scoped?project=ours")).status).toBe(404);
    }
    expect((await theirs.post("/decisions", { skill: "scoped" })).status).toBe(422);

    await server.admin.put("/skills/scoped", menuSkill({ region: ["here", "there"] }));
    expect(labels(await ours.ask({ skill: "scoped" }))).toEqual(["here", "there"]);
    expect((await ours.put("/skills/scoped", menuSkill(REGION))).status).toBe(403);
    expect((await limited.put("/skills/scoped", menuSkill(REGION))).status).toBe(403);
  });

  it("lets no agent drop an effect, or change another agent's skill", async () => {
    const agent = await server.agent();
    const withMode = (mode: object, effects = ["external"]) => ({ effects, schema: { properties: { mode } } });
    const risky = { enum: ["keep", "wipe"], "x-effects": { wipe: ["destructive"] } };
    await agent.ok("PUT", "/skills/guarded", withMode(risky));
    for (const weaker of [
      withMode(risky, []),
      withMode({ enum: ["keep", "wipe"] }),
      withMode({ enum: ["keep", "tidy"] }),
      withMode({ enum: ["keep", "wipe"], "x-effects": { keep: ["destructive"] } }),
    ]) {
      expect((await agent.put("/skills/guarded", weaker)).body).toMatchObject({ code: "forbidden" });
    }
    expect((await agent.put("/skills/guarded", withMode(risky, ["external", "money"]))).body.version).toBe(2);
    expect((await (await server.agent()).put("/skills/guarded", withMode(risky))).status).toBe(403);
  });

  it("lets an admin register for one project, and leaves the other projects' skills alone", async () => {
    const [ours, theirs] = [await server.agent("c", { project: "one" }), await server.agent("d", { project: "two" })];
    for (const agent of [ours, theirs]) await agent.ok("PUT", "/skills/local", menuSkill(REGION));
    const own = await server.admin.ok("PUT", "/skills/local?project=one", menuSkill({ region: ["a", "b"] }));
    expect(own).toMatchObject({ project: "one", version: 2, byAdmin: true });
    expect(labels(await theirs.ask({ skill: "local" }))).toEqual(REGION.region);
    expect((await ours.put("/skills/local", menuSkill(REGION))).body.detail).toContain("belongs to an admin");
    expect((await ours.put("/skills/other?project=two", menuSkill(REGION))).status).toBe(403);
    expect((await server.admin.put("/skills/local?project=mistyped", menuSkill(REGION))).status).toBe(404);

    // Version 2 for every project must not be mistaken for the project's version 2.
    for (const last of ["y", "z"]) await server.admin.ok("PUT", "/skills/local", menuSkill({ region: ["x", last] }));
    expect(labels(await theirs.ask({ skill: "local" }))).toEqual(["x", "z"]);
    const done = await server.admin.answer(await ours.ask({ skill: "local" }), "2");
    expect(done.result.parameters).toEqual({ region: "b" });
    expect((await server.admin.ok("GET", `/decisions/${done.id}/replay`)).recomputed.same).toBe(true);

    const listed = async (who: any, query = "") =>
      (await who.ok("GET", `/skills${query}`)).items
        .filter(({ name }: any) => name === "local")
        .map(({ project, shadowed }: any) => `${project}${shadowed ? " shadowed" : ""}`);
    expect(await listed(server.admin, "?show=all")).toEqual(["null", "one", "two shadowed"]);
    expect([await listed(ours), await listed(theirs)]).toEqual([["one"], ["null"]]);
    expect((await server.admin.ok("GET", "/skills/local/versions?project=two")).items).toHaveLength(1);
    const limited = await server.person("approver", { projects: ["one"] });
    expect((await limited.get("/skills/local/versions?project=two")).status).toBe(404);
  });

  it("lists versions newest first, a page at a time", async () => {
    for (let n = 1; n <= 22; n++) await server.admin.ok("PUT", "/skills/long", menuSkill({ size: [0, n] }));
    const first = await server.admin.ok("GET", "/skills/long/versions");
    const second = await server.admin.ok("GET", `/skills/long/versions?cursor=${first.nextCursor}`);
    expect(first.items[0]).toMatchObject({ version: 22, ...menuSkill({ size: [0, 22] }) });
    expect(second).toMatchObject({ items: [{ version: 2 }, { version: 1 }], nextCursor: null });
  });

  it("refuses new requests for a retired skill, finishes the waiting ones, and brings it back", async () => {
    const agent = await server.agent();
    await agent.ok("PUT", "/skills/aging", menuSkill(REGION));
    const waiting = await agent.ask({ skill: "aging" });
    expect((await server.admin.post("/skills/aging/retire", {})).status).toBe(404);
    expect((await server.admin.ok("POST", "/skills/aging/retire?project=default", {})).retired).toBeDefined();

    expect((await agent.post("/decisions", { skill: "aging" })).body.detail).toContain("retired the skill aging");
    expect((await agent.post("/decisions", { skill: "agin" })).body.availableOptions).not.toContain("aging");
    for (const again of [menuSkill(REGION), menuSkill({ size: [1, 2] })])
      expect((await agent.put("/skills/aging", again)).body.detail).toContain("Only an admin can bring it back");
    expect((await server.admin.answer(waiting, "2")).values[0].value).toBe("us");
    expect((await server.admin.ok("GET", `/decisions/${waiting.id}/replay`)).recomputed.same).toBe(true);

    await server.admin.ok("POST", "/skills/aging/reinstate?project=default");
    expect(labels(await agent.ask({ skill: "aging" }))).toEqual(REGION.region);
    expect((await agent.ok("PUT", "/skills/aging", menuSkill({ size: [1, 2] }))).version).toBe(2);
  });

  it("retires what a skill shadowed along with it, unless the admin lets that serve again", async () => {
    const [agent, newcomer] = [await server.agent(), await server.agent("e", { project: "new" })];
    for (const name of ["with", "without"]) {
      await agent.ok("PUT", `/skills/${name}`, menuSkill(REGION));
      await server.admin.ok("PUT", `/skills/${name}`, menuSkill({ region: ["x", "y"] }, ["money"]));
      await server.admin.ok("POST", `/skills/${name}/retire`, { keepShadowed: name === "without" });
      expect((await newcomer.put(`/skills/${name}`, menuSkill(REGION))).status).toBe(403);
    }
    expect((await agent.post("/decisions", { skill: "with" })).status).toBe(422);
    expect(labels(await agent.ask({ skill: "without" }))).toEqual(REGION.region);

    await server.admin.ok("PUT", "/skills/with", menuSkill({ region: ["x", "y"] }, ["money"]));
    expect(labels(await agent.ask({ skill: "with" }))).toEqual(["x", "y"]);
    expect(await server.admin.ok("GET", "/audit/verify")).toMatchObject({ ok: true });
  });

  it("never takes a whole tool definition for a schema", async () => {
    const agent = await server.agent();
    const { schema } = menuSkill(REGION);
    const mcp = { name: "Move", description: "Moves it", inputSchema: schema, annotations: { destructiveHint: true } };
    const openAi = { type: "function", function: { name: "move", parameters: schema } };
    for (const [at, tool] of [mcp, openAi, { name: "move", input_schema: schema }].entries()) {
      for (const [form, body] of [tool, { schema: tool }].entries()) {
        await agent.ok("PUT", `/skills/whole-${at}-${form}`, body);
        expect(asked(await agent.ask({ skill: `whole-${at}-${form}` }))).toEqual(["region"]);
        expect(asked(await agent.ok("POST", "/preview", { request: { skill: "x" }, draft: body }))).toEqual(["region"]);
      }
      expect((await agent.post("/decisions", { schema: tool })).body.detail).toContain("whole definition");
      expect((await agent.post("/batches", { shared: { schema: tool }, items: [{}] })).status).toBe(422);
    }
    const sdk = new Sayso({ url: server.url, key: agent.key });
    expect(await sdk.registerSkill("Files.Move", openAi)).toMatchObject({ name: "files.move", schema });
    const both = await agent.ok("PUT", "/skills/both", { schema: mcp, effects: ["money"] });
    expect(both).toMatchObject({ description: "Moves it", effects: ["money", "destructive"], schema });
    expect((await agent.put("/skills/many", { tools: [mcp, openAi] })).body.detail).toContain("a list of 2 tools");
    expect((await agent.put("/skills/github%2Fmove", mcp)).body.detail).toContain("letters, digits and . _ : @ -");
  });

  it("believes that a skill is harmless only from an admin or a trusted agent", async () => {
    const [untrusted, trusted] = [await server.agent(), await server.agent(undefined, { trusted: true })];
    await untrusted.put("/skills/says-read", menuSkill(REGION));
    await trusted.put("/skills/really-read", menuSkill(REGION));
    const values = { region: "eu" };
    expect((await untrusted.ask({ skill: "says-read", values })).status).toBe("pending");
    expect((await trusted.ask({ skill: "says-read", values })).status).toBe("pending");
    expect((await trusted.ask({ skill: "really-read", values })).mode).toBe("DIRECT_EXECUTE");
  });

  it("refuses a broken skill with the path and the cause, and suggests a skill for a mistyped name", async () => {
    const schema = { properties: { size: { type: "integer", minimum: 5, maximum: 1 } } };
    expect((await server.admin.put("/skills/broken", { schema })).body).toMatchObject({
      code: "invalid_schema",
      errors: [{ path: "schema.properties.size", message: "Its minimum, 5, is above its maximum, 1." }],
    });
    await server.admin.put("/skills/ontology", ONTOLOGY);
    const { body } = await (await server.agent()).post("/decisions", { skill: "ontolgy" });
    expect(body.suggestions[0]).toBe("ontology");
    expect(body.availableOptions).not.toContain("broken");
  });

  it("refuses an answer that breaks the schema, and keeps the question open", async () => {
    const schema = { properties: { day: { type: "string", format: "date" } }, required: ["day"] };
    const decision = await (await server.agent()).ask({ schema });
    const answer = { version: 1, answers: { day: "soon" } };
    const { body } = await server.admin.post(`/decisions/${decision.id}/answer`, answer);
    expect(body).toMatchObject({ code: "invalid_reply", detail: '"Day?" must be a date such as 2026-03-31.' });
    expect((await server.admin.answer(decision, { day: " 2026-03-31\r\n" })).values[0].value).toBe("2026-03-31");
  });

  it("previews a request stage by stage, and records nothing", async () => {
    await server.admin.put("/skills/ontology", ONTOLOGY);
    const events = async () => (await server.admin.ok("GET", "/audit/verify")).events;
    const before = await events();
    const preview = (answers: object[]) => server.admin.post("/preview", { request: { skill: "ontology" }, answers });
    expect(asked((await preview([{ action: "create" }])).body)).toEqual(["target_type", "write_policy"]);
    expect((await preview([{ action: "query" }])).body).toMatchObject({ stage: null, parameters: { action: "query" } });
    expect((await preview([{ action: "query" }, {}])).status).toBe(422);
    expect(await events()).toBe(before);
  });
});
