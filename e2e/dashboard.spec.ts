import { seedDecisions } from "./support/seed";
import { expectAccessible } from "./support/accessibility";
import { expect, PHONE, test } from "./support/fixtures";

test("the dashboard's figures open their decisions, and a repeated question opens a drafted rule", async ({
  page,
  server,
  admin,
}) => {
  await page.goto("/dashboard?days=12");
  await expect(page.getByRole("combobox", { name: "Dates" })).toHaveValue("");
  await expect(page.getByText("No decisions in these dates")).toBeVisible();
  // Few enough that the busiest day fits on one page of the list, whatever the hour now.
  await seedDecisions(server.storage.env, 500, 20);
  await page.reload();
  const rows = page.getByRole("list", { name: "Decisions" }).getByRole("listitem");
  const { byStatus, volume } = await admin.ok("GET", "/dashboard");
  const bars = page.getByRole("region", { name: "Volume" }).locator(".recharts-bar-rectangle path");
  await expect(bars.first()).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("link", { name: `Denied ${byStatus.denied.count}` }).click();
  await expect(rows).toHaveCount(byStatus.denied.count);
  await expect(page.getByRole("combobox", { name: "Status" })).toHaveValue("denied");

  await page.goBack();
  await bars.nth(1).click();
  const secondDay = volume.periods.filter((period: any) => period.byStatus.approved.count > 0)[1];
  await expect(rows).toHaveCount(secondDay.byStatus.approved.count);

  await page.goBack();
  await page.setViewportSize(PHONE.viewport);
  await expect(bars.first()).toBeVisible();
  await expectAccessible(page);
  await page
    .getByRole("row", { name: "Push the release branch" })
    .first()
    .getByRole("link", { name: /^Draft/ })
    .click();
  await page.getByRole("dialog").getByRole("button", { name: "Done" }).click();
  await expect(page.getByRole("region", { name: "Rules" })).toContainText("git push origin release");
  await expect(page.getByText("Not saved yet")).toBeVisible();
});
