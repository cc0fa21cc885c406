import { menuSkill } from "../test/support/skills";
import { expectAccessible } from "./support/accessibility";
import { expect, test } from "./support/fixtures";
import { button, card, cardReady, openCard } from "./support/inbox";

const FIELDS = { region: ["eu", "us"], size: ["small", "large"] };

test("a gate marks its carried values, and each can be changed by key or on a phone", async ({
  page,
  agent,
  admin,
}) => {
  await admin.ok("PUT", "/skills/look", menuSkill(FIELDS));
  await admin.ok("PUT", "/skills/deploy", menuSkill(FIELDS, ["production"]));
  const first = await admin.answer(await agent.ask({ skill: "look", runId: "r" }), { region: "us", size: "large" });
  const decision = await agent.ask({ skill: "deploy", runId: "r" });
  const marks = card(page).getByRole("link", { name: "Confirmed earlier in this run, for look" });

  await openCard(page, decision);
  await expect(marks).toHaveCount(2);
  await expect(marks.first()).toHaveAttribute("href", `/d/${first.id}`);
  await expectAccessible(page);
  await page.keyboard.press("c");
  await page.keyboard.press("c");
  await expect(button(page, "Change Size")).toBeFocused();
  await page.keyboard.press("Enter");
  await cardReady(page, "Size?");
  await card(page).getByRole("button", { name: /small/ }).click();

  await cardReady(page, "Go ahead?");
  await page.keyboard.press("c");
  await cardReady(page, "Region?");
  await page.keyboard.press("b");
  await cardReady(page, "Go ahead?");

  await page.setViewportSize({ width: 390, height: 800 });
  await button(page, "Change Region").click();
  await cardReady(page, "Region?");
  await card(page).getByRole("button", { name: /eu/ }).click();
  await cardReady(page, "Go ahead?");
  await expect(marks).toHaveCount(0);
  await button(page, "Yes").click();
  expect((await agent.decision(decision, 30)).result.parameters).toEqual({ region: "eu", size: "small" });
});
