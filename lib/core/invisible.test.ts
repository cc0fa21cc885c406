import { expect, it } from "vitest";
import { revealInvisible } from "./invisible";

it.each([
  ["a zero-width space", "r\u200bm", "r‹U+200B›m"],
  ["a change of direction", "\u202egnp.exe", "‹U+202E›gnp.exe"],
  ["a terminal escape", "\u001b[2K", "‹U+001B›[2K"],
  ["a carriage return", "rm x\rls", "rm x‹U+000D›ls"],
  ["a space that the shell does not split on", "a\u00a0b", "a‹U+00A0›b"],
  ["a tag character", "a\u{e0041}", "a‹U+E0041›"],
  ["a blank letter", "\u3164", "‹U+3164›"],
  ["a joiner outside an emoji", "a\u200db", "a‹U+200D›b"],
])("draws %s", (_name, text, shown) => {
  expect(revealInvisible(text)).toBe(shown);
});

it("leaves ordinary text, tabs, new lines and emoji alone", () => {
  const text = "Größe 日本語 مرحبا\n\t👩‍💻 👩🏽‍💻 ❤️";
  expect(revealInvisible(text)).toBe(text);
});
