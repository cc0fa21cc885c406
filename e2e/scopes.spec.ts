import { shell } from "../test/support/client";
import { expectAccessible } from "./support/accessibility";
import { expect, PHONE, test } from "./support/fixtures";
import { answersSentBy, button, card, cardReady, openAndStopTime, openCard } from "./support/inbox";

const inRun = (command: string, runId = "run") => ({ ...shell(command), runId });

test("one key allows a command for its run, and a call that it lets through leads to the scope", async ({
  page,
  agent,
}) => {
  const first = await agent.ask(inRun("frobctl tidy"));
  await openCard(page, first);
  await expect(button(page, "Allow for this run")).toHaveAccessibleDescription(
    "Allows frobctl tidy with any ordinary arguments for this run of release-bot, for up to 7 days.",
  );
  await expect(button(page, "Allow for the project")).toHaveAccessibleDescription(/every agent in the default project/);
  await expectAccessible(page);
  await page.keyboard.press("3");
  expect((await agent.decision(first, 30)).status).toBe("approved");
  expect((await agent.ask(inRun("frobctl tidy", "another"))).status).toBe("pending");

  await page.goto(`/d/${(await agent.ask(inRun("frobctl tidy -q"))).id}`);
  await expect(card(page)).toContainText("Approved automatically: Test Admin's yes for this run");
  await page.getByRole("link", { name: "See the scope" }).click();
  await button(page, "Revoke frobctl tidy").click();
  await expect(page.getByText("This is no longer in force")).toBeVisible();
  expect((await agent.ask(inRun("frobctl tidy"))).status).toBe("pending");
});

test("a scope is given neither by prose, nor by a key on a card that is not ready or does not offer it", async ({
  page,
  agent,
}) => {
  const sent = answersSentBy(page);
  const push = await agent.ask(inRun("git push origin topic"));
  const next = await agent.ask(inRun("frobctl tidy"));
  await openAndStopTime(page, push);
  for (const keys of ["4", "3 is too many", "j3\n"]) {
    await page.keyboard.type(keys);
    await page.clock.runFor(5000);
    await page.keyboard.press("Escape");
    await cardReady(page);
  }
  await expect(card(page)).toContainText("Allows frobctl tidy");
  await page.keyboard.press("4");
  await expect(card(page)).toContainText("Sending “Allow for the project”");
  await page.keyboard.press("Escape");
  await page.clock.runFor(5000);
  expect([sent, (await agent.decision(next)).status]).toEqual([[], "pending"]);
});

test("a never that one approver says stops the card that another has open, and can be found and revoked", async ({
  page,
  agent,
  pageOf,
}) => {
  const [mine, theirs] = [
    await agent.ask(inRun("git push origin a")),
    await agent.ask(inRun("git push origin b", "other")),
  ];
  await openCard(page, mine);
  const other = await pageOf("approver", "Second Approver");
  await openCard(other, theirs);
  await other.keyboard.press("d");
  await other.getByRole("textbox", { name: "Note" }).fill("Open a pull request <b>first</b>");
  await other.getByRole("radio", { name: /Never in this project Stops git push for every agent/ }).check();
  await expectAccessible(other);
  await button(other, "Deny, and never again").click();

  await cardReady(page, "Approve");
  await expect(card(page)).toContainText('Second Approver said never to git push: "Open a pull request <b>first</b>"');
  await expect(button(page, "Allow for this run")).toHaveCount(0);
  await page.getByRole("link", { name: "See the never" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "git push" })).toContainText(
    "Every agent in the default project",
  );

  await other.getByRole("link", { name: "Scopes" }).click();
  await other.getByRole("searchbox", { name: "Search scopes and nevers" }).fill("nothing like it");
  await expect(other.getByText("Nothing matches.")).toBeVisible();
  await other.getByRole("searchbox", { name: "Search scopes and nevers" }).fill("PUSH");
  await expect(button(other, "Revoke git push")).toBeVisible();
  await expectAccessible(other);
  await button(other, "Revoke git push").click();
  await other.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByText("This is no longer in force")).toBeVisible();
  expect((await agent.ask(inRun("git push"))).verdict.kind).toBe("CONFIRM");
});

test("an auditor sees scopes, and can neither give nor revoke one", async ({ admin, agent, pageOf }) => {
  await admin.answer(await agent.ask(inRun("frobctl tidy")), "1", { remember: "run" });
  const page = await pageOf("auditor");
  await page.goto(`/d/${(await agent.ask(inRun("quux list"))).id}`);
  await expect(card(page)).toContainText("quux list");
  await expect(page.getByRole("button", { name: /^Allow/ })).toHaveCount(0);
  await page.goto("/scopes");
  await expect(page.getByRole("link", { name: "One run of release-bot" })).toBeVisible();
  await expect(page.getByRole("button", { name: /^Revoke/ })).toHaveCount(0);
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("the offers leave the action and the plain answers in view", async ({ page, agent }) => {
    const asked = await agent.ask(inRun("go run ./cmd/migrate-the-catalogue-of-products --verbose"));
    await openCard(page, asked);
    for (const name of ["Allow for this run", "Allow for the project", "Yes", "No"])
      await expect(button(page, name)).toBeInViewport({ ratio: 1 });
    await expect(card(page).getByRole("note", { name: "Why" })).toBeInViewport();
    await expectAccessible(page);
    await button(page, "Allow for this run").tap();
    expect((await agent.decision(asked, 30)).status).toBe("approved");
  });
});
