import { describe, expect, it } from "vitest";
import { z } from "zod";
import { checkAnswers, checkSkill, renderMenu } from "@/lib/core/questions";
import { answerAll } from "@/test/support/answerer";
import { plan, refusalOf, requiring } from "@/test/support/planning";

const TEXT = { type: "string" };
const SECRET = { ...TEXT, format: "password" };
const listOf = (items: object) => ({ type: "array", items });
const FILES = listOf(requiring({ path: TEXT, size: { type: "integer" } }, { additionalProperties: false }));
const STEP = {
  oneOf: [
    requiring({ type: { const: "archive" }, id: TEXT }),
    requiring({ type: { const: "delete" }, id: TEXT }),
    requiring({ type: { const: "wait" } }),
  ],
};

const questionFor = (a: object) => plan({ schema: requiring({ a }) }).questions[0]!;
function settle(a: object, given: any) {
  const request = { schema: requiring({ a }) };
  return plan(request, { answers: [checkAnswers({ a: given }, plan(request).questions)] });
}

describe("an answer of several parts", () => {
  it.each([
    [FILES, [{ path: " a\n", size: "3" }], [{ path: " a\n", size: 3 }]],
    [FILES, '\ufeff [{"path": "a", "size": 1}]', [{ path: "a", size: 1 }]],
    [
      FILES,
      '{"path": "a", "size": 1}\r\n{"path": "b", "size": 2}',
      [
        { path: "a", size: 1 },
        { path: "b", size: 2 },
      ],
    ],
    [listOf(requiring({ name: TEXT })), "a\nb", [{ name: "a" }, { name: "b" }]],
    [listOf(TEXT), '["a", "b"]', ["a", "b"]],
    [listOf(listOf({ type: "number" })), [["1"], []], [[1], []]],
    [{ type: "object", additionalProperties: { type: "number" } }, "cpu = 2\nram: 4", { cpu: 2, ram: 4 }],
    [{ type: "object" }, { zip: "01234", none: null }, { zip: "01234", none: null }],
    [{ type: "array", items: [TEXT, { type: "boolean" }] }, ["a", "yes"], ["a", true]],
    [{ type: ["string", "number"] }, "12", "12"],
    [{ anyOf: [{ ...TEXT, pattern: "^[a-z]+$" }, { type: "integer" }] }, "12", 12],
    [{ anyOf: [{ const: "auto" }, { type: "integer" }] }, "AUTO", "auto"],
    [
      {
        anyOf: ["x", "y"].map((name) => ({
          properties: { type: { const: name }, [name]: TEXT },
          additionalProperties: false,
        })),
      },
      { y: "1" },
      { type: "y", y: "1" },
    ],
    [STEP, "wait", { type: "wait" }],
    [STEP, '{"type": "delete", "id": "7"}', { type: "delete", id: "7" }],
    [{}, '{"a": 1}', { a: 1 }],
    [{}, "plain", "plain"],
  ])("to %j may be %j", (schema, given, value) => {
    expect(settle(schema, given).parameters).toEqual({ a: value });
  });

  it.each([
    [FILES, [{ path: "a", size: 1 }, { path: "b" }], "answers.a.1.size", 'row 2, "size" needs an answer'],
    [FILES, [{ path: "a", size: 1, sise: 2 }], "answers.a.0.sise", "is not allowed here"],
    [FILES, '[{"path": "a",]', "answers.a", "cannot be read as JSON"],
    [{ type: "object" }, '{"a": 1e999}', "answers.a", "cannot be read as JSON"],
    [{ type: "object" }, "a=1\na=2", "answers.a", "the same key twice"],
    [{ type: "object", propertyNames: { enum: ["x", "y"] } }, { z: 1 }, "answers.a.z", "has no option"],
    [STEP, { id: "7" }, "answers.a", 'could be "archive" or "delete"'],
    [STEP, { type: "delete" }, "answers.a.id", "needs an answer"],
    [{ ...FILES, uniqueItems: true }, Array(2).fill({ path: "a", size: 1 }), "answers.a", "same item twice"],
  ])("to %j is refused as %j, with the place", (schema, given, path, cause) => {
    expect(refusalOf(() => settle(schema, given)).hints.errors).toEqual([
      { path, message: expect.stringContaining(cause) },
    ]);
  });

  it("is outlined in the text menu", () => {
    expect(
      renderMenu([questionFor(listOf(STEP))])
        .split("\n")
        .slice(0, 6),
    ).toEqual([
      "A?",
      "  (A list)",
      "  - Each item: One of these kinds",
      "    - archive: An object",
      '      - type: Always "archive"',
      "      - id: Text",
    ]);
  });

  it("starts from what was sent, if that does not fit", () => {
    const a = [{ path: "a", size: "big" }];
    expect(plan({ schema: requiring({ a: FILES }), values: { a } })).toMatchObject({
      blocked: true,
      questions: [{ sent: a, reason: expect.stringContaining('row 1, "size" takes a number') }],
    });
  });

  it("admits to the words of an option inside it", () => {
    expect(settle(listOf(STEP), [{ type: "wait" }]).admitted).toEqual([]);
    expect(settle(listOf(STEP), [{ type: "delete", id: "7" }]).admitted).not.toEqual([]);
  });

  it("never holds a secret", () => {
    const users = listOf({ properties: { name: TEXT, pin: SECRET }, required: ["name"] });
    expect(questionFor(users)).toMatchObject({ omitsSecrets: true, item: { members: [{ name: "name" }] } });
    expect(refusalOf(() => settle(users, '[{"name": "a", "pin": "7319"}]')).message).toContain("holds a secret");
    expect(refusalOf(() => plan({ schema: requiring({ users }), values: { users: [{ pin: "7319" }] } })).code).toBe(
      "invalid_request",
    );
    for (const needsOne of [
      listOf(SECRET),
      listOf(requiring({ pin: SECRET })),
      { type: "object", additionalProperties: SECRET },
    ])
      expect(refusalOf(() => questionFor(needsOne)).hints.errors![0]!.path).toBe("values.a");
  });

  it("stays small when references unfold without end", () => {
    const node = requiring(
      Object.fromEntries([..."abcdefghijkl"].map((name) => [name, listOf({ $ref: "#/$defs/node" })])),
    );
    const schema = requiring({ a: listOf({ $ref: "#/$defs/node" }) }, { $defs: { node } });
    expect(JSON.stringify(plan({ schema }).questions).length).toBeLessThan(50_000);
  });
});

