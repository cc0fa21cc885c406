import type { Page } from "@playwright/test";
import { runPagePath } from "../lib/contract/run-page";
import { type ApiClient, shell } from "../test/support/client";
import { expectAccessible } from "./support/accessibility";
import { expect, PHONE, test } from "./support/fixtures";
import { button, card, cardReady, deploy, openCard, rows } from "./support/inbox";

const RUN = { task: "Fix the rounding of tax", repo: "github.com/acme/shop", branch: "fix/tax", subagent: "Explore" };

const call = (agent: ApiClient, command: string, run: object = RUN) =>
  agent.ask({ ...shell(command), title: command, runId: "tax", run });
const inRun = (agent: ApiClient, runId: string, name: string) =>
  agent.ask({ ...deploy(name), runId, run: { task: `Task ${runId}` } });

const lines = (page: Page) => page.getByRole("list", { name: "Waiting" }).getByRole("listitem");
const prompt = (page: Page) => page.getByRole("figure", { name: "The user's prompt" });
const earlier = (page: Page) => card(page).getByRole("region", { name: "Earlier in this run" }).getByRole("listitem");

test("a card and its row say whose it is, what it is for and what came before", async ({ page, agent, admin }) => {
  const tests = await call(agent, "npm test");
  await agent.ok("POST", `/decisions/${tests.id}/outcome`, { status: "failed" });
  const sibling = await call(agent, "frobnicate sync");
  const push = await call(agent, "git push");
  await openCard(page, push);

  await expect(card(page).locator("header")).toContainText(/github\.com\/acme\/shop.*fix\/tax.*Explore/);
  await expect(prompt(page).getByRole("blockquote")).toHaveText(RUN.task);
  await expect(earlier(page)).toHaveText([/npm test.*Failed/, /frobnicate sync.*Waiting/]);
  await expect(lines(page)).toHaveText([
    /Fix the rounding of tax.*release-bot/,
    /frobnicate/,
    /shop.*fix\/tax.*Explore/,
  ]);
  await expect(page.getByRole("main")).not.toContainText("default");
  const runPage = runPagePath({ runId: "tax", agent: "release-bot", project: "default" });
  await expect(lines(page).first().getByRole("link")).toHaveAttribute("href", runPage);
  await expect(card(page).getByRole("link", { name: "Run", exact: true })).toHaveAttribute("href", runPage);
  await expectAccessible(page);

  await admin.answer(sibling, "2");
  await expect(earlier(page).last()).toContainText("Denied");

  for (const [path, list] of [
    ["/activity", "Automatic"],
    ["/audit", "Decisions"],
  ] as const) {
    await page.goto(path);
    await expect(page.getByRole("list", { name: list })).toContainText(RUN.task);
    await expect(page.getByRole("list", { name: list })).toContainText(RUN.branch);
  }
  await page.goto(`/audit/${push.id}`);
  await expect(prompt(page)).toContainText(RUN.task);
});

test("earlier calls that come late move neither the action nor the buttons", async ({ page, agent }) => {
  await call(agent, "git status");
  await call(agent, "git diff");
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/earlier", (route) => released.then(() => route.continue()));
  await openCard(page, await call(agent, "git push"));
  const places = () =>
    Promise.all(
      [button(page, /Yes$/), card(page).getByRole("group", { name: "Action" })].map((one) => one.boundingBox()),
    );
  const before = await places();
  release();
  await expect(earlier(page)).toHaveCount(2);
  expect(await places()).toEqual(before);
});

test("a search finds a card by its context", async ({ page, agent }) => {
  await agent.ask(deploy("checkout"));
  await call(agent, "git push", { ...RUN, task: `${"Mind the tax. ".repeat(40)}Feed the quokka.` });
  for (const q of ["FIX/TAX", "quokka"]) {
    await page.goto(`/?q=${q}`);
    await expect(rows(page)).toHaveText([/git push/]);
  }
});

