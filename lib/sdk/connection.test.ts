import { expect, it } from "vitest";
import { serverUrl } from "./connection";

it("gives a server's address one spelling", () => {
  expect(serverUrl(" HTTPS://Sayso.Example.com:443/inbox/ ")).toBe("https://sayso.example.com/inbox");
});

it.each([
  ["https://admin:hunter2@sayso.example.com", /cannot hold a user name or a password/],
  ["admin:hunter2@sayso.example.com", /not a server's address/],
  ["sayso_hunter2", /not a server's address/],
])("refuses %s without quoting it", (typed, cause) => {
  expect(() => serverUrl(typed)).toThrow(cause);
  expect(() => serverUrl(typed)).not.toThrow(/hunter2/);
});
