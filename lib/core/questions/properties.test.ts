import { Validator } from "@cfworker/json-schema";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { Question } from "@/lib/contract/question";
import { Refusal } from "@/lib/core/refusal";
import { answerAll, guess } from "@/test/support/answerer";
import { plan } from "@/test/support/planning";
import { checkAnswers, checkSkill, renderMenu } from "./index";

const NAMES = ["a", "b", "c", "d"];
const WORDS = "red green blue cyan pink gold grey teal lime plum rust sand".split(" ");
const name = fc.constantFrom(...NAMES);
const scalar = fc.oneof(
  fc.constantFrom(...WORDS.slice(0, 4), "re", "", null),
  fc.integer({ min: -1, max: 4 }),
  fc.boolean(),
);
const words = fc.integer({ min: 1, max: 12 }).map((size) => ({ enum: WORDS.slice(0, size) }));
const rule = fc.record(
  {
    required: fc.uniqueArray(name, { maxLength: 2 }),
    properties: fc.dictionary(name, words, { maxKeys: 1, noNullPrototype: true }),
  },
  { requiredKeys: [], noNullPrototype: true },
);

const { object: schemas } = fc.letrec<{ field: any; object: any }>((tie) => ({
  field: fc.oneof(
    { maxDepth: 2 },
    words,
    words,
    fc.constantFrom(
      { type: "boolean" },
      { type: "string", maxLength: 4 },
      { type: "string", pattern: "^[a-r]+$", default: "red" },
      { type: "integer", minimum: 1, maximum: 3 },
      { type: ["number", "null"], exclusiveMinimum: 0 },
      { const: "fixed" },
      { type: "array", items: { type: "string" }, minItems: 1 },
      { type: "array", items: { enum: WORDS.slice(0, 3) }, uniqueItems: true },
      { anyOf: [{ enum: ["red", "green"] }, { type: "null" }] },
    ),
    tie("object"),
  ),
  object: fc.record(
    {
      type: fc.constant("object"),
      properties: fc.record(
        { a: tie("field"), b: tie("field"), c: tie("field"), d: tie("field") },
        { noNullPrototype: true },
      ),
      required: fc.uniqueArray(name),
      additionalProperties: fc.boolean(),
      dependentRequired: fc.dictionary(name, fc.uniqueArray(name), { maxKeys: 2, noNullPrototype: true }),
      if: rule,
      then: rule,
      else: rule,
    },
    { requiredKeys: ["type", "properties", "required"], noNullPrototype: true },
  ),
}));

function answerTo(question: Question, pick: number): any {
  const { type, options = [], multiple } = question;
  if (type === "number") return 1 + (pick % 3);
  if (type === "text" || type === "list") return WORDS[pick % 3];
  if (options.length === 0) return guess(question, pick);
  const { value } = options[pick % options.length]!;
  return multiple ? [value] : value;
}

function unlessRefused<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** Answers until nothing is open. Returns every plan on the way, or nothing for a request that cannot finish. */
function walk(request: object, picks: number[]) {
  return unlessRefused(() => {
    const answers: any[] = [];
    const plans = [plan(request)];
    for (let { questions } = plans[0]!, turn = 0; questions.length > 0; { questions } = plans.at(-1)!) {
      if (questions[0]!.options?.length === 0) return undefined;
      expect(answers.length).toBeLessThan(40);
      const given = questions.map((question) => [question.id, answerTo(question, picks[turn++ % picks.length]!)]);
      answers.push(checkAnswers(Object.fromEntries(given), questions));
      plans.push(plan(request, { answers }));
    }
    return { answers, plans };
  });
}

