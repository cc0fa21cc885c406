import { questionsOf } from "../lib/cli/proxy/form";
import { requiring } from "../test/support/planning";
import { expectAccessible } from "./support/accessibility";
import { expect, test } from "./support/fixtures";
import { card, openCard } from "./support/inbox";

test("a completed call shows each argument once, and a form has a date control and its header", async ({
  page,
  agent,
}) => {
  await page.setViewportSize({ width: 390, height: 844 });
  const call = await agent.ask({
    action: { tool: "manage_notes", server: "notes", input: { folder: "Drafts of March" } },
    schema: requiring({ folder: { type: "string" }, action: { enum: ["delete", "list"] } }),
    completeInput: true,
  });
  await openCard(page, call);
  await expect(card(page).getByText("Drafts of March")).toHaveCount(1);
  await card(page)
    .getByRole("button", { name: /delete/ })
    .click();
  const settled = card(page).getByLabel("Settled values");
  await expect(settled.getByRole("term")).toHaveText(["Action"]);
  await expect(card(page).getByText("Drafts of March")).toHaveCount(1);

  const date = { type: "string", format: "date" };
  const requestedSchema = { properties: { day: date }, required: ["day"] };
  const questions = questionsOf({ message: "When?", requestedSchema })?.map((one) => ({ ...one, header: "Report" }));
  await openCard(page, await agent.ask({ title: "notes asks: When?", questions }));
  await expect(card(page).getByRole("group", { name: "day" })).toContainText("Report");
  await expect(card(page).locator("input[type=date]")).toHaveCount(1);
  await expectAccessible(page);
});
