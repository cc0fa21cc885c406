import { shell } from "../test/support/client";
import { expectAccessible } from "./support/accessibility";
import { expect, test } from "./support/fixtures";
import { button } from "./support/inbox";

const refund = (cents: number) => ({ action: { tool: "refund", input: { cents, currency: "usd" } } });

test("an admin drafts a rule, tries it, sees what it would have changed, and saves it", async ({
  page,
  admin,
  agent,
}) => {
  await admin.answer(await agent.ask({ ...refund(2000), title: "Refund order 17" }), "2");
  await page.goto("/policy");
  await expect(page.getByText("No rules yet")).toBeVisible();
  await expectAccessible(page);

  await button(page, "New rule").click();
  const editor = page.getByRole("dialog", { name: "New rule" });
  await editor.getByLabel("Name").fill("small-refunds");
  await editor.getByRole("tab", { name: "Allow" }).click();
  await button(page, "Add to draft").click();
  await expect(editor.getByRole("alert")).toHaveText("An allow rule must say what it matches");
  await editor.getByLabel("Tool").fill("refund");
  await button(page, "Add a condition").click();
  await editor.getByLabel("Argument").fill("input.cents");
  await editor.getByLabel("Comparison").selectOption("<");
  await editor.getByLabel("Value").fill("5000");
  await editor.getByRole("checkbox", { name: "spends money" }).check();
  await editor.getByRole("checkbox", { name: "changes shared state" }).check();
  await expectAccessible(page);
  await button(page, "Add to draft").click();

  const answer = page.getByRole("status", { name: "What would happen" });
  await page.getByRole("tab", { name: "Tool call" }).click();
  await page.getByLabel("Tool name").fill("refund");
  await page.getByLabel("Arguments").fill('{"cents": 2000, "currency": "usd"}');
  await expect(answer).toContainText("because of small-refunds");
  await page.getByLabel("Arguments").fill('{"cents": 20000, "currency": "usd"}');
  await expect(answer).toHaveText("AsksRefunds $200.");
  expect((await admin.ok("GET", "/projects/default/policy")).rules).toEqual([]);

  await button(page, "Review and save").click();
  await expect(page.getByText("1 request that a person denied would have gone through")).toBeVisible();
  await expect(page.getByRole("link", { name: "Refund order 17" })).toBeVisible();
  await expectAccessible(page);
  await button(page, "Save policy").click();
  await expect(page.getByText("Version 1")).toBeVisible();
  expect((await agent.ask(refund(2000))).status).toBe("approved");
});

test("a rule shows the invisible characters in what it matches", async ({ page, admin }) => {
  const rules = [{ id: "tidy", then: "ask", match: { command: "frobctl\u200b tidy" } }];
  await admin.ok("PUT", "/projects/default/policy", { rules });
  await page.goto("/policy");
  await expect(page.getByRole("region", { name: "Rules" })).toContainText("frobctlU+200B tidy");
});

test("a draft never overwrites what another admin saved meanwhile", async ({ page, admin }) => {
  await page.goto("/policy");
  await page.getByRole("radio", { name: /Throwaway/ }).check();
  await admin.ok("PUT", "/projects/default/policy", { stakes: "important" });
  await button(page, "Review and save").click();
  await button(page, "Save policy").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Someone saved version 1");
  await button(page, "Keep editing").click();
  await button(page, "Discard").click();
  await expect(page.getByRole("radio", { name: /Important/ })).toBeChecked();
});

test("an admin sees a new scope and revokes it", async ({ page, admin, agent }) => {
  await page.goto("/policy");
  await admin.answer(await agent.ask(shell("frobctl tidy")), "1", { remember: true });
  await button(page, "Revoke frobctl tidy").click();
  await expect(page.getByText("Nothing yet.")).toBeVisible();
  expect((await agent.ask(shell("frobctl tidy"))).status).toBe("pending");
});