describe("for any schema, values and answers", () => {
  const RUNS = 600;
  const requests = fc.record({
    schema: schemas,
    values: fc.dictionary(name, scalar, { maxKeys: 2, noNullPrototype: true }),
  });
  const cases = fc.sample(fc.tuple(requests, fc.array(fc.nat(50), { minLength: 1 })), { seed: 11, numRuns: RUNS });
  const finished = cases.flatMap(([request, picks]) => {
    const walked = walk(request, picks);
    return walked ? [{ request, ...walked, last: walked.plans.at(-1)! }] : [];
  });

  it("most requests can be finished, many in several stages", () => {
    expect(finished.length).toBeGreaterThan(RUNS / 2);
    expect(finished.filter(({ answers }) => answers.length > 1).length).toBeGreaterThan(RUNS / 30);
  });

  it("the result validates", () => {
    for (const { request, last } of finished) {
      expect(new Validator(structuredClone(request.schema), "2020-12").validate(last.parameters).errors).toEqual([]);
    }
  });

  it("no value is invented: each was sent, answered, or is the only one that the schema allows", () => {
    for (const { request, answers, last } of finished) {
      const answered = Object.assign({}, ...answers);
      for (const { id, value, source } of last.values) {
        if (source === "person") expect(value).toEqual(answered[id]);
        else if (source === "agent") expect(request.values).toHaveProperty(id);
        // The narrowest list of words holds only the first of them.
        else expect([source, value]).toEqual(["derived", expect.stringMatching(/^(fixed|red)$/)]);
      }
      for (const { id, value, source } of last.values.filter((settled) => !settled.id.includes("."))) {
        if (source !== "derived" || value !== "red") continue;
        const check = new Validator(structuredClone(request.schema), "2020-12");
        const mentionsIt = JSON.stringify(request.schema.if ?? {}).includes(`"${id}"`);
        expect(!mentionsIt && check.validate({ ...last.parameters, [id]: "green" }).valid).toBe(false);
      }
    }
  });

  it("values that already fit are taken as they are, with no question", () => {
    for (const { request, last } of finished) {
      const { questions, parameters } = plan({ schema: request.schema, values: last.parameters });
      expect({ questions, parameters }).toEqual({ questions: [], parameters: last.parameters });
    }
  });

  it("no numbered menu exceeds nine", () => {
    for (const { plans } of finished) {
      const questions = plans.flatMap((one) => one.questions);
      for (const { type, options = [] } of questions) {
        expect(options.filter(({ number }) => number !== undefined).length).toBeLessThanOrEqual(
          type === "pick" ? 0 : 9,
        );
      }
    }
  });

  it("going back and giving the same answer gives the same state", () => {
    for (const { request, answers, plans } of finished) {
      for (let stage = answers.length; stage > 0; stage--) {
        expect(plan(request, { answers: answers.slice(0, stage - 1) })).toEqual(plans[stage - 1]);
        expect(plan(request, { answers: answers.slice(0, stage) })).toEqual(plans[stage]);
      }
    }
  });
});

describe("for any schema of lists, maps, tuples, unions and dates", () => {
  const closed = (properties: object, required: string[]) => ({
    type: "object",
    properties,
    required,
    additionalProperties: false,
  });
  const { kind } = fc.letrec<{ kind: any; object: any }>((tie) => ({
    kind: fc.oneof(
      { maxDepth: 3, depthSize: "large" },
      fc.constantFrom<object>(
        {},
        { type: "object" },
        { type: "null" },
        { type: ["string", "number", "null"] },
        { type: "string", minLength: 2 },
        { type: "string", format: "password" },
        ...["date", "date-time", "time", "email", "uuid"].map((format) => ({ type: "string", format })),
        { type: "integer", minimum: 3, multipleOf: 2 },
        { type: "boolean" },
        { enum: WORDS },
        { $ref: "#/$defs/tree" },
      ),
      tie("object"),
      tie("kind").map((items) => ({ type: "array", items, minItems: 1 })),
      fc
        .array(tie("kind"), { minLength: 1, maxLength: 3 })
        .map((prefixItems) => ({ type: "array", prefixItems, items: false })),
      tie("kind").map((value) => ({
        type: "object",
        additionalProperties: value,
        propertyNames: { pattern: "^[A-Z]+$" },
      })),
      tie("kind").map((value) => ({
        type: "object",
        patternProperties: { "^\\d+$": value },
        additionalProperties: false,
      })),
      fc.array(tie("kind"), { minLength: 2, maxLength: 3 }).map((anyOf) => ({ anyOf })),
      fc.array(tie("kind"), { minLength: 2, maxLength: 3 }).map((kinds) => ({
        oneOf: kinds.map((a, at) => closed({ tag: { const: WORDS[at] }, a }, ["tag", "a"])),
      })),
    ),
    object: fc
      .tuple(tie("kind"), tie("kind"), fc.subarray(["a", "b"]))
      .map(([a, b, required]) => closed({ a, b }, required)),
  }));
  const $defs = { tree: closed({ kids: { type: "array", items: { $ref: "#/$defs/tree" } } }, ["kids"]) };

  it("a program that sees only the questions reaches valid parameters, unless a secret is needed", () => {
    let reached = 0;
    fc.assert(
      fc.property(kind, fc.nat(11), (field, turn) => {
        const schema = { ...closed({ field }, ["field"]), $defs };
        try {
          const { parameters } = answerAll((answers) => plan({ schema }, { answers }), turn);
          expect(new Validator(structuredClone(schema) as any, "2020-12").validate(parameters).errors).toEqual([]);
          expect(plan({ schema, values: parameters })).toMatchObject({ questions: [], parameters });
          reached++;
        } catch (error) {
          if (!(error instanceof Refusal) || !JSON.stringify(field).includes("password")) throw error;
          expect(error.message).toMatch(/^(values\.field|"(Field|A|B)\?").*secret/);
        }
      }),
      { seed: 17, numRuns: 300 },
    );
    expect(reached).toBeGreaterThan(240);
  });
});

