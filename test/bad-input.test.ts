import { describe, expect, it } from "vitest";
import { problemSchema } from "@/lib/contract/problem";
import { useServer } from "./support/server";
import { PROVIDERS } from "./support/storage";

const nested = (depth) => `${"[".repeat(depth)}${"]".repeat(depth)}`;
const question = (n) => ({ id: `q${n}`, title: "Which?", options: ["a", "b"] });

describe.each(PROVIDERS)("input on %s", (provider) => {
  const server = useServer(provider);

  it.each([
    ["an empty request", {}, "body", /at least one of title/],
    ["no body at all", undefined, "body", /at least one of title/],
    ["a list", "[]", "body", /expected object/],
    ["a misspelt key", { tilte: "x" }, "tilte", /Did you mean "title"/],
    ["a misspelt inner key", { action: { tool: "x", input: {}, cdw: "/" } }, "action.cdw", /Did you mean "cwd"/],
    [
      "a misspelt key of an option",
      { questions: [{ ...question(1), options: [{ label: "a", vaule: 1 }] }] },
      "questions.0.options.0.vaule",
      /"value"/,
    ],
    ["an unknown effect", { title: "x", effects: ["harmless"] }, "effects.0", /destructive/],
    ["a confidence over 100", { title: "x", confidence: 101 }, "confidence", /100/],
    ["a deadline over 30 days", { title: "x", timeoutSeconds: 2_592_001 }, "timeoutSeconds", /2592000/],
    ["a threshold below the project's", { title: "x", threshold: 10 }, "threshold", /80/],
    ["51 questions", { questions: Array.from({ length: 51 }, (_, n) => question(n)) }, "questions", /50/],
    [
      "1,001 options",
      { questions: [{ ...question(1), options: Array.from({ length: 1001 }, (_, n) => `o${n}`) }] },
      "questions.0.options",
      /1000/,
    ],
    ["a lone surrogate", '{"title":"\\ud800"}', "title", /surrogate/],
    ["an integer beyond 2^53", '{"action":{"tool":"pay","input":{"to":9007199254740993}}}', "action.input.to", /2\^53/],
    ["a number that overflows", '{"title":"x","values":{"n":1e999}}', "values.n", /overflows/],
    ["nesting past 64", `{"title":"x","metadata":${nested(100_000)}}`, "metadata.0.0.0", /64/],
    ["a NUL in a run's id", { title: "x", runId: "a\0b" }, "runId", /control/],
    ["a token as a value", { title: "x", values: { key: `ghp_${"a1B2".repeat(9)}` } }, "values", /token/],
  ])("refuses %s, names the field and stores nothing", async (_name, body, path, cause) => {
    const agent = await server.agent("sender");
    const before = server.app.store.feed.seq;
    const reply = await agent.post("/decisions", body);
    expect([reply.status, reply.headers.get("content-type")]).toEqual([422, "application/problem+json"]);
    expect(problemSchema.parse(reply.body).errors![0]).toEqual({ path, message: expect.stringMatching(cause) });
    expect(server.app.store.feed.seq).toBe(before);
  });

  it.each([
    ["cut short", '{"title":'],
    ["not UTF-8", Buffer.from('{"title":"caf\xe9"}', "latin1")],
  ])("refuses a body that is %s", async (_name, body) => {
    const reply = await (await server.agent()).post("/decisions", body);
    expect([reply.status, reply.body.code]).toEqual([400, "invalid_json"]);
  });

  it.each(["status=done", "stauts=pending", "limit=0", "cursor=x", "from=01/02/2026", "q=%00"])(
    "refuses the query %s",
    async (query) => {
      const reply = await server.admin.get(`/decisions?${query}`);
      expect([reply.status, reply.body.errors[0].path]).toEqual([422, query.split("=")[0]]);
    },
  );

  it("reads a request as people really send it", async () => {
    const body =
      '\ufeff{\r\n "title": " Deploy ", "effects": ["Production "], "ask": "ALWAYS", "cost": null, "action": null\r\n}\r\n';
    const reply = await (
      await server.agent()
    ).post("/decisions", body, { "content-type": "application/x-www-form-urlencoded" });
    expect(reply.body).toMatchObject({
      title: "Deploy",
      status: "pending",
      cost: null,
      verdict: { effects: ["production"] },
    });
  });

  it("keeps NUL, __proto__ and the order of keys in an action", async () => {
    const input = '{"z":"a\\u0000b","__proto__":{"admin":true},"a":[1.5,null]}';
    const agent = await server.agent();
    const { body } = await agent.post("/decisions", `{"action":{"tool":"custom","input":${input}}}`);
    expect((await agent.get(`/decisions/${body.id}`)).text).toContain(`"input":${input}`);
  });
});

describe.each(PROVIDERS)("limits on %s", (provider) => {
  const server = useServer(provider, { SAYSO_RATE_LIMIT: "20", SAYSO_MAX_PENDING: "3" });

  it("holds a key to its pending decisions, even when they are sent together", async () => {
    const agent = await server.agent();
    const replies = await Promise.all(Array.from({ length: 8 }, () => agent.post("/decisions", { title: "x" })));
    expect(replies.map(({ status }) => status).sort()).toEqual([201, 201, 201, 429, 429, 429, 429, 429]);
    expect(replies.find(({ status }) => status === 429)!.headers.get("retry-after")).toMatch(/^\d+$/);
    await agent.ok("POST", `/decisions/${replies.find(({ status }) => status === 201)!.body.id}/cancel`);
    expect((await agent.post("/decisions", { title: "x" })).status).toBe(201);
  });

  it("holds a key to its rate, and no other key", async () => {
    const agent = await server.agent();
    const replies = await Promise.all(Array.from({ length: 21 }, () => agent.get("/me")));
    expect(replies.filter(({ status }) => status === 429).map(({ body }) => body.code)).toEqual(["rate_limited"]);
    expect((await (await server.agent()).get("/me")).status).toBe(200);
  });
});
