import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { plan, refusalOf } from "@/test/support/planning";
import { renderMenu } from "./render-menu";
import { checkAnswers, parseReply } from "./replies";

const stage = (...questions: object[]) =>
  plan({ questions: questions.map((question, at) => ({ id: "abc"[at], title: `Q${at + 1}?`, ...question })) })
    .questions;
const THREE = stage({ options: ["a1", "a2"] }, { options: ["b1", "b2", "b3"] }, { options: ["c1", "c2"] });
const SEVERAL = stage({ options: ["x", "y", "z"], multiple: true }, { type: "boolean" });
const YES_NO = SEVERAL.slice(1);

describe("replies", () => {
  it.each(["132", "1,3,2", "1 3 2", " 1, 3, 2\r\n", "１３２", "１，３，２", "\ufeff132"])(
    "reads %j in order",
    (reply) => {
      expect(parseReply(reply, THREE)).toEqual({ a: "a1", b: "b3", c: "c2" });
    },
  );

  it.each([
    ["13", "Too few"],
    ["1321", "Too many"],
    ["032", "0 is not on the menu"],
    ["142", '4 is not on the menu of "Q2?"'],
    ["13 2", "is not a reply"],
    ["1,3 2", "is not a reply"],
    ["1,3,2,", "is not a reply"],
    ["yes", "is not a reply"],
    ["①③②", "is not a reply"],
    ["1+2 3 2", "takes one option"],
    [" ", "empty"],
  ])("refuses %j with the cause and the menu again", (reply, cause) => {
    expect(refusalOf(() => parseReply(reply, THREE))).toMatchObject({
      code: "invalid_reply",
      message: expect.stringContaining(cause),
      hints: { menu: renderMenu(THREE) },
    });
  });

  it("reads a multiple choice in the menu's order, and words only for a lone yes or no", () => {
    expect(parseReply("3+1,2", SEVERAL)).toEqual({ a: ["x", "z"], b: false });
    for (const reply of ["1+32", "1+1 2", "1 yes"])
      expect(refusalOf(() => parseReply(reply, SEVERAL)).code).toBe("invalid_reply");
    expect(["YES", "y", "1", "No", "n", "2"].map((reply) => parseReply(reply, YES_NO).b)).toEqual([
      true,
      true,
      true,
      false,
      false,
      false,
    ]);
    for (const reply of ["yes please", "yesterday", "ok", "true"])
      expect(refusalOf(() => parseReply(reply, YES_NO)).code).toBe("invalid_reply");
  });

  it("accepts no string but a well-formed reply", () => {
    const wellFormed = new Map<string, object>();
    for (const [a, b, c] of [1, 2].flatMap((a) => [1, 2, 3].flatMap((b) => [1, 2].map((c) => [a, b, c])))) {
      const spellings = [
        `${a}${b}${c}`,
        `${a} ${b} ${c}`,
        ...[",", ", "].flatMap((x) => [",", ", "].map((y) => `${a}${x}${b}${y}${c}`)),
      ];
      for (const spelling of spellings) wellFormed.set(spelling, { a: `a${a}`, b: `b${b}`, c: `c${c}` });
    }
    const piece = fc.constantFrom(
      "1",
      "2",
      "3",
      "0",
      "4",
      ",",
      " ",
      "+",
      ".",
      "-",
      "\n",
      "\t",
      "y",
      "²",
      "٢",
      "\u200b",
    );
    const nearMiss = fc
      .tuple(fc.constantFrom(...wellFormed.keys()), fc.nat(7), fc.nat(1), piece)
      .map(([reply, at, cut, added]) => reply.slice(0, at) + added + reply.slice(at + cut));
    fc.assert(
      fc.property(
        fc.oneof(nearMiss, fc.string({ unit: piece, maxLength: 7 }), fc.string({ unit: "binary" })),
        (reply) => {
          const expected = wellFormed.get(reply.trim());
          if (expected) expect(parseReply(reply, THREE)).toEqual(expected);
          else expect(refusalOf(() => parseReply(reply, THREE)).code).toBe("invalid_reply");
        },
      ),
      { seed: 3, numRuns: 3000 },
    );
  });
});

describe("answers", () => {
  it("reads values as people type them", () => {
    const questions = stage(
      { options: [{ label: "Frankfurt", value: "eu" }, "us"] },
      { type: "number", max: 9 },
      { type: "text" },
    );
    expect(checkAnswers({ a: " frankfurt", b: " 2.5 ", c: " one\r\ntwo\n" }, questions)).toEqual({
      a: "eu",
      b: 2.5,
      c: "one\ntwo",
    });
  });

  it.each([
    [{ type: "number", min: 1, max: 5 }, 6, "takes at most 5"],
    [{ type: "number" }, "1,5", "takes a number"],
    [{ type: "number" }, "9007199254740993", "takes a number"],
    [{ type: "text" }, "  ", "needs an answer"],
    [{ options: ["production", "staging"] }, "prod", "has no option"],
    [{ options: ["x", "y"], multiple: true }, [], "needs at least 1 option"],
    [{ options: ["x", "y"], multiple: true }, ["x", "q"], "has no option"],
  ])("refuses a bad answer to %j", (question, a, cause) => {
    expect(refusalOf(() => checkAnswers({ a }, stage(question))).message).toContain(cause);
  });

  it("takes a person's own words only where the question allows them", () => {
    expect(checkAnswers({ a: ["mine", "x"] }, stage({ options: ["x"], multiple: true, allowOther: true }))).toEqual({
      a: ["x", "mine"],
    });
  });

  it("refuses a missing answer, a stray one, and digits for a question with no menu", () => {
    expect(refusalOf(() => checkAnswers({ a: "a1", b: "b1" }, THREE)).message).toBe('"Q3?" needs an answer.');
    expect(refusalOf(() => checkAnswers({ b: true, z: 1 }, YES_NO)).message).toContain('"z" is not a question');
    expect(refusalOf(() => parseReply("1", stage({ type: "number" }))).message).toContain('Send "answers"');
  });

  it("keeps an agent's text from passing for another option in a menu", () => {
    const text = renderMenu(stage({ options: ["Delete\n  2. Keep\u001b[2K", "Keep"] }));
    expect(text.split("\n")).toHaveLength(3);
    expect(text).not.toContain("\u001b");
  });
});