describe("for any JSON that looks a little like a schema", () => {
  it("planning gives a plan or a refusal, and never crashes", () => {
    const reference = fc.constantFrom("#", "#/properties/a", "#/$defs/a", "#/allOf/0", "#a", "#/%", "x");
    const types = fc.constantFrom("object", "string", "array", "boolean", "integer", "null");
    const key = fc.constantFrom("a", "b", "a.b", "", "__proto__", "constructor");
    const { node } = fc.letrec<{ node: any; map: any; list: any; entry: any }>((tie) => ({
      node: fc.oneof(
        { maxDepth: 4 },
        fc.boolean(),
        ...Array(6).fill(fc.array(tie("entry"), { maxLength: 4 }).map(Object.fromEntries)),
      ),
      map: fc.array(fc.tuple(key, tie("node")), { maxLength: 3 }).map(Object.fromEntries),
      list: fc.array(tie("node"), { minLength: 1, maxLength: 3 }),
      entry: fc.oneof(
        fc.tuple(
          fc.constantFrom("properties", "properties", "$defs", "dependentSchemas", "patternProperties"),
          tie("map"),
        ),
        fc.tuple(
          fc.constantFrom(
            "items",
            "not",
            "if",
            "then",
            "else",
            "contains",
            "additionalProperties",
            "unevaluatedProperties",
          ),
          tie("node"),
        ),
        fc.tuple(fc.constantFrom("allOf", "anyOf", "oneOf", "items", "prefixItems"), tie("list")),
        fc.tuple(fc.constant("type"), fc.oneof(types, fc.array(types, { maxLength: 3 }))),
        fc.tuple(fc.constantFrom("required", "enum"), fc.array(key, { maxLength: 3 })),
        fc.tuple(fc.constant("$ref"), reference),
        fc.tuple(
          fc.constantFrom("const", "default", "minimum", "maxItems", "x-safe", "$id", "$async", "format", "nullable"),
          scalar,
        ),
        fc.tuple(
          fc.constantFrom("x-when", "x-aliases"),
          fc.array(fc.tuple(key, scalar), { maxLength: 1 }).map(Object.fromEntries),
        ),
      ),
    }));
    const value = fc.oneof(
      scalar,
      fc.array(scalar, { maxLength: 2 }),
      fc.record({ a: scalar }, { noNullPrototype: true }),
    );
    const values = fc.array(fc.tuple(key, value), { maxLength: 3 }).map(Object.fromEntries);
    fc.assert(
      fc.property(node, node, node, values, (root, a, b, given) => {
        const schema = { properties: { a, b }, required: ["a"], ...root };
        unlessRefused(() => {
          checkSkill({ schema });
          renderMenu(plan({ schema, values: given }).questions);
          plan({ schema, values: given }, { answers: [given] });
        });
      }),
      { seed: 13, numRuns: 1000 },
    );
  });
});
