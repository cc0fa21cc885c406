import type { Page } from "@playwright/test";
import { Sayso } from "../lib/sdk";
import { RELEASE, RELEASE_SKILLS } from "../test/support/plans";
import { expectAccessible } from "./support/accessibility";
import { expect, PHONE, test } from "./support/fixtures";
import { answersSentBy, button, card, cardReady, openCard, rows } from "./support/inbox";

const steps = (page: Page) => page.getByRole("region", { name: "Plan" }).getByRole("listitem");
const gate = (key: string, ...dependsOn: string[]) => ({ key, dependsOn, title: `Do ${key}`, effects: ["external"] });

test.beforeEach(async ({ admin }) => {
  for (const [name, skill] of Object.entries(RELEASE_SKILLS)) await admin.ok("PUT", `/skills/${name}`, skill);
});

test("three skills with a shared parameter take one stage of questions, and one for each gate", async ({
  page,
  agent,
  server,
}) => {
  const sent = answersSentBy(page);
  const plan = Object.fromEntries(
    RELEASE.map(({ key, ...step }) => [key, { ...step, perform: ({ parameters }) => parameters }]),
  );
  const results = new Sayso({ url: server.url, key: agent.key }).plan(plan);
  await page.goto("/");
  await expect(rows(page)).toHaveText([/Plan of 3 steps/]);
  await expect(page).toHaveTitle(/^\(1\)/);
  await cardReady(page, "For every step.");
  await expect(steps(page)).toHaveText([/Needs answers/, /Waits for build/, /Waits for deploy/]);
  await expect(card(page).getByRole("heading", { level: 3 })).toHaveText(["Region?", "Profile?", "Pace?"]);
  await expectAccessible(page);
  await page.keyboard.type("2");
  await page.getByRole("textbox", { name: "Reply" }).fill("221");
  await page.keyboard.press("Enter");

  await cardReady(page, 'A No also cancels step "announce".');
  await expect(rows(page)).toHaveCount(1);
  await expectAccessible(page);
  await page.keyboard.press("1");
  await expect(card(page).getByRole("heading", { name: "Tell the customers" })).toBeVisible();
  await cardReady(page);
  await page.keyboard.press("1");

  expect(await results).toMatchObject({
    build: { output: { region: "us", profile: "release" } },
    deploy: { output: { zone: "us", pace: "canary" } },
    announce: { output: { market: "us" } },
  });
  expect(sent).toHaveLength(3);
  await expect(card(page)).toBeHidden();
  await expect(rows(page)).toHaveCount(0);
});

test("a key that is held down answers one gate, and another person's answer moves no gate under it", async ({
  page,
  agent,
  admin,
}) => {
  const { decisions } = await agent.ok("POST", "/batches", {
    items: [gate("a"), gate("b", "a"), gate("c", "b"), gate("d", "c")],
  });
  const sent = answersSentBy(page);
  await openCard(page, decisions[3]);
  await expect(card(page).getByRole("heading", { name: "Do a" })).toBeVisible();
  await page.route("**/answer", async (route) => {
    await page.keyboard.down("1");
    await route.continue();
  });
  await page.keyboard.down("1");
  await expect(card(page).getByRole("heading", { name: "Do b" })).toBeVisible();
  await page.keyboard.down("1");
  await page.keyboard.up("1");
  await page.unroute("**/answer");
  await cardReady(page);

  await admin.answer(await agent.decision(decisions[1]), "yes");
  await expect(steps(page)).toHaveText([/Approved/, /Approved/, /Needs a yes/, /Waits for c/]);
  await expect(card(page).getByRole("heading", { name: "Do b" })).toBeVisible();
  expect(sent).toHaveLength(1);
  await button(page, "To what waits").click();
  await cardReady(page, 'A No also cancels step "d".');
  await page.keyboard.press("2");
  expect((await agent.decision(decisions[3], 30)).status).toBe("cancelled");
  await expect(card(page)).toBeHidden();
});

test("a carried value that is changed at one gate is asked for every step, under all the user's words", async ({
  page,
  agent,
  admin,
}) => {
  const shared = { runId: "release" };
  await admin.answer(await agent.ask({ skill: "build", ...shared }), { region: "eu", profile: "debug" });
  const items = [
    { ...RELEASE[1], dependsOn: [], values: { pace: "all" }, text: "Ship the fix" },
    { ...RELEASE[2], text: "Then spread the news" },
  ];
  const { decisions } = await agent.ok("POST", "/batches", { items, shared });
  await openCard(page, decisions[0]);
  await button(page, /^Change/).click();
  await cardReady(page, 'For step "deploy" and step "announce".');
  await expect(card(page).getByRole("figure")).toContainText("Ship the fix Then spread the news");
  await card(page)
    .getByRole("button", { name: /\bus\b/ })
    .click();
  await cardReady(page, "Go ahead?");
  expect((await agent.decision(decisions[1])).values).toMatchObject([{ id: "market", value: "us" }]);
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a conflict shows each value with its step, and an auditor only reads it", async ({ page, agent, pageOf }) => {
    const values = [{ zone: "eu", pace: "all" }, { market: "us" }];
    const items = RELEASE.slice(1).map((step, at) => ({ ...step, dependsOn: [], values: values[at] }));
    const { decisions } = await agent.ok("POST", "/batches", { items });
    const auditor = await pageOf("auditor");
    await auditor.goto(`/d/${decisions[1].id}`);
    await expect(card(auditor)).toContainText("The steps were given different values.");
    await expect(card(auditor)).toContainText("As an auditor you can read this");

    await page.goto("/");
    await rows(page).click();
    await cardReady(page, "The steps were given different values.");
    await expectAccessible(page);
    await card(page)
      .getByRole("button", { name: /us.*step "announce"/ })
      .click();
    await cardReady(page, "Go ahead?");
    await button(page, /^Back( B)?$/).click();
    await cardReady(page, "These are asked once for the whole plan.");
    await button(page, /^Deny with a note/).click();
    await page.getByRole("dialog").getByRole("button", { name: /^Deny/ }).click();
    for (const step of decisions) expect((await agent.decision(step, 30)).status).toBe("denied");
  });
});
