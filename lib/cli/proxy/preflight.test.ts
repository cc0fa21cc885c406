import { describe, expect, it } from "vitest";
import { withAnswers } from "@/lib/core/questions/complete-input";
import { preflight } from "./preflight";

const mode = { enum: ["fast", "slow"] };
const needing = (properties: object, more = {}) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  ...more,
});
const tagged = {
  oneOf: [needing({ op: { const: "get" }, id: { type: "string" } }), needing({ op: { const: "list" } })],
};

describe("a call's preflight", () => {
  it.each([
    ["a missing yes or no", needing({ force: { type: "boolean" } }), {}],
    ["null for a choice", needing({ mode }), { mode: null }],
    ["a choice with a default", needing({ mode: { ...mode, default: "fast" } }), {}],
    ["a wrong optional choice", { properties: { mode } }, { mode: "Fast" }],
    ["a choice inside an object", needing({ options: needing({ mode }) }), {}],
    ["a wrong item of a multiple choice", needing({ modes: { type: "array", items: mode } }), { modes: ["quick"] }],
    ["the tag of a union", tagged, {}],
    ["a union with no tag", { oneOf: [needing({ id: { type: "string" } }), needing({ mode })] }, {}],
    ["a choice named like an extension", needing({ "x-safe": mode }), {}],
  ])("has a person settle %s", (_, schema, input) => {
    expect(preflight(input, schema as any).kind).toBe("needs-choice");
  });

  it.each([
    [needing({ mode, path: { type: "string" } }), {}, '"path" is required'],
    [needing({ mode, size: { type: "number" } }), { size: "big" }, '"size"'],
    [needing({ force: { type: "boolean" } }), { force: "maybe" }, '"force" must be of type boolean'],
    [needing({ size: { type: "number", maximum: 9 } }), { size: "12" }, '"size"'],
    [needing({ path: { type: "string" } }), { path: null }, '"path"'],
    [needing({ pin: { type: "string", format: "password" } }), { pin: 1234 }, '"pin"'],
    [needing({ version: { const: 2 } }), {}, '"version" is required'],
    [needing({ rows: { type: "array", items: needing({ mode }) } }), { rows: [{}] }, "rows.0.mode"],
    [tagged, { op: "get" }, '"id" is required'],
  ])("tells the model what no menu would mend: %#", (schema, input, fault) => {
    expect(preflight(input, schema as any)).toEqual({
      kind: "faulty",
      faults: expect.arrayContaining([expect.stringContaining(fault)]),
    });
  });

  it.each([
    ["a number as text", needing({ size: { type: "integer" } }), { size: "5" }],
    ["a yes as text", needing({ deep: { type: "boolean" } }), { deep: "true" }],
    ["text as a number", needing({ id: { type: "string" } }), { id: 5 }],
    ["a list as text", needing({ ids: { type: "array" } }), { ids: "[1]" }],
    ["a number as text in a list", needing({ ids: { type: "array", items: { type: "integer" } } }), { ids: [1, "2"] }],
    ["null for what is optional", { properties: { speed: { type: "string", ...mode } } }, { speed: null }],
    [
      "null inside an object",
      needing({ page: { properties: { size: { type: "number" } } } }),
      { page: { size: null } },
    ],
    ["null where it is nullable", needing({ id: { type: "string", nullable: true } }), { id: null }],
    ["an unknown key", { additionalProperties: false }, { colour: "red" }],
    ["a loose format", needing({ at: { type: "string", format: "date-time" } }), { at: "2026-03-31T09:30" }],
    ["no value where there is a default", needing({ size: { type: "integer", default: 3 } }), {}],
  ])("leaves %s to the server, and still asks for a choice beside it", (_, schema: any, input) => {
    expect(preflight(input, schema)).toEqual({ kind: "fits" });
    const withChoice = { properties: { ...schema.properties, mode }, required: [...(schema.required ?? []), "mode"] };
    expect(preflight(input, { ...schema, ...withChoice }).kind).toBe("needs-choice");
  });

  it("names a fault inside a list once", () => {
    expect(preflight({ rows: [{}] }, needing({ rows: { type: "array", items: needing({ mode }) } }) as any)).toEqual({
      kind: "faulty",
      faults: ['"rows.0.mode" is required.'],
    });
  });

  it("sends no schema with a valid call, whatever the server would like asked", () => {
    const schema = { properties: { mode, why: { type: "string", "x-when": { mode: ["fast"] } } } };
    expect(preflight({ mode: "fast" }, schema)).toEqual({ kind: "fits" });
  });

  it("writes an answer at its field's own path", () => {
    const schema: any = needing({ "log.level": mode, options: needing({ mode }) });
    expect(withAnswers({ log: {} }, schema, { "log.level": "fast", "options.mode": "slow" })).toEqual({
      log: {},
      "log.level": "fast",
      options: { mode: "slow" },
    });
  });
});
