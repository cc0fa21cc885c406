import { shell } from "../test/support/client";
import { expectAccessible } from "./support/accessibility";
import { expect, PHONE, test } from "./support/fixtures";
import { button, card, cardReady, needSigners, openCard, rows } from "./support/inbox";

const DEPLOY = { title: "Deploy checkout", effects: ["production"] };
const MENUS = [
  { id: "database", title: "Which database?", options: ["PostgreSQL", "SQLite"] },
  { id: "region", title: "Which region?", options: ["Frankfurt", "Virginia", "Singapore"] },
  { id: "backups", title: "How often?", options: ["Daily", "Hourly"] },
];

test("typing 132 answers three questions, and a reply that is too short is refused", async ({ page, agent }) => {
  const decision = await agent.ask({ title: "Set up reporting", questions: MENUS });
  await openCard(page, decision);
  await page.keyboard.type("13");
  await expect(card(page).getByRole("button", { pressed: true })).toHaveText([/PostgreSQL/, /Singapore/]);
  await page.keyboard.press("Enter");
  await expect(card(page).getByRole("alert")).toContainText("Too few digits");
  await cardReady(page);
  await expectAccessible(page);

  await page.keyboard.type("2\n");
  const { result } = await agent.decision(decision, 30);
  expect(result.parameters).toEqual({ database: "PostgreSQL", region: "Singapore", backups: "Hourly" });
});

test("every type of question hands back a typed value", async ({ page, agent }) => {
  const hosts = Array.from({ length: 80 }, (_, n) => `host-${n}`);
  const decision = await agent.ask({
    questions: [
      { id: "checks", title: "Which checks?", options: ["Lint", "Types", "Tests"], multiple: true },
      { id: "channel", title: "Which channel?", options: ["Beta", "Stable"], allowOther: true },
      { id: "replicas", title: "How many replicas?", type: "number", min: 1, max: 10 },
      { id: "name", title: "Release name?", type: "text" },
      { id: "host", title: "Which host?", options: hosts },
      { id: "notify", title: "Tell the team?", type: "boolean" },
    ],
  });
  await openCard(page, decision);
  await button(page, /Lint/).click();
  await button(page, /Tests/).click();
  await page.getByLabel("Another answer to Which channel?").fill("Nightly");
  await page.getByRole("textbox", { name: "How many replicas?" }).fill("11");
  await page.getByRole("textbox", { name: "Release name?" }).fill("Aurora");
  await page.getByPlaceholder("Search 80 options").fill("HOST-77");
  await page.keyboard.press("Enter");
  await page.getByRole("group", { name: "Tell the team?" }).getByRole("button", { name: "No" }).click();
  await button(page, "Send").click();
  await expect(card(page).getByRole("alert")).toHaveText("This takes at most 10.");
  await expectAccessible(page);

  await page.getByRole("textbox", { name: "How many replicas?" }).fill(" 3 ");
  await page.keyboard.press("Enter");
  const { result } = await agent.decision(decision, 30);
  expect(result.parameters).toEqual({
    checks: ["Lint", "Tests"],
    channel: "Nightly",
    replicas: 3,
    name: "Aurora",
    host: "host-77",
    notify: false,
  });
});

test("a list is typed one item to a line", async ({ page, agent }) => {
  const schema = {
    type: "object",
    required: ["ports"],
    properties: { ports: { type: "array", title: "Ports", items: { type: "integer" } } },
  };
  const decision = await agent.ask({ title: "Open ports", schema });
  await openCard(page, decision);
  await page.getByRole("textbox", { name: "Ports" }).fill("80\n443\n");
  await button(page, "Send").click();
  await button(page, "Yes").click();
  expect((await agent.decision(decision, 30)).result.parameters).toEqual({ ports: [80, 443] });
});

test("one click accepts all suggestions, but only on a low-risk stage", async ({ page, agent }) => {
  const questions = MENUS.map((menu) => ({ ...menu, suggestion: menu.options[1], confidence: 65 }));
  await openCard(page, await agent.ask({ ...DEPLOY, questions }));
  await expect(card(page).getByText("Suggested · 65% sure")).toHaveCount(3);
  await expect(button(page, "Accept suggestions")).toBeHidden();

  const harmless = await agent.ask({ questions });
  await openCard(page, harmless);
  await button(page, "Accept suggestions").click();
  const { result } = await agent.decision(harmless, 30);
  expect(result.parameters).toEqual({ database: "SQLite", region: "Virginia", backups: "Hourly" });
});

test("the gate shows what was chosen, and Back asks again", async ({ page, agent }) => {
  const decision = await agent.ask({ ...DEPLOY, questions: [MENUS[1]] });
  await openCard(page, decision);
  await page.keyboard.press("1");
  await cardReady(page, "Step 2");
  await expect(page.getByLabel("Settled values")).toContainText("Frankfurt");
  await page.keyboard.press("b");
  await cardReady(page, "Step 1");
  await button(page, /Virginia/).click();
  await cardReady(page, "Step 2");
  await expect(card(page)).not.toContainText(/MULTI_STAGE|CONFIRM|score/);
  await page.keyboard.press("m");
  await page.keyboard.type("Watch the error rate\n1");
  const { result } = await agent.decision(decision, 30);
  expect(result).toMatchObject({ parameters: { region: "Virginia" }, note: "Watch the error rate" });
});

test("a denial carries its note to the agent, and digits in the note answer nothing", async ({ page, agent }) => {
  const decision = await agent.ask(DEPLOY);
  await openCard(page, decision);
  await page.keyboard.press("d");
  await expect(page.getByRole("textbox", { name: "Note" })).toBeFocused();
  await page.keyboard.type("Wait 1 day");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  expect(await agent.decision(decision, 30)).toMatchObject({ status: "denied", result: { note: "Wait 1 day" } });
});

