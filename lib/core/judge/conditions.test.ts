import { expect, it } from "vitest";
import { evaluateCondition } from "./conditions";

const isSmall = (input) => evaluateCondition({ path: "input.price.cents", op: "<", value: 100 }, { input });

it.each([
  [{ price: { cents: 5 } }, true],
  [{ "price.cents": 5 }, true],
  [{ price: { cents: 999 }, Other: 1, other: 2 }, false],
])("reads a value that is given once: %j", (input, expected) => {
  expect(isSmall(input)).toBe(expected);
});

it.each([
  { price: { cents: 5, Cents: 999 } },
  { price: { cents: 5, centſ: 999 } },
  { price: { cents: 5 }, PRICE: { cents: 999 } },
  { "price.cents": 5, price: { cents: 999 } },
])("cannot tell when a tool could read another value than the rule does: %j", (input) => {
  expect(isSmall(input)).toBeNull();
});
