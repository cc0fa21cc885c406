import { expect, it } from "vitest";
import { changeDetails } from "./change-details";

const accounts = [{ email: "ana@example.com", failures: 7 }];

it.each([
  ["sign_in.failed", { failures: 7, throttled: 0, accounts }, "7 in all · ana@example.com: 7"],
  ["sign_in.failed", { failures: 7, throttled: 2, accounts: [] }, "7 in all · 2 turned away for too many tries"],
  ["secret.changed", { wasLost: true }, "The earlier secret was lost"],
  ["secret.changed", { wasLost: false }, ""],
])("says what changed in %s with %j", (type, data, words) => {
  expect(changeDetails({ type, data } as any)).toBe(words);
});
