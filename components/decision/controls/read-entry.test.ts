import { expect, it } from "vitest";
import type { Control } from "@/lib/contract/question";
import { BLANK, BLANK_ROW, type Entry } from "./entry";
import { entryOf } from "./fill-entry";
import { readEntry } from "./read-entry";

const MAP: Control = { type: "map", item: { type: "json" } };
const typed = (text: string): Entry => ({ chosen: [], text });
const pairs = (...rows: [string, string][]): Entry => ({
  ...BLANK,
  rows: [...rows.map(([key, value]) => ({ key: typed(key), value: typed(value) })), BLANK_ROW],
});

it("reads free-form values as they look, and skips a blank row", () => {
  const entry = pairs(["a", "12"], ["b", "007"], ["c", '"12"'], ["d", "null"], ["__proto__", "[1]"]);
  expect(JSON.stringify(readEntry(MAP, entry))).toBe('{"value":{"a":12,"b":"007","c":"12","d":null,"__proto__":[1]}}');
});

it("loses no row to a repeated or missing key", () => {
  expect(readEntry(MAP, pairs(["a", "1"], ["a ", "2"]))).toEqual({ fault: 'has the key "a" twice' });
  expect(readEntry(MAP, pairs(["a", "1"], ["", "2"]))).toEqual({ fault: "needs an answer", path: ["Key 2"] });
});

it("keeps the other keys of an open object while its fault is corrected", () => {
  const control: Control = { ...MAP, type: "object", members: [{ name: "n", title: "N", type: "number" }] };
  const entry = entryOf(control, { n: "many", note: " 12" });
  expect(readEntry(control, entry)).toMatchObject({ path: ["N"] });
  expect(readEntry(control, { ...entry, parts: new Map([["n", typed("3")]]) })).toEqual({
    value: { n: 3, note: " 12" },
  });
});

it("takes two quotation marks for empty text, where that is allowed", () => {
  expect(readEntry({ type: "map", item: { type: "text" } }, pairs(["a", '""']))).toEqual({ value: { a: "" } });
  expect(readEntry({ type: "map", item: { type: "text", min: 1 } }, pairs(["a", '""']))).toHaveProperty("fault");
});
