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

test("a card gives the agent's confidence in plain words, and the audit gives the workings and each link", async ({
  page,
  agent,
  admin,
}) => {
  await admin.ok("PUT", "/skills/look", menuSkill(FIELDS));
  const first = await admin.answer(await agent.ask({ skill: "look", runId: "r" }), { region: "us", size: "large" });
  const signals = { patternMatch: 100, contextMatch: 60, historicalSuccess: 100 };
  const request = { skill: "look", effects: ["destructive"], runId: "r", parentId: first.id, signals };
  const decision = await agent.ask(request);

  await openCard(page, decision);
  await expect(card(page)).toContainText("The agent is 88% sure");
  await expect(card(page)).not.toContainText(/HIGH|_CONFIRM|AUTO_PROCEED|sovereignty/);
  await card(page).getByRole("button", { name: "Use prior confirmation Region: us · Size: large" }).click();
  await cardReady(page, "Go ahead?");
  await admin.ok("POST", `/decisions/${decision.id}/deny`, { note: "Use staging instead" });

  await page.goto(`/audit/${decision.id}?verbose=1`);
  await expect(page.getByText("Follows from decision 1")).toBeVisible();
  await expect(page.getByText("Carried over: Region is us, from decision 1")).toBeVisible();
  await page.getByRole("button", { name: "Denied: Use staging instead" }).click();
  await expect(page.getByRole("region", { name: "How it was judged" })).toContainText(
    /MULTI_STAGE_CONFIRM.*sovereignty 1.*88, HIGH, AUTO_PROCEED_WITH_DISPLAY.*contextMatch 60.*approach_change/s,
  );
});