describe("a date", () => {
  const read = (format: string, given: string) => settle({ ...TEXT, format }, given).parameters.a;

  it.each([
    ["date", "2026/3/1", "2026-03-01"],
    ["date", "Tuesday, 31st March 2026", "2026-03-31"],
    ["date", "Sept 4, 2026", "2026-09-04"],
    ["date", "03/31/2026", "2026-03-31"],
    ["date", "31.3.2026", "2026-03-31"],
    ["date-time", "2026-03-31T09:30:00.123456+02:00", "2026-03-31T09:30:00.123456+02:00"],
    ["date-time", "2026-03-31 9:30 utc", "2026-03-31T09:30:00Z"],
    ["date-time", "March 31, 2026 at 12am GMT-5", "2026-03-31T00:00:00-05:00"],
    ["time", "5:15 p.m. +0530", "17:15:00+05:30"],
  ])("in the format %s may be written %s", (format, given, value) => {
    expect(read(format, given)).toBe(value);
  });

  it.each([
    ["date", "03/04/2026", "the day from the month"],
    ["date", "2026-02-30", "in the calendar"],
    ["date", "soon", "a date such as"],
    ["date-time", "2026-03-31", "a time of day"],
    ["date-time", "2026-03-31 09:30", "a time zone"],
    ["date-time", "2026-03-31 09:30 IST", 'which zone "IST"'],
    ["time", "25:00Z", "on the clock"],
  ])("in the format %s is not guessed from %s", (format, given, cause) => {
    expect(refusalOf(() => read(format, given)).message).toContain(cause);
  });

  it("in a list is corrected in place", () => {
    const a = ["2026-01-02", "soon"];
    const { questions } = plan({ schema: requiring({ a: listOf({ ...TEXT, format: "date" }) }), values: { a } });
    expect(questions).toMatchObject([{ sent: a, reason: expect.stringContaining("row 2 must be a date") }]);
  });

  it("that an agent spelt otherwise is only suggested", () => {
    const { questions } = plan({ schema: requiring({ a: { ...TEXT, format: "date" } }), values: { a: "1 May 2026" } });
    expect(questions).toMatchObject([{ format: "date", suggestion: "2026-05-01" }]);
  });
});

describe("what generators write", () => {
  const Tree: z.ZodType = z.object({
    name: z.string(),
    get kids() {
      return z.array(Tree);
    },
    get next() {
      return Tree.nullable();
    },
  });
  const kinds = {
    tuple: z.tuple([z.string(), z.int()], z.boolean()),
    record: z.record(z.enum(["a", "b"]), z.array(z.uuid())),
    partial: z.partialRecord(z.enum(["a", "b"]), z.number()),
    either: z.union([z.object({ id: z.int() }), z.object({ url: z.url() }), z.array(z.string()), z.null()]),
    both: z.array(z.intersection(z.looseObject({ a: z.ipv4() }), z.looseObject({ b: z.boolean() }))),
    rest: z.array(z.object({ a: z.literal(1) }).catchall(z.number())),
    json: z.json(),
    unknown: z.unknown(),
    nothing: z.null(),
    trees: z.array(Tree),
    days: z.array(z.iso.date()),
    minute: z.iso.datetime({ precision: -1 }),
    local: z.iso.datetime({ local: true }),
    clock: z.iso.time(),
    millisecond: z.iso.datetime({ precision: 3 }),
  };

  it.each(Object.entries(kinds))("zod's %s can be answered", (_name, kind) => {
    const Parameters = z.object({ a: kind });
    for (const target of ["draft-07", "draft-2020-12"] as const) {
      const schema = z.toJSONSchema(Parameters, { target });
      for (const turn of [0, 1, 2]) {
        const { parameters } = answerAll((answers) => plan({ schema }, { answers }), turn);
        expect(Parameters.parse(parameters)).toHaveProperty("a");
      }
    }
  });

  it("takes a time without a zone where the pattern allows none", () => {
    expect(settle({ ...TEXT, format: "time", pattern: "^\\d\\d:\\d\\d$" }, "9:30").parameters).toEqual({ a: "09:30" });
  });

  it("knows a date by its pattern alone, unless that takes more than dates", () => {
    const formatOf = (pattern: string) => questionFor({ ...TEXT, pattern }).format;
    expect(["^\\d{4}-\\d{2}-\\d{2}$", "^(today|\\d{4}-\\d{2}-\\d{2})$", "^[\\d-]+$"].map(formatOf)).toEqual([
      "date",
      undefined,
      undefined,
    ]);
  });

  it("registers the spellings of other languages", () => {
    const schema = requiring({
      a: { type: "STRING", minLength: "2", pattern: "(?s)\\Aa.b\\z", format: "google-fieldmask" },
      b: { type: "int", allOf: [] },
      c: { type: "dict", properties: [] },
      d: { type: "any" },
    });
    checkSkill({ schema });
    expect(plan({ schema, values: { a: "a\nb" } }).questions.map(({ type }) => type)).toEqual([
      "number",
      "map",
      "json",
    ]);
  });
});
