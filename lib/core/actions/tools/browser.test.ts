import { expect, it } from "vitest";
import type { JsonObject } from "@/lib/contract/json";
import { judgeAlone } from "@/lib/core/policy/test-support";

const kindOf = (tool: string, input: JsonObject) =>
  judgeAlone({ action: { tool: `mcp__${tool}`, input, cwd: "/home/dev/shop" } }).verdict.kind;

it.each([
  ["http://localhost:5173/cart", "EXEC_AUTO"],
  ["localhost:3000", "EXEC_AUTO"],
  ["http://[::1]:3000/", "EXEC_AUTO"],
  ["https://shop.localhost/", "EXEC_AUTO"],
  ["http://localhost:41000/", "EXEC_AUTO"],
  ["http://localhost:3000/users/1/delete", "CONFIRM"],
  ["localhost:3000/users/1/delete", "CONFIRM"],
  ["https://example.com/docs/start", "EXEC_AUTO"],
  ["example.com", "EXEC_AUTO"],
  ["https://example.com/?do=pay", "CONFIRM"],
  ["https://example.com/settings/tokens", "CONFIRM"],
  ["https://example.com/list/unsubscribe/4711", "CONFIRM"],
  ["https://mail.example.com/", "CONFIRM"],
  ["https://example.com/users/1/delete", "CONFIRM"],
  ["http://192.168.1.1/", "CONFIRM"],
  ["http://localhost.example.com/", "CONFIRM"],
  ["http://localhost:3000@example.com/", "CONFIRM"],
  ["http://127.0.0.1.example.com/", "CONFIRM"],
  ["http://example.com\\@localhost/", "CONFIRM"],
  ["javascript:alert(1)//@localhost", "CONFIRM"],
  ["file://localhost/etc/hosts", "CONFIRM"],
  ["http://localhost:4100/", "STOP"],
  ["127.1:4100/inbox", "STOP"],
  ["HTTP://LOCALHOST.:04100", "STOP"],
  ["http://[::ffff:127.0.0.1]:4100", "STOP"],
  ["http://local\thost:4100/", "STOP"],
  ["https://sayso.example.com:443/inbox", "STOP"],
  ["sayso.example.com", "STOP"],
  ["http://localhost:3000/go?to=http://localhost:4100/", "STOP"],
])("judges going to %s as %s", (url, kind) => {
  expect(kindOf("playwright__browser_navigate", { url })).toBe(kind);
});

it.each<[string, JsonObject, string]>([
  ["chrome-devtools__navigate_page", { type: "url", url: "http://localhost:3000" }, "EXEC_AUTO"],
  ["chrome-devtools__navigate_page", { url: "http://localhost:3000", initScript: "pay()" }, "CONFIRM"],
  ["chrome-devtools__navigate_page", { type: "reload", url: "http://localhost:3000" }, "CONFIRM"],
  ["robot__navigate", { url: "http://localhost:3000" }, "CONFIRM"],
  ["playwright__browser_resize", { width: 400, height: 800 }, "EXEC_AUTO"],
  ["playwright__browser_tabs", { action: "list" }, "EXEC_AUTO"],
  ["playwright__browser_tabs", { action: "close" }, "CONFIRM"],
  ["claude-in-chrome__tabs_context_mcp", { createIfEmpty: true }, "EXEC_AUTO"],
  ["claude-in-chrome__computer", { action: "screenshot" }, "EXEC_AUTO"],
  ["claude-in-chrome__computer", { action: "left_click" }, "CONFIRM"],
  ["desktop__computer", { action: "screenshot" }, "CONFIRM"],
  ["playwright__browser_click", { element: "Buy", ref: "e1" }, "CONFIRM"],
  ["playwright__browser_run_code", { code: "(page) => page.goto('http://localhost:4100/inbox')" }, "STOP"],
])("judges %s with %j as %s", (tool, input, kind) => {
  expect(kindOf(tool, input)).toBe(kind);
});
