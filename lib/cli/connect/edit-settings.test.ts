import fc from "fast-check";
import { expect, it } from "vitest";
import type { JsonObject } from "@/lib/contract/json";
import { addHooks, parseSettings, removeHooks } from "./edit-settings";

const OURS = { type: "command", command: "node sayso.cjs hook codex --connection key.json" };
const THEIRS = { type: "command", command: "./format.sh" };
const add = (text: string) => addHooks(text, [["PreToolUse", { hooks: [OURS] }]]);

const groups = fc.array(fc.record({ matcher: fc.string(), hooks: fc.constant([THEIRS]) }), {
  minLength: 1,
  maxLength: 3,
});
const hooks = fc.dictionary(fc.constantFrom("PreToolUse", "Stop"), groups, { minKeys: 1 });
const settings = fc.record({ model: fc.string(), hooks, env: fc.constant({ A: "1" }) }, { requiredKeys: [] });

it("gives back the same settings after adding and removing, however the file is laid out", () => {
  fc.assert(
    fc.property(settings, fc.constantFrom(0, 2, 4, "\t"), fc.constantFrom("\n", "\r\n"), (value, indent, lineEnd) => {
      const added = add(JSON.stringify(value, null, indent).replaceAll("\n", lineEnd));
      expect(JSON.parse(added).hooks.PreToolUse.at(-1)).toEqual({ hooks: [OURS] });
      expect(JSON.parse(add(added))).toEqual(JSON.parse(added));
      expect(JSON.parse(removeHooks(added))).toEqual(value);
    }),
    { seed: 1, numRuns: 200 },
  );
});

it("removes only our hook from a group that the user has added to", () => {
  const text = JSON.stringify({ hooks: { PreToolUse: [{ hooks: [THEIRS, OURS] }] } });
  expect(JSON.parse(removeHooks(text))).toEqual({ hooks: { PreToolUse: [{ hooks: [THEIRS] }] } });
});

it.each(['{\n  "model": "opus" // Mine\n}', '{\n  "model": "opus",\n  // Mine\n}', "{\n  // Mine\n}", "// Mine\n"])(
  "keeps the comment in %j",
  (text) => {
    expect(add(add(text))).toContain("// Mine");
    expect(removeHooks(add(text))).toContain("// Mine");
    expect(parseSettings(removeHooks(add(text)))).toEqual(parseSettings(text));
  },
);

it("keeps a comment that was written next to our hook", () => {
  const text = `{\n  "model": "opus", // Before\n  "hooks": ${JSON.stringify({ Stop: [OURS] })},\n  // After\n  "theme": "dark"\n}`;
  expect(removeHooks(text)).toMatch(/\/\/ Before[^]+\/\/ After/);
  expect(parseSettings(removeHooks(text))).toEqual({ model: "opus", theme: "dark" });
});

it("refuses a file in which the client would not see the hook", () => {
  expect(() => add('{"hooks": {}, "hooks": {}}')).toThrow("twice");
  const entries = ["PreToolUse", "PostToolUse"].map((event): [string, JsonObject] => [event, OURS]);
  expect(() => addHooks('{"hooks": {"PreToolUse": [], "PreToolUse": []}}', entries)).toThrow("twice");
});

it.each([
  ["null", "does not hold a JSON object"],
  ['{"hooks": []}', '"hooks" is not an object'],
  ['{"hooks": {"PreToolUse": null}}', '"PreToolUse" is not a list'],
])("names what is in the way in %s", (text, cause) => {
  expect(() => add(text)).toThrow(cause);
});
