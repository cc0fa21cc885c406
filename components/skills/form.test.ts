import { describe, expect, it } from "vitest";
import { skillNameFor } from "@/lib/contract/tool-definition";
import { EXAMPLES } from "./examples";
import { BLANK_SKILL_FORM, formOfExample, readSchemaText, withSchemaText } from "./form";

const schema = { type: "object", properties: { size: { enum: ["s", "m"] } }, required: ["size"] };
const about = { name: "resize", description: "Resizes" };
const mcp = { ...about, inputSchema: schema };
const TOOL = { name: "resize", definition: { description: "Resizes", schema } };
const toolsIn = (value: unknown) => readSchemaText(JSON.stringify(value)).found?.tools;

describe("reading what was pasted", () => {
  it.each([
    mcp,
    [mcp],
    { tools: [mcp], nextCursor: "2" },
    { jsonrpc: "2.0", id: 1, result: { tools: [mcp] } },
    { ...about, input_schema: schema, cache_control: { type: "ephemeral" } },
    { type: "function", function: { ...about, parameters: schema } },
    { type: "function", ...about, parameters: schema, strict: false },
    { model: "any", functions: [{ ...about, parameters: schema }] },
  ])("finds the tool in %j", (value) => expect(toolsIn(value)).toEqual([TOOL]));

  it("leaves a schema alone whose fields are named as a tool's keys", () => {
    const plain = { properties: { name: {}, parameters: {}, inputSchema: {}, tools: {} } };
    expect(readSchemaText(JSON.stringify(plain))).toEqual({ schema: plain });
  });

  it("keeps a strict tool's schema, and has its nulls filled in", () => {
    const read = (strict: boolean) =>
      toolsIn({ type: "function", function: { name: "a", strict, parameters: schema } });
    expect(read(true)![0].definition.schema).toEqual({ ...schema, "x-null-if-absent": true });
    expect(read(false)![0].definition.schema).toEqual(schema);
  });

  it("takes risks from annotations, and never harmlessness", () => {
    const effects = (annotations: object) => toolsIn({ ...mcp, annotations })![0].definition.effects;
    expect(effects({ readOnlyHint: true, destructiveHint: false, openWorldHint: true })).toBeUndefined();
    expect(effects({ destructiveHint: true, openWorldHint: true })).toEqual(["destructive", "external"]);
  });

  it("says which entries are no tools", () => {
    const { found } = readSchemaText(JSON.stringify([{ type: "web_search_20250305", name: "web_search" }, mcp, 3]));
    expect(found).toEqual({
      tools: [TOOL],
      faults: ["web_search has no schema of its input.", "Entry 3 is not a tool definition."],
    });
    expect(readSchemaText('{"jsonrpc": "2.0", "error": {}}').error).toContain("no list of tools");
  });

  const pretty = JSON.stringify(mcp, null, 2);
  it.each([
    `\uFEFF${pretty}`,
    pretty.replaceAll("\n", "\r\n"),
    pretty.replaceAll("  ", "\u00a0\u00a0"),
    `Here it is:\n\n\`\`\`json\n${pretty}\n\`\`\`\nEnjoy.`,
    `// The tool\n${pretty.replace(/\n}$/, ", /* last */\n}")}`,
  ])("reads it as people save it: %#", (text) => expect(readSchemaText(text).found?.tools).toEqual([TOOL]));

  it.each([
    ['```json\n{\n  "a": 1\n  "b": 2\n}\n```', 'Line 4, at "b": a comma is missing'],
    ['{\n"a": True}', "Line 2, at True: only straight double quotes"],
    ['{"a": 1', "a closing } is missing"],
    ["[".repeat(100_000), "nested too deeply"],
  ])("names the line and the cause: %#", (text, cause) => expect(readSchemaText(text).error).toContain(cause));

  it("finds a skill's name for a real tool's", () => {
    const names = ["GitHub/Create Issue", "_private", "API-post-page", "a.b", "工具"];
    expect(names.map(skillNameFor)).toEqual(["github.create-issue", "private", "api-post-page", "a.b", ""]);
  });
});

describe("a change of the schema field", () => {
  const [example] = EXAMPLES;
  const form = { ...formOfExample(example), text: "my own words" };

  it("keeps an example's values while it is edited, and drops them when it is replaced", () => {
    for (const text of [form.schema.replace("replicas", "copies"), "{", ""])
      expect(withSchemaText(form, text, example)).toEqual({ goes: "here", form: { ...form, schema: text } });
    const text = JSON.stringify(schema);
    expect(withSchemaText(form, text, example)).toEqual({
      goes: "instead",
      form: { ...BLANK_SKILL_FORM, schema: text, text: "my own words" },
    });
  });

  it("keeps a skill's effects and project for its own tool, and starts another draft for another", () => {
    const skill = { ...BLANK_SKILL_FORM, name: "resize", project: "shop", effects: ["money" as const] };
    expect(withSchemaText(skill, JSON.stringify({ ...mcp, name: "Resize" }))).toMatchObject({
      goes: "here",
      form: { project: "shop", effects: ["money"], description: "Resizes" },
    });
    const other = withSchemaText(skill, JSON.stringify({ ...mcp, name: "crop" }));
    expect(other).toMatchObject({ goes: "beside", form: { name: "crop", effects: [] } });
    expect(other.form.project).toBeUndefined();
  });
});
