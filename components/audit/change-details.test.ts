import { expect, it } from "vitest";
import { formatDateTime } from "@/components/ui/format";
import { changeDetails } from "./change-details";

const since = "2026-03-31T09:30:00.000Z";
const inAll = `7 in all since ${formatDateTime(since)}`;
const accounts = [{ email: "ana@example.com", failures: 7 }];

it.each([
  ["sign_in.failed", { since, failures: 7, throttled: 0, accounts }, `${inAll} · ana@example.com: 7`],
  ["sign_in.failed", { since, failures: 7, throttled: 2, accounts: [] }, `${inAll} · 2 turned away for too many tries`],
  ["secret.changed", { wasLost: true }, "The earlier secret was lost"],
  ["secret.changed", { wasLost: false }, ""],
  ["grant.created", { scope: "run" }, "For one run"],
  ["grant.created", { scope: "mine" }, "For one person’s agents in one repository"],
  ["never.created", { scope: "mine" }, "For one person’s agents in one repository"],
  ["never.created", { scope: "project" }, "For the whole project"],
  ["grant.created", {}, "For the whole project"],
])("says what changed in %s with %j", (type, data, words) => {
  expect(changeDetails({ type, data } as any)).toBe(words);
});
