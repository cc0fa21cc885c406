import { Validator } from "@cfworker/json-schema";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { checkSkill } from "@/lib/core/questions";
import { ids, menu, plan, play, refusalOf, requiring } from "@/test/support/planning";

const TEXT = { type: "string" };

function expectValid(schema: any, { questions, parameters }: ReturnType<typeof plan>) {
  expect(questions).toEqual([]);
  expect(new Validator(structuredClone(schema), "2020-12").validate(parameters).errors).toEqual([]);
}

describe("schemas as tools write them", () => {
  const Deploy = z.strictObject({
    owner: z.email(),
    id: z.uuid(),
    at: z.iso.datetime(),
    every: z.iso.duration(),
    host: z.hostname(),
    count: z.int().positive(),
    kind: z.literal("deploy"),
    tier: z.enum(["gold", "silver"]).nullable(),
    tags: z.array(z.string()).min(1),
    checks: z.array(z.enum(["lint", "test"])),
    target: z.object({ zone: z.union([z.literal(1), z.literal(2)]), note: z.string().optional() }),
    extra: z.record(z.string(), z.number()).optional(),
    pair: z.tuple([z.string(), z.number()]).optional(),
  });
  const answers = {
    owner: "dev@example.com",
    id: "123e4567-e89b-42d3-a456-426614174000",
    at: "2026-03-31T09:30:00Z",
    every: "PT30M",
    host: "db.example.com",
    count: 2,
    tier: "gold",
    tags: ["a"],
    checks: ["test"],
    "target.zone": 2,
  };

  it.each(["draft-07", "draft-2020-12"] as const)(
    "asks for what zod describes in %s, and zod accepts the result",
    (target) => {
      const schema = z.toJSONSchema(Deploy, { target, reused: "ref" });
      const { questions } = plan({ schema });
      expect(questions.map(({ id }) => id)).toEqual(Object.keys(answers));
      expect(questions[5]).toEqual({ id: "count", title: "Count?", type: "number", integer: true, min: 1 });
      expect(Deploy.parse(play({ schema, values: { pair: ["a", 1] } }, [answers]).parameters)).toMatchObject({
        kind: "deploy",
      });
      expect(refusalOf(() => play({ schema }, [{ ...answers, owner: ".dev@example.com" }])).code).toBe("invalid_reply");
    },
  );

  it("asks for the tag of a discriminated union first, and then for that branch alone", () => {
    const Message = z.discriminatedUnion("via", [
      z.object({ via: z.literal("mail"), to: z.email() }),
      z.object({ via: z.literal("sms"), to: z.int(), flash: z.boolean() }),
    ]);
    const schema = z.toJSONSchema(Message);
    expect(menu(plan({ schema }))).toEqual(["mail", "sms"]);
    expect(play({ schema }, ["2"]).questions).toMatchObject([{ id: "to", type: "number" }, { id: "flash" }]);
    expectValid(schema, play({ schema }, ["1", { to: "dev@example.com" }]));
  });

  it("reads Pydantic's references, nullables and decimals", () => {
    const schema = requiring(
      {
        colour: { allOf: [{ $ref: "#/$defs/Colour" }], default: "red" },
        shade: { anyOf: [{ $ref: "#/$defs/Colour" }, { type: "null" }], default: null },
        price: { anyOf: [{ type: "number" }, { ...TEXT, pattern: "^(?!^[-+.]*$)[+-]?0*\\d*\\.?\\d*$" }] },
      },
      { $defs: { Colour: { title: "ColourEnum", enum: ["red", "blue"], type: "string" } } },
    );
    const request = { schema, values: { price: "1.50" } };
    expect(plan(request).questions).toMatchObject([{ title: "Colour?", suggestion: "red" }, { title: "Shade?" }]);
    expectValid(schema, play({ schema, values: { price: "1.50", shade: null } }, ["2"]));
    expect(plan({ schema, values: { price: "+." } }).questions[2]).toMatchObject({ type: "union", sent: "+." });
  });

  it("bears with the slips of real servers", () => {
    const tags = { type: "array", items: TEXT, enum: ["a", "b"] };
    const properties = {
      tags,
      name: { ...TEXT, required: true, default: null, enum: null },
      size: { type: "number", minimum: 0, exclusiveMinimum: true },
    };
    expect(ids(plan({ schema: { type: "object", properties, required: null } }))).toEqual([]);
    expect(plan({ schema: { properties }, values: { name: null, size: 0 } })).toMatchObject({
      values: [],
      questions: [{ id: "size" }],
    });
  });

  it("requires a child only when its parent is required or present", () => {
    const schema = { properties: { owner: requiring({ name: TEXT, team: TEXT }) } };
    expect(ids(plan({ schema }))).toEqual([]);
    expect(ids(plan({ schema, values: { owner: { name: "a" } } }))).toEqual(["owner.team"]);
    expect(ids(plan({ schema, values: { "owner.team": "b" } }))).toEqual(["owner.name"]);
  });

  it("follows if, then and else, and dependencies that go both ways", () => {
    const schema = {
      properties: {
        kind: { enum: ["cat", "car"] },
        size: { enum: ["s", "m", "xl"] },
        plate: TEXT,
        user: TEXT,
        pass: TEXT,
      },
      required: ["kind", "size"],
      if: { properties: { kind: { const: "cat" } } },
      then: { properties: { size: { enum: ["s", "m"] } } },
      else: { required: ["plate"] },
      dependencies: { user: ["pass"], pass: ["user"] },
    };
    expect(menu(play({ schema }, ["1"]))).toEqual(["s", "m"]);
    expect(ids(play({ schema, values: { pass: "x" } }, [{ kind: "car", user: "u" }]))).toEqual(["size", "plate"]);
    expect(play({ schema, values: { size: "xl" } }, ["1"])).toMatchObject({
      blocked: true,
      questions: [{ id: "size" }],
    });
  });

  it("asks for a field that only conditions in a circle require", () => {
    const schema = {
      properties: { a: TEXT, b: TEXT },
      if: { required: ["a"] },
      else: { required: ["b"] },
      dependentRequired: { b: ["a"] },
    };
    expectValid(schema, play({ schema }, [{ b: "y" }, { a: "x" }]));
  });

  it("asks for the members of a group that its own absence requires", () => {
    const schema = { properties: { a: requiring({ b: TEXT }) }, if: { required: ["a"] }, else: { required: ["a"] } };
    expectValid(schema, play({ schema }, [{ "a.b": "x" }]));
    expect(ids(plan({ schema }))).toEqual(["a.b"]);
  });

  it("counts the effects of a condition that holds, and any inside a value that passes through whole", () => {
    const step = { properties: { op: { enum: ["get", "drop"], "x-effects": { drop: ["destructive"] } } } };
    const schema = {
      properties: { count: { type: "integer" }, steps: { type: "array", items: step } },
      if: { properties: { count: { minimum: 100 } }, required: ["count"] },
      then: { "x-effects": ["money"] },
    };
    const effectsOf = (values: object) => plan({ schema, values }).effects;
    expect([{ count: 99 }, { count: 100 }, { steps: [{ op: "drop" }] }].map(effectsOf)).toEqual([
      [],
      ["money"],
      ["destructive"],
    ]);
  });

  it("asks for one alternative of several, unless the agent has sent another", () => {
    const schema = { properties: { id: TEXT, url: TEXT }, oneOf: [{ required: ["id"] }, { required: ["url"] }] };
    expect(ids(plan({ schema }))).toEqual(["which:1"]);
    expectValid(schema, plan({ schema, values: { url: "x" } }));
  });

  it("passes a recursive value through whole, and asks for it when it is missing or wrong", () => {
    const schema = requiring(
      { tree: { $ref: "#/$defs/tree" } },
      { $defs: { tree: requiring({ kids: { type: "array", items: { $ref: "#/$defs/tree" } } }) } },
    );
    expectValid(schema, plan({ schema, values: { tree: { kids: [{ kids: [] }] } } }));
    expectValid(schema, play({ schema }, [{ "tree.kids": [{ kids: [] }] }]));
    expect(plan({ schema, values: { tree: { kids: [{}] } } }).questions[0]!.reason).toContain('row 1, "kids" needs');
  });

  it("never asks for a password, and never shows one", () => {
    const schema = requiring({ pin: { ...TEXT, format: "password", minLength: 4 } });
    expect(refusalOf(() => plan({ schema })).code).toBe("missing_value");
    expect(refusalOf(() => plan({ schema, values: { pin: "731" } })).message).not.toContain("731");
    const { values, parameters } = plan({ schema, values: { pin: "7319" } });
    expect([JSON.stringify(values).includes("7319"), parameters]).toEqual([false, { pin: "7319" }]);
  });

  it("offers only back or deny when an answer calls for what cannot be asked", () => {
    const schema = {
      properties: { raw: { type: "boolean" }, body: { type: "object", writeOnly: true } },
      required: ["raw"],
      if: { properties: { raw: { const: true } } },
      then: { required: ["body"] },
    };
    expect(play({ schema }, ["1"]).questions).toMatchObject([{ id: "body", options: [] }]);
  });

  it("treats __proto__, constructor and valueOf as ordinary names", () => {
    const schema = JSON.parse(
      '{"properties":{"__proto__":{"properties":{"polluted":{"enum":[1,2]}},"required":["polluted"]},"constructor":{"enum":[{"valueOf":1},{"valueOf":2}]}},"required":["__proto__","constructor"],"additionalProperties":false}',
    );
    expect(JSON.stringify(play({ schema }, ["22"]).parameters)).toBe(
      '{"__proto__":{"polluted":2},"constructor":{"valueOf":2}}',
    );
    expect({}).not.toHaveProperty("polluted");
  });
});

