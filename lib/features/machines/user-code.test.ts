import { expect, it } from "vitest";
import { newUserCode, readUserCode } from "./user-code";

it("reads every code that it makes as itself", () => {
  for (const code of Array.from({ length: 500 }, newUserCode)) expect(readUserCode(code.toLowerCase())).toBe(code);
});

it.each([
  "K0P1-58V2",
  " k0p1 58v2\n",
  "kopl–sbuz",
  "KOPI58V2.",
  '"K0P1_58V2"',
  "Ｋ０Ｐ１－５８Ｖ２",
  "корI\u00a0\u200b5вv2",
])("reads %j as people mean it", (typed) => expect(readUserCode(typed)).toBe("K0P1-58V2"));

it.each(["", "K0P1-58V", "K0P1-58V22", "K0P1-58Vж"])("takes %j for no code", (typed) => {
  expect(readUserCode(typed)).toBeUndefined();
});
