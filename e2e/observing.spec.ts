import { ApiClient, shell } from "../test/support/client";
import { expectAccessible } from "./support/accessibility";
import { expect, PHONE, test } from "./support/fixtures";

test("the report appears with the first observed call, opens its examples, and leads to a saved rule", async ({
  page,
  server,
  admin,
}) => {
  const entry = page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name: "Observing" });
  await page.goto("/observing");
  await expect(page.getByText("Nothing was observed in these days")).toBeVisible();
  await expect(entry).toBeHidden();

  const { key } = await admin.ok("POST", "/keys", { agent: "claude-code", owner: admin.email });
  for (const command of ["ls", "git reset --hard", ...[1, 2, 3].map((shard) => `frobnicate sync --shard ${shard}`)])
    await new ApiClient(server.url, key).ask({ ...shell(command), runId: "first", observe: true });
  await page.goto("/dashboard");
  await expect(page.getByText("These figures leave out 5 observed calls.")).toBeVisible();
  await entry.click();
  await expect(page.getByRole("definition").first()).toHaveText("4 of 5 calls");
  const sync = page.getByRole("listitem").filter({ has: page.getByRole("heading", { name: "frobnicate sync" }) });
  await expect(sync).toContainText("on its first card, would spare 2 of 3");
  await expect(page.getByRole("link", { name: /^Draft/ })).toHaveCount(1);
  await expect(page.getByRole("region", { name: "Begin enforcing" })).toContainText("sayso connect claude-code");
  await expectAccessible(page);

  await page.getByRole("link", { name: "git reset --hard" }).click();
  await expect(page.getByText("Only observed. Sayso would have asked a person", { exact: true })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Observed", pressed: true }).click();
  await page.getByRole("tab", { name: "Withdrawn" }).click();
  await expect(page.getByText("Nothing yet")).toBeVisible();

  await entry.click();
  await sync.getByRole("link", { name: "Draft an allow rule" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Done" }).click();
  await page.getByRole("button", { name: /^Review/ }).click();
  await expect(page.getByRole("dialog")).toContainText("frobnicate sync --shard 3");
  await page.getByRole("dialog").getByRole("button", { name: /^Save/ }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await entry.click();
  await expect(sync).toContainText("Today’s policy lets these through.");
  await page.setViewportSize(PHONE.viewport);
  await expectAccessible(page);
});