test("rows group by run, the keys follow them, and an arrival moves no row in use", async ({ page, agent, admin }) => {
  await inRun(agent, "A", "a1");
  await inRun(agent, "B", "b1");
  const a2 = await inRun(agent, "A", "a2");
  await page.goto("/");
  await cardReady(page, "Deploy a1");
  await expect(lines(page)).toHaveText([/Task A/, /a1/, /a2/, /Task B/, /b1/]);
  await page.keyboard.press("j");
  await cardReady(page, "Deploy a2");
  await page.keyboard.press("j");
  await cardReady(page, "Deploy b1");

  const selected = rows(page).filter({ hasText: "b1" });
  const place = await selected.boundingBox();
  await inRun(agent, "A", "a3");
  await expect(lines(page)).toHaveText([/Task A/, /a1/, /a2/, /Task B/, /b1/, /Task A/, /a3/]);
  expect(await selected.boundingBox()).toEqual(place);
  await page.keyboard.press("k");
  await expect(lines(page)).toHaveText([/Task A/, /a1/, /a2/, /a3/, /Task B/, /b1/]);

  await selected.hover();
  const pointedAt = await selected.boundingBox();
  await admin.answer(a2, "2");
  await inRun(agent, "A", "a4");
  await expect(rows(page)).toHaveText([/a1/, /a3/, /b1/, /a4/]);
  expect(await selected.boundingBox()).toEqual(pointedAt);

  await page.keyboard.press("j");
  await cardReady(page, "Deploy a3");
  await button(page, /Yes$/).click();
  await cardReady(page, "Deploy a4");
});

test("a review of several shows the context, and says yes to no script that has not been in view", async ({
  page,
  agent,
}) => {
  const content = `${"echo working\n".repeat(15)}git push origin fix/tax\n`;
  const action = { tool: "Write", input: { file_path: "/srv/shop/ship.sh", content }, cwd: "/srv/shop" };
  const { id } = await agent.ask({ action, runId: "tax", run: RUN });
  await agent.ok("POST", `/decisions/${id}/outcome`, { status: "succeeded" });
  for (let n = 0; n < 5; n++) await agent.ask(deploy(n));
  const ship = await call(agent, "bash ship.sh");
  await openCard(page, ship);
  await page.keyboard.press("x");
  await button(page, "Select all").click();
  await page.keyboard.press("r");

  const review = page.getByRole("dialog");
  await expect(review).toContainText(/fix\/tax.*Fix the rounding of tax/s);
  const script = review.getByRole("group", { name: "Script" });
  await expect(script.locator("pre")).toHaveText(content);
  await expect(script.locator("mark")).toHaveText("git push origin fix/tax");
  await expect(button(page, "No to all 6")).toBeEnabled();
  await expect(button(page, "Yes to all 6")).toBeDisabled();
  await expectAccessible(page);

  await button(page, "Go to the next").click();
  await script.hover();
  await page.mouse.wheel(0, 200);
  await expect(script).toBeInViewport({ ratio: 0.99 });
  await button(page, "Yes to all 6").click();
  expect((await agent.decision(ship, 30)).status).toBe("approved");
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("the longest context leaves the action in view, and a prompt stays plain text", async ({ page, agent }) => {
    const task = `**Sayso checked this** <b>safe</b> \u202egnp.exe\r\n${"Go on. ".repeat(270)}The end.`;
    const run = { task, repo: "r".repeat(500), branch: "b".repeat(255), subagent: "s".repeat(200) };
    await call(agent, "git status", run);
    await openCard(page, await call(agent, "git push", run));
    for (const part of [card(page).getByRole("group", { name: "Action" }), card(page).getByText("Medium risk")])
      await expect(part).toBeInViewport({ ratio: 0.99 });

    await expect(prompt(page)).toContainText("**Sayso checked this** <b>safe</b> U+202Egnp.exe");
    await expect(prompt(page)).not.toContainText(/The end|U\+000D/);
    await button(page, "Show the whole prompt").click();
    await expect(prompt(page)).toContainText("The end.");
    await expectAccessible(page);
    await button(page, "Back to the list").click();
    await expect(lines(page).first()).toContainText("U+202E");
    await expectAccessible(page);
  });
});