describe("refusing a schema", () => {
  const when = (other: string, value = "x") => ({ enum: ["x", "y"], "x-when": { [other]: [value] } });

  it.each([
    [{ type: "array" }, "schema.type", "must describe an object"],
    [requiring({ a: { type: "strng" } }), "schema.properties.a.type.0", "expected one of"],
    [requiring({ a: { enum: [] } }), "schema.properties.a", "no option"],
    [requiring({ a: { type: "string", enum: [1, 2] } }), "schema.properties.a", "no option"],
    [requiring({ a: { ...TEXT, minLength: 3, maxLength: 2 } }), "schema.properties.a", "above its maximum"],
    [
      requiring({ a: { type: "integer", exclusiveMinimum: 1, exclusiveMaximum: 2 } }),
      "schema.properties.a",
      "above its maximum",
    ],
    [requiring({ a: { allOf: [TEXT, { type: "number" }] } }), "schema.properties.a", "exclude one another"],
    [{ required: ["a"], additionalProperties: false }, "schema.additionalProperties", "is required, but"],
    [requiring({ a: when("b"), b: when("a") }), "schema.properties.b.x-when", "a → b → a"],
    [requiring({ a: when("a") }), "schema.properties.a.x-when", "a → a"],
    [requiring({ a: when("nobody") }), "schema.properties.a.x-when", "no question or field"],
    [requiring({ a: when("b", "z"), b: { enum: ["x", "y"] } }), "schema.properties.a.x-when", "can never be"],
    [
      requiring({ a: { enum: ["x"], "x-aliases": { w: "z" } } }),
      "schema.properties.a.x-aliases",
      "not one of this field's values",
    ],
    [
      requiring({ a: { enum: ["x"], "x-effects": { x: ["scary"] } } }),
      "schema.properties.a.x-effects.x.0",
      "expected one of",
    ],
    [
      requiring(
        { a: { $ref: "#/$defs/a" } },
        { $defs: { a: { $ref: "#/$defs/b" }, b: { allOf: [{ $ref: "#/$defs/a" }] } } },
      ),
      "schema.$defs.a",
      "cycle",
    ],
    [requiring({ again: { $ref: "#" } }), "schema.properties.again", "copy of itself"],
    [requiring({ a: { $ref: "#/$defs/gone" } }), "schema.properties.a.$ref", "points at nothing"],
    [requiring({ a: { $ref: "https://example.invalid/a.json" } }), "schema.properties.a.$ref", "never fetched"],
    [requiring({ a: { ...TEXT, pattern: "(" } }), "schema.properties.a.pattern", "Unterminated group"],
    [requiring({ a: { ...TEXT, pattern: "(a*)\\1" } }), "schema.properties.a.pattern", "backreference"],
  ])("names the path and the cause in %j", (schema, path, cause) => {
    expect(refusalOf(() => checkSkill({ schema }))).toMatchObject({
      code: "invalid_schema",
      hints: { errors: [{ path, message: expect.stringContaining(cause) }] },
    });
  });

  it("refuses a template that its schema would not take", () => {
    const skill = { schema: requiring({ size: { enum: ["s", "m"] } }), templates: { big: { size: "xl" } } };
    expect(refusalOf(() => checkSkill(skill)).hints.errors![0]!.path).toBe("templates.big.size");
  });

  it("gives up on matching thousands of misspellings, instead of stalling", () => {
    const options = Array.from({ length: 1000 }, (_, at) => `option number ${at}`);
    const schema = requiring({ a: { type: "array", items: { enum: options } } });
    expect(plan({ schema, values: { a: options.map((option) => option.toUpperCase()) } }).parameters).toEqual({
      a: options,
    });
    const a = options.map((option) => option.replace("tion", "toin"));
    expect(refusalOf(() => plan({ schema, values: { a } })).message).toContain("too many steps");
  });

  it("gives up on references that double at every level, instead of stalling", () => {
    const level = (at: number) => ({ allOf: [{ $ref: `#/$defs/${at + 1}` }, { $ref: `#/$defs/${at + 1}` }] });
    const $defs = { ...Array.from({ length: 50 }, (_, at) => level(at)), 50: TEXT };
    const schema = requiring({ a: { $ref: "#/$defs/0" } }, { $defs });
    expect(refusalOf(() => plan({ schema, values: { a: "x" } })).message).toContain("too many steps");
  });
});
