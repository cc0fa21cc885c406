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
    [needing({ mode, size: { type: "number" } }), { size: "12" }, '"size"'],
    [needing({ force: { type: "boolean" } }), { force: "true" }, '"force" must be of type boolean'],
    [needing({ mode }, { additionalProperties: false }), { colour: "red" }, '"colour" is not allowed'],
    [needing({ version: { const: 2 } }), {}, '"version" is required'],
    [needing({ rows: { type: "array", items: needing({ mode }) } }), { rows: [{}] }, "rows.0.mode"],
    [tagged, { op: "get" }, '"id" is required'],
  ])("tells the model what no menu would mend: %#", (schema, input, fault) => {
    expect(preflight(input, schema as any)).toEqual({
      kind: "faulty",
      faults: expect.arrayContaining([expect.stringContaining(fault)]),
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