test("a dangerous gate takes only the typed word", async ({ page, agent }) => {
  const decision = await agent.ask({ title: "Drop the orders table", effects: ["irreversible"] });
  await openCard(page, decision);
  await expect(card(page)).toContainText("Can't be undone");
  await page.keyboard.type("11\n");
  await page.getByLabel("Type yes to approve").fill("y");
  await page.keyboard.press("Enter");
  await expect(button(page, "Approve")).toBeDisabled();
  await expectAccessible(page);
  expect((await agent.decision(decision)).status).toBe("pending");

  await page.keyboard.type("es\n");
  expect((await agent.decision(decision, 30)).status).toBe("approved");
});

test("an edited action is shown again before it can be approved", async ({ page, agent }) => {
  const decision = await agent.ask({ ...shell("frobnicate --all"), editable: true });
  await openCard(page, decision);
  await page.keyboard.press("e");
  await page.getByRole("textbox", { name: "command" }).fill("frobnicate --one");
  await button(page, "Save and review").click();
  await cardReady(page, "Edited");
  expect((await agent.decision(decision)).status).toBe("pending");
  await button(page, "Yes").click();
  expect((await agent.decision(decision, 30)).result.input).toEqual({ command: "frobnicate --one" });
});

test("after a yes for the project the same command goes through, and Activity lists it", async ({ page, agent }) => {
  const first = await agent.ask(shell("frobnicate sync"));
  await openCard(page, first);
  await button(page, "Allow for the project").click();
  await agent.decision(first, 30);

  await page.goto("/activity");
  await expect(page.getByText("Nothing yet")).toBeVisible();
  await agent.ask({ title: "Sync again", ...shell("frobnicate sync") });
  await expect(page.getByRole("list", { name: "Automatic" }).getByRole("link")).toHaveText([/Sync again/]);
  await expect(card(page)).toContainText("Approved automatically");
  await expectAccessible(page);
});

test("a card that needs two people shows who has signed", async ({ page, admin, agent, pageOf }) => {
  await needSigners(admin, 2);
  const decision = await agent.ask(DEPLOY);
  const second = await pageOf("approver");
  await Promise.all([openCard(page, decision), openCard(second, decision)]);
  await button(page, "Yes").click();
  await cardReady(page, "You have signed");
  await expect(button(page, "Yes")).toBeDisabled();

  await cardReady(second, `1 of 2 approvals · Signed by ${admin.name}`);
  await button(second, "Yes").click();
  await expect(card(page)).toContainText(`Approved by ${admin.name} and approver`);
});

test("several cards are answered together, and never a dangerous one", async ({ page, agent }) => {
  const safe = [await agent.ask(DEPLOY), await agent.ask({ ...DEPLOY, title: "Deploy billing" })];
  const dangerous = await agent.ask({ title: "Drop the orders table", effects: ["irreversible"] });
  await page.goto("/");
  await cardReady(page);
  await page.keyboard.press("x");
  await button(page, "Select all").click();
  await button(page, "Review").click();
  await expect(page.getByRole("dialog").getByRole("article")).toHaveText([/Deploy checkout/, /Deploy billing/]);
  await expect(button(page, "Yes to all 2")).toBeEnabled();
  await expectAccessible(page);
  await button(page, "Yes to all 2").click();

  await expect(rows(page)).toHaveText([/Drop the orders table/]);
  for (const decision of safe) expect((await agent.decision(decision)).status).toBe("approved");
  expect((await agent.decision(dangerous)).status).toBe("pending");
});

test("the review of several cards shows a long action without a click", async ({ page, agent }) => {
  const input = { file_path: "/srv/shop/notes.txt", content: "A line of notes\n".repeat(40) };
  await agent.ask({ title: "Write the notes", action: { tool: "Write", input, cwd: "/srv/shop" }, ask: "always" });
  await page.goto("/");
  await cardReady(page);
  await page.keyboard.type("xr");
  await expect(page.getByRole("dialog").getByText(input.file_path, { exact: true })).toBeInViewport();
  await expect(button(page, "Yes to all 1")).toBeInViewport();
  await expectAccessible(page);
});

test("an auditor sees a card and cannot answer it", async ({ agent, pageOf }) => {
  const decision = await agent.ask(DEPLOY);
  const page = await pageOf("auditor");
  await page.goto("/");
  await expect(card(page)).toContainText("you can read this, but not answer it");
  await expect(button(page, "Yes")).toBeHidden();
  await expect(page.getByRole("link", { name: "Agents" })).toBeHidden();
  await page.keyboard.press("1");
  expect((await agent.decision(decision, 2)).status).toBe("pending");
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a card opens from the list, goes back to it, and is answered at the bottom of the screen", async ({
    page,
    agent,
  }) => {
    const decision = await agent.ask(DEPLOY);
    await page.goto("/");
    await expect(rows(page)).toHaveCount(1);
    await expectAccessible(page);
    await rows(page).tap();
    await cardReady(page);
    await page.goBack();
    await expect(card(page)).toBeHidden();

    await rows(page).tap();
    await cardReady(page);
    await expectAccessible(page);
    const box = (await button(page, "Yes").boundingBox())!;
    expect(box.y).toBeGreaterThan(PHONE.viewport.height * 0.75);
    expect(box.height).toBeGreaterThanOrEqual(44);
    await button(page, "Yes").tap();
    expect((await agent.decision(decision, 30)).status).toBe("approved");
    await expect(page.getByText("Nothing is waiting")).toBeVisible();
  });
});
